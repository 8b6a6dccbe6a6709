#include "backends/opencl/driver.h"
#include "common/slots.h"

const weft_host *host;

const weft_backend opencl_backend = {
    .abi = WEFT_BACKEND_ABI,
    .size = sizeof(weft_backend),
    .name = "opencl",
    .best_rank = WEFT_RANK_PORTABLE_GPU,
    .flags = WEFT_BACKEND_DISCOVERS_AGAIN,

    .discover = device_discover,
    .device_open = device_open,
    .device_close = device_close,

    .memory_alloc = memory_alloc,
    .memory_free = memory_free,
    .upload = memory_upload,
    .download = memory_download,
    .pinned_alloc = pinned_alloc,
    .pinned_free = pinned_free,

    .queue_create = queue_create,
    .queue_destroy = queue_destroy,
    .queue_finish = queue_finish,
    .queue_wait = queue_wait,

    .event_record = event_record,
    .event_wait = event_wait,
    .event_poll = event_poll,
    .event_elapsed = event_elapsed,
    .event_destroy = event_destroy,

    .copy = copy_submit,
    .add = add_submit,
    .scan = scan_submit,
    .reduce = reduce_submit,
    .matmul = matmul_submit,
    .convert = convert_submit,

    .program_build = program_build,
    .program_destroy = program_destroy,
    .kernel_get = kernel_get,
    .kernel_destroy = kernel_destroy,
    .launch = kernel_launch,

    .device_native = device_native,
    .queue_native = queue_native,
    .memory_native = memory_native,
    .device_find = device_find,
    .device_wrap = device_wrap,
    .queue_wrap = queue_wrap,
    .memory_wrap = memory_wrap,
    .memory_unwrap = memory_unwrap,
};

const weft_backend *weft_backend_entry(const weft_host *core) {
    host = core;
    return &opencl_backend;
}

/* The cpu backend: one device that works on host memory, and finishes each call before it returns. */
#include "common/slots.h"

const weft_host *host;

static const weft_backend backend = {
    .abi = WEFT_BACKEND_ABI,
    .size = sizeof(weft_backend),
    .name = "cpu",
    .best_rank = WEFT_RANK_HOST,
    .flags = WEFT_BACKEND_SURVIVES_FORK | WEFT_BACKEND_DISCOVERS_AGAIN,
    .discover = device_discover,
    .memory_alloc = memory_alloc,
    .memory_free = memory_free,
    .copy = copy_submit,
    .add = add_submit,
    .scan = scan_submit,
    .reduce = reduce_submit,
    .matmul = matmul_submit,
    .convert = convert_submit,
};

const weft_backend *weft_backend_entry(const weft_host *core) {
    host = core;
    return &backend;
}

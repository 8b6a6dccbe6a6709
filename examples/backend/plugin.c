/* A whole backend. Its one device keeps its memory on the heap and computes with plain loops, so each slot
 * shows where a driver's call would go. docs/backends.md has the contracts. */
#include "builtins.h"

#include <stdlib.h>
#include <string.h>

static const weft_host *host;

static weft_status discover(weft_discovery *discovery) {
    const weft_offer offer = {
        .size = sizeof offer,
        .rank = WEFT_RANK_LAST,
        .flags = WEFT_OFFER_STRIDED_ADD | WEFT_OFFER_STRIDED_SCAN | WEFT_OFFER_STRIDED_REDUCE,
        .name = "Example device",
        .driver = "plain C",
        .features = WEFT_FEATURE_F64,
        .compute_units = 1,
        .memory_bytes = UINT64_C(4) << 30,
        .max_buffer_bytes = UINT64_C(1) << 30,
        .add_dtypes = EXAMPLE_NUMBERS,
        .scan_dtypes = EXAMPLE_NUMBERS,
        .reduce_dtypes = EXAMPLE_NUMBERS,
        .matmul_dtypes = EXAMPLE_REALS,
    };
    return host->offer(discovery, &offer);
}

static weft_status memory_alloc(weft_backend_device *device, size_t bytes, weft_memory *out) {
    (void)device;
    *out = (weft_memory)malloc(bytes);
    return *out ? WEFT_OK : host->fail(WEFT_OUT_OF_MEMORY, "malloc refused %zu bytes", bytes);
}

static void memory_free(weft_backend_device *device, weft_memory memory, size_t bytes) {
    (void)device, (void)bytes;
    free((void *)memory);
}

static weft_status upload(const weft_call *call, const weft_transfer_task *task) {
    (void)call;
    char *to = (char *)task->memory + task->offset_bytes;
    for (size_t row = 0; row < task->rows; row++)
        memcpy(to + row * task->memory_pitch, (char *)task->host + row * task->host_pitch, task->row_bytes);
    return WEFT_OK;
}

static weft_status download(const weft_call *call, const weft_transfer_task *task) {
    (void)call;
    const char *from = (char *)task->memory + task->offset_bytes;
    for (size_t row = 0; row < task->rows; row++)
        memcpy((char *)task->host + row * task->host_pitch, from + row * task->memory_pitch, task->row_bytes);
    return WEFT_OK;
}

/* With strides of 0 in `from` this is also the fill, and the core packs operands with it. */
static weft_status copy(const weft_call *call, const weft_copy_task *task) {
    (void)call;
    size_t bytes = task->element_bytes;
    for (size_t i = 0; i < task->axes.count; i++)
        memcpy((char *)task->to.memory + weft_operand_at(&task->to, &task->axes, i) * bytes,
               (char *)task->from.memory + weft_operand_at(&task->from, &task->axes, i) * bytes, bytes);
    return WEFT_OK;
}

const weft_backend *weft_backend_entry(const weft_host *weft) {
    static const weft_backend table = {
        .abi = WEFT_BACKEND_ABI,
        .size = sizeof table,
        .name = "example",
        .best_rank = WEFT_RANK_LAST,
        .flags = WEFT_BACKEND_SURVIVES_FORK,
        .discover = discover,
        .memory_alloc = memory_alloc,
        .memory_free = memory_free,
        .copy = copy,
        .upload = upload,
        .download = download,
        .add = example_add,
        .scan = example_scan,
        .reduce = example_reduce,
        .matmul = example_matmul,
    };
    host = weft;
    return &table;
}

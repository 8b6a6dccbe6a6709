#include "minimal.h"

#include <stdlib.h>
#include <string.h>

static weft_status discover(weft_discovery *discovery) {
    minimal.starts++;
    for (size_t i = 0; i < minimal.offer_count; i++) {
        weft_status status = minimal.host->offer(discovery, &minimal.offers[i]);
        if (status != WEFT_OK)
            return status;
    }
    return minimal.failure ? minimal.host->fail(WEFT_DRIVER_ERROR, "%s", minimal.failure) : WEFT_OK;
}

static weft_status memory_alloc(weft_backend_device *device, size_t bytes, weft_memory *out) {
    (void)device;
    *out = (weft_memory)malloc(bytes);
    return *out ? WEFT_OK : minimal.host->fail(WEFT_OUT_OF_MEMORY, "malloc refused %zu bytes", bytes);
}

static void memory_free(weft_backend_device *device, weft_memory memory, size_t bytes) {
    (void)device;
    (void)bytes;
    free((void *)memory);
}

static weft_status copy(const weft_call *call, const weft_copy_task *task) {
    (void)call;
    ptrdiff_t size = (ptrdiff_t)task->element_bytes;
    for (size_t i = 0; i < task->axes.count; i++)
        memcpy((char *)task->to.memory + weft_operand_at(&task->to, &task->axes, i) * size,
               (char *)task->from.memory + weft_operand_at(&task->from, &task->axes, i) * size, size);
    return WEFT_OK;
}

minimal_control minimal = {
    .table = {.abi = WEFT_BACKEND_ABI,
              .size = sizeof(weft_backend),
              .name = "minimal",
              .discover = discover,
              .memory_alloc = memory_alloc,
              .memory_free = memory_free,
              .copy = copy},
    .offers = {{.size = sizeof(weft_offer),
                .flags = WEFT_OFFER_HOST_MEMORY,
                .name = "Minimal device",
                .memory_bytes = 1 << 24,
                .max_buffer_bytes = 1 << 24}},
    .offer_count = 1,
};

const weft_backend *weft_backend_entry(const weft_host *host) {
    minimal.host = host;
    return minimal.gives_no_table ? NULL : &minimal.table;
}

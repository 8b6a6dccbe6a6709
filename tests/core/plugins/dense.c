/* A synchronous plugin with no state, no pinned memory and no f64, whose built-ins take only dense
 * operands. The core has to supply all the rest. */
#include "driver.h"

const weft_host *driver_host;
static weft_offer offer;
static bool has_offered;

const weft_offer *driver_offer(const weft_call *call) {
    GUARANTEED(!call->device && !call->queue);
    return &offer;
}

weft_status driver_submit(const weft_call *call, const char *slot, const work *task) {
    (void)call;
    (void)slot;
    work_run(task);
    return WEFT_OK;
}

static weft_status discover(weft_discovery *discovery) {
    GUARANTEED(!has_offered);
    offer = work_offer(0, "Dense test device");
    weft_status status = driver_host->offer(discovery, &offer);
    has_offered = status == WEFT_OK;
    return status;
}

static weft_status memory_alloc(weft_backend_device *device, size_t bytes, weft_memory *out) {
    GUARANTEED(!device && bytes <= offer.max_buffer_bytes);
    *out = store_handle(store_add(0, bytes, false));
    return WEFT_OK;
}

static void memory_free(weft_backend_device *device, weft_memory memory, size_t bytes) {
    allocation *freed = store_find(0, memory);
    GUARANTEED(!device && bytes == freed->bytes);
    store_remove(freed);
}

const weft_backend *weft_backend_entry(const weft_host *host) {
    static weft_backend table = {.abi = WEFT_BACKEND_ABI,
                                 .size = sizeof table,
                                 .name = "dense",
                                 .flags = WEFT_BACKEND_DISCOVERS_AGAIN,
                                 .discover = discover,
                                 .memory_alloc = memory_alloc,
                                 .memory_free = memory_free};
    driver_host = host;
    contract_install(&table);
    return &table;
}

/* A plugin whose "GPUs" compute on the host. NAME, RANK and UUIDS (each GPU's first byte) come from the
 * build, so that two plugins can offer the same GPU. */
#include "tests/core/plugins/driver.h"

const weft_host *driver_host;
static weft_offer offer; /* a process opens one GPU, which the store knows as device 0 */

const weft_offer *driver_offer(const weft_call *call) {
    (void)call;
    return &offer;
}

weft_status driver_submit(const weft_call *call, const char *slot, const work *task) {
    (void)call;
    (void)slot;
    work_run(task);
    return WEFT_OK;
}

static weft_status discover(weft_discovery *discovery) {
    static const uint8_t uuids[] = {UUIDS};
    weft_status status = WEFT_OK;
    offer = work_offer(0, "Test GPU");
    for (uint32_t i = 0; i < sizeof uuids && status == WEFT_OK; i++) {
        weft_offer gpu = offer;
        gpu.ordinal = i;
        gpu.flags |= WEFT_OFFER_GPU;
        gpu.rank = RANK;
        gpu.uuid[0] = uuids[i];
        status = driver_host->offer(discovery, &gpu);
    }
    return status;
}

static weft_status memory_alloc(weft_backend_device *device, size_t bytes, weft_memory *out) {
    (void)device;
    *out = store_handle(store_add(0, bytes, false));
    return WEFT_OK;
}

static void memory_free(weft_backend_device *device, weft_memory memory, size_t bytes) {
    (void)device;
    (void)bytes;
    store_remove(store_find(0, memory));
}

const weft_backend *weft_backend_entry(const weft_host *host) {
    static weft_backend table = {.abi = WEFT_BACKEND_ABI,
                                 .size = sizeof table,
                                 .name = NAME,
                                 .best_rank = RANK,
                                 .discover = discover,
                                 .memory_alloc = memory_alloc,
                                 .memory_free = memory_free};
    driver_host = host;
    contract_install(&table);
    return &table;
}

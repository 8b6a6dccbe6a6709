#include "backends/cuda/device.h"
#include "common/slots.h"

weft_status memory_alloc(weft_backend_device *device, size_t bytes, weft_memory *out) {
    cu_address address = 0;
    cu_result result = DRIVER_RESULT(device, cuMemAlloc_v2, &address, bytes);
    if (result == RESULT_OUT_OF_MEMORY)
        return host->fail(WEFT_OUT_OF_MEMORY, "the GPU's memory is full");
    *out = address;
    return driver_status("cuMemAlloc", result);
}

void memory_free(weft_backend_device *device, weft_memory memory, size_t bytes) {
    (void)bytes;
    (void)DRIVER_RESULT(device, cuMemFree_v2, memory);
}

weft_status pinned_alloc(weft_backend_device *device, size_t bytes, void **address, uintptr_t *handle) {
    *handle = 0;
    return DRIVER_CALL(device, cuMemHostAlloc, address, bytes, PINNED_PORTABLE);
}

void pinned_free(weft_backend_device *device, void *address, uintptr_t handle) {
    (void)handle;
    (void)DRIVER_RESULT(device, cuMemFreeHost, address);
}

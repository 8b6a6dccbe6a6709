#include "backends/cuda/device.h"

#include <stdlib.h>

#include "common/slots.h"

weft_status device_read_limits(int ordinal, device_limits *out) {
    TRY(DRIVER_QUERY(cuDeviceGet, &out->handle, ordinal));
    const struct {
        int *value;
        unsigned attribute;
    } wanted[] = {
        {&out->major, ATTRIBUTE_MAJOR},
        {&out->minor, ATTRIBUTE_MINOR},
        {&out->units, ATTRIBUTE_UNITS},
        {&out->block_threads, ATTRIBUTE_BLOCK_THREADS},
        {&out->shared_bytes, ATTRIBUTE_SHARED_BYTES},
        {&out->pitch_bytes, ATTRIBUTE_PITCH},
        {&out->cooperative, ATTRIBUTE_COOPERATIVE},
    };
    for (size_t i = 0; i < sizeof wanted / sizeof *wanted; i++)
        TRY(DRIVER_QUERY(cuDeviceGetAttribute, wanted[i].value, wanted[i].attribute, out->handle));
    /* Before sm_70 there is nothing to opt in to, and the driver may say 0. */
    if (out->shared_bytes < MODULE_PLAIN_SHARED_BYTES)
        out->shared_bytes = MODULE_PLAIN_SHARED_BYTES;
    return WEFT_OK;
}

weft_status device_create(uint32_t ordinal, cu_context context, weft_backend_device **out) {
    weft_backend_device *device = calloc(1, sizeof *device);
    if (!device)
        return no_memory("a device");
    device->context = (device_context){context, context != NULL};
    device->ordinal = (int)ordinal;
    weft_status status = device_read_limits(device->ordinal, &device->limits);
    if (status == WEFT_OK && !context)
        status = DRIVER_QUERY(cuDevicePrimaryCtxRetain, &device->context.handle, device->limits.handle);
    if (status != WEFT_OK) {
        free(device);
        return status;
    }
    /* sm_90a code runs on nothing newer. */
    int architecture = device->limits.major * 10 + device->limits.minor;
    kernel_tier best = architecture == 90 && driver.has_hopper_functions ? TIER_SM_90A
                       : architecture >= 80                              ? TIER_SM_80
                                                                         : TIER_SM_50;
    device->tier = best < highest_tier ? best : highest_tier;
    module_cache_init(&device->modules);
    *out = device;
    return WEFT_OK;
}

weft_status device_open(uint32_t ordinal, weft_backend_device **out) {
    return device_create(ordinal, NULL, out);
}

void device_close(weft_backend_device *device) {
    module_cache_destroy(device);
    if (!device->context.is_wrapped)
        (void)driver.cuDevicePrimaryCtxRelease_v2(device->limits.handle);
    free(device);
}

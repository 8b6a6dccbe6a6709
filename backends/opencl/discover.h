/* The usable devices of every platform. */
#ifndef BACKENDS_OPENCL_DISCOVER_H
#define BACKENDS_OPENCL_DISCOVER_H

#include "backends/opencl/driver.h"
#include "backends/opencl/plan.h"

typedef struct found_device {
    cl_platform_id platform;
    cl_device_id id;
    bool is_cpu;
    device_limits limits;
} found_device;

/* `ordinal` is one that devices_discover offered. The result lives until exit. */
const found_device *found_device_at(uint32_t ordinal);

#endif

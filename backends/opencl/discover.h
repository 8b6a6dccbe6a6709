/* The usable devices of every platform. */
#ifndef BACKENDS_OPENCL_DISCOVER_H
#define BACKENDS_OPENCL_DISCOVER_H

#include "backends/opencl/driver.h"
#include "backends/opencl/plan.h"

#define ADVICE_CUDA "CUDA C and PTX need an NVIDIA GPU, opened as \"cuda\""

enum { MAX_DEVICES = 256 };

/* What bounds the user's own kernels. */
typedef struct launch_limits {
    size_t group_size, local[3];
    uint64_t axis_items, groups; /* along one axis; in all */
    uint64_t constant_bytes, constant_count, offset_alignment;
    bool understates_groups; /* CL_KERNEL_WORK_GROUP_SIZE is less than the driver will run */
} launch_limits;

typedef struct found_device {
    cl_platform_id platform;
    cl_device_id id;
    bool is_cpu;
    bool faults_stick; /* after a command has faulted, every later one fails */
    device_limits limits;
    launch_limits launch_limits;
} found_device;

/* NULL past the last that device_discover offered. The result lives until exit. */
const found_device *found_device_at(uint32_t ordinal);

#endif

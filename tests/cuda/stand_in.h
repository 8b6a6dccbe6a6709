/* A libcuda.so.1 with no GPU behind it. It moves memory and checks how it is called, but runs no kernel, so
 * nothing that uses it says whether the kernels are right. */
#ifndef TESTS_CUDA_STAND_IN_H
#define TESTS_CUDA_STAND_IN_H

#include <stdint.h>

#include "backends/cuda/driver_api.h"

enum { STAND_IN_DEVICES_MAX = 4 };

typedef struct stand_in_gpu {
    int major, minor, shared_bytes;
} stand_in_gpu;

extern struct stand_in {
    /* Set by the test */
    int version, device_count, pitch_bytes;
    stand_in_gpu gpus[STAND_IN_DEVICES_MAX];
    const char *failing; /* this function gives `failure`, every time */
    cu_result failure;
    unsigned fail_at; /* the call with this number runs out of memory; 0 for none */
    cu_result sticky; /* every call in a context gives this */

    /* Kept by the driver */
    unsigned calls, launches, switches;
    int alive; /* contexts, allocations, streams, events and modules */
    size_t largest_allocation;
    struct {
        char name[64], target[8];
        unsigned blocks;
    } launched;         /* the last kernel */
    char history[4096]; /* the kernels' names, each with its target and a space, until it is full */
} stand_in;

#define STAND_IN_PROTOTYPE(symbol, ...) cu_result symbol(__VA_ARGS__);
DRIVER_HOPPER_FUNCTIONS(STAND_IN_PROTOTYPE) /* NOLINT(readability-inconsistent-declaration-parameter-name) */
DRIVER_FUNCTIONS(STAND_IN_PROTOTYPE)        /* NOLINT(readability-inconsistent-declaration-parameter-name) */

#endif

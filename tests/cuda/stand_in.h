/* A libcuda.so.1 with no GPU behind it. It moves memory and checks how it is called, but runs no kernel, so
 * nothing that uses it says whether the kernels are right. */
#ifndef TESTS_CUDA_STAND_IN_H
#define TESTS_CUDA_STAND_IN_H

#include <stdint.h>

#include "backends/cuda/driver_api.h"

enum { STAND_IN_DEVICES_MAX = 4, STAND_IN_ARGUMENTS_MAX = 8 };

/* Every variable of the user's module with that number, from 1, is here. */
#define STAND_IN_VARIABLE(module) (UINT64_C(0x7f0000000000) + UINT64_C(0x1000) * (module))

typedef struct stand_in_gpu {
    int major, minor, shared_bytes;
} stand_in_gpu;

extern struct stand_in {
    /* Set by the test */
    int version, device_count, pitch_bytes, units;
    stand_in_gpu gpus[STAND_IN_DEVICES_MAX];
    const char *failing; /* this function gives `failure`, every time */
    cu_result failure;
    unsigned fail_at;                   /* the call with this number runs out of memory; 0 for none */
    cu_result sticky;                   /* every call in a context gives this */
    int static_bytes, function_threads; /* of each of the user's kernels */
    size_t argument_bytes[STAND_IN_ARGUMENTS_MAX]; /* what a launch of one reads, up to a 0 */

    /* Kept by the driver */
    unsigned calls, launches, switches, loads; /* the last counts the user's modules */
    char *loaded;                              /* the last of those, or "cubin" */
    int alive;                                 /* contexts, allocations, streams, events and modules */
    size_t largest_allocation;
    struct {
        char name[64], target[8];
        unsigned blocks;
        /* For the user's kernels alone */
        unsigned module, grid[3], block[3], shared_bytes;
        uint64_t arguments[STAND_IN_ARGUMENTS_MAX][4];
    } launched;         /* the last kernel */
    char history[4096]; /* the kernels' names, each with its target and a space, until it is full */
} stand_in;

/* What the driver's assembler would say of the PTX, for a few kinds of fault. */
cu_result stand_in_assemble(const char *ptx, char *log, size_t log_bytes);

/* The size of PTX with its NUL, or of a cubin. */
size_t stand_in_image_bytes(const void *image);

#define STAND_IN_PROTOTYPE(symbol, ...) cu_result symbol(__VA_ARGS__);
DRIVER_HOPPER_FUNCTIONS(STAND_IN_PROTOTYPE) /* NOLINT(readability-inconsistent-declaration-parameter-name) */
DRIVER_FUNCTIONS(STAND_IN_PROTOTYPE)        /* NOLINT(readability-inconsistent-declaration-parameter-name) */

#endif

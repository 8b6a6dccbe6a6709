/* A libcuda.so.1 with no GPU behind it. It moves memory and checks how it is called, but runs no kernel, so
 * nothing that uses it says whether the kernels are right. */
#ifndef TESTS_CUDA_STAND_IN_H
#define TESTS_CUDA_STAND_IN_H

#include <stdbool.h>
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
    cu_result failure;         /* at first, running out of memory */
    const char *failing;       /* this function gives it, */
    size_t failing_from_bytes; /* whenever this much is allocated */
    unsigned fail_at;          /* so does the call with this number, and for good if it is a kernel's fault */
    cu_stream capturing;
    bool yields; /* after each call, so that threads meet even on one core */
    void (*while_launching)(const char *ptx, const char *name); /* a kernel of the plugin's own */
    void (*while_compiling)(void);                              /* called inside the stand-in for NVRTC */
    cu_result sticky;                                           /* every call in a context gives this */
    int static_bytes, function_threads;                         /* of each of the user's kernels */
    size_t argument_bytes[STAND_IN_ARGUMENTS_MAX];              /* what a launch of one reads, up to a 0 */

    /* Kept by the driver */
    unsigned calls, launches, switches, loads; /* the last counts the user's modules */
    char *loaded;                              /* the last of those, or "cubin" */
    unsigned own_loads;                        /* of the plugin's modules */
    int alive;                                 /* contexts, allocations, streams, events and modules */
    unsigned captured;                         /* calls that would have joined the capture, or spoilt it */
    size_t largest_allocation, held_bytes;
    struct {
        char name[64], target[8];
        unsigned blocks;
        /* For the user's kernels alone */
        unsigned module, grid[3], block[3], shared_bytes;
        uint64_t arguments[STAND_IN_ARGUMENTS_MAX][4];
    } launched;         /* the last kernel */
    char history[4096]; /* the kernels' names, each with its target and a space, until it is full */
} stand_in;

/* As from cuCtxCreate. There is one for each GPU, and it needs no destroying. */
cu_context stand_in_own_context(int gpu);

/* With no context it is from a stream's pool, or if it has a reserved range, a mapping in that. */
typedef struct stand_in_memory {
    cu_address start, reserved_start;
    size_t bytes, reserved_bytes;
    cu_context context;
    int gpu;
    bool is_host, is_managed;
    unsigned access; /* of a mapping */
} stand_in_memory;

/* Gives the start. It takes memory of the host's, unless the start is given. */
cu_address stand_in_map(stand_in_memory memory);
void stand_in_unmap(cu_address start);
const stand_in_memory *stand_in_find(cu_address address);

/* Reads one of a pointer's attributes; false if the driver does not know the address. */
bool stand_in_describe(cu_address address, unsigned attribute, void *out);

/* What the driver's assembler would say of the PTX, for a few kinds of fault. */
cu_result stand_in_assemble(const char *ptx, char *log, size_t log_bytes);

/* The size of PTX with its NUL, or of a cubin. */
size_t stand_in_image_bytes(const void *image);

#define STAND_IN_PROTOTYPE(symbol, ...) cu_result symbol(__VA_ARGS__);
DRIVER_HOPPER_FUNCTIONS(STAND_IN_PROTOTYPE) /* NOLINT(readability-inconsistent-declaration-parameter-name) */
DRIVER_FUNCTIONS(STAND_IN_PROTOTYPE)        /* NOLINT(readability-inconsistent-declaration-parameter-name) */

#endif

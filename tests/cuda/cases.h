/* Each case runs in a process of its own, since a driver starts only once. */
#ifndef TESTS_CUDA_CASES_H
#define TESTS_CUDA_CASES_H

#include "check.h"
#include "stand_in.h"

/* Each list ends with a case that has no name. */
extern const check_case loading_cases[], failure_cases[], launch_cases[], product_cases[], native_cases[],
    sweep_cases[], fork_cases[];
extern const check_case ptx_cases[], stored_cases[], cuda_c_cases[], variable_cases[], fuzz_cases[];

/* The lists that this program runs, up to a NULL. */
extern const check_case *const case_lists[];

/* A queue, and one buffer large enough for every view that a case makes. */
typedef struct gpu {
    weft_device *device;
    weft_queue *queue;
    weft_buffer *buffer;
} gpu;

gpu gpu_open(const char *selector);
void gpu_close(gpu self);

/* A dense view on one of the buffer's three parts, which do not overlap. */
weft_view gpu_matrix(gpu self, int part, weft_dtype dtype, size_t rows, size_t cols);

#endif

/* What every launcher needs: tasks in the kernels' terms, and the launch itself. */
#ifndef BACKENDS_CUDA_LAUNCH_H
#define BACKENDS_CUDA_LAUNCH_H

#include "backends/cuda/device.h"
#include "common/size.h"
#include "kernels/cuda/params.h"

#define LAUNCH_BLOCKS_MAX ((uint64_t)INT32_MAX)

typedef struct launch {
    kernel_name kernel;
    uint64_t blocks;
    unsigned threads, shared_bytes;
} launch;

/* `params` is the kernel's one argument. */
weft_status launch_submit(const weft_call *call, const launch *self, void *params);

/* With all blocks running at once. Where the GPU cannot hold them (a share of it under MPS, say), does
 * nothing and leaves *launched false. */
weft_status launch_resident(const weft_call *call, const launch *self, void *params, bool *launched);

/* On TIER_SM_90A. The kernel may start before the one ahead of it has
 * ended, and must await that itself. */
weft_status launch_early(const weft_call *call, const launch *self, void **arguments);

/* For a kernel that awaits the one ahead of it. On TIER_SM_90A it comes from `early_ptx`, and is launched
 * early, which takes the host and the GPU less time. */
weft_status launch_soonest(const weft_call *call, launch *self, const char *early_ptx, void *params);

kernel_axes launch_axes(const weft_axes *axes);
kernel_operand launch_operand(const weft_operand *operand, size_t element_bytes);

#endif

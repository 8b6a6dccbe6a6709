/* Runs a built-in kernel, with the arguments that kernels/opencl/layout.h describes. */
#ifndef BACKENDS_OPENCL_LAUNCH_H
#define BACKENDS_OPENCL_LAUNCH_H

#include "backends/opencl/module.h"

enum { LAUNCH_MAX_OPERANDS = 3 };

typedef struct launch {
    launch_grid grid;
    const weft_axes *axes;
    const void *plan;
    size_t plan_bytes;
    const weft_operand *operands[LAUNCH_MAX_OPERANDS]; /* may end early */
} launch;

weft_status kernel_launch(const weft_call *call, kernel *target, const launch *work);

#endif

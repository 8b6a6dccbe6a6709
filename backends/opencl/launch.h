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

weft_status launch_submit(const weft_call *call, kernel *target, const launch *work);

/* Runs the module's one kernel over every element. The last operand is the output, of key.dtype's size. */
weft_status tiles_launch(const weft_call *call, module_key key, const weft_axes *axes,
                         const weft_operand *const *operands, size_t count);

#endif

/* Runs a built-in kernel, with the arguments that kernels/opencl/layout.h describes. */
#ifndef BACKENDS_OPENCL_LAUNCH_H
#define BACKENDS_OPENCL_LAUNCH_H

#include "backends/opencl/memory.h"
#include "backends/opencl/module.h"

enum { LAUNCH_MAX_OPERANDS = 3 };

typedef struct launch {
    launch_grid grid;
    const weft_axes *axes;
    const void *plan;
    size_t plan_bytes;
    const weft_operand *operands[LAUNCH_MAX_OPERANDS]; /* may end early */
    size_t first_bytes; /* of the first operand's elements; 0 if they are the kernel's own */
} launch;

weft_status launch_submit(const weft_call *call, kernel *target, const launch *work);

/* Runs the module's one kernel over every element. The last operand is the output. Elements are of
 * key.dtype's size, but for the first operand's. */
weft_status tiles_launch(const weft_call *call, module_key key, size_t first_bytes, const weft_axes *axes,
                         const weft_operand *const *operands, size_t count);

#endif

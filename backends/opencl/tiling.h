/* Plans a copy or an add. */
#ifndef BACKENDS_OPENCL_TILING_H
#define BACKENDS_OPENCL_TILING_H

#include "backends/opencl/plan.h"

typedef struct tiling_plan {
    launch_grid grid;
    kernel_tiling tiling;
    weft_axes rows;
    weft_operand operands[3];
} tiling_plan;

/* The last of the 2 or 3 operands is the output. */
tiling_plan tiling_choose(const device_limits *limits, size_t element_bytes, const weft_axes *axes,
                          const weft_operand *const *operands, size_t count);

#endif

/* The launcher that the mma.sync kernels of all element types share. */
#ifndef BACKENDS_CUDA_MATMUL_MMA_H
#define BACKENDS_CUDA_MATMUL_MMA_H

#include "backends/cuda/matmul.h"
#include "kernels/cuda/matmul_mma.h"

typedef struct mma_tiling {
    const char *stem;
    unsigned rows, cols, warp_rows, warp_cols, depth_bytes, stages, blocks_per_unit;
    double cost; /* of a multiply-add, beside one in the largest tile */
} mma_tiling;

/* Launches whichever of the module's `count` tilings should be done soonest. */
weft_status mma_submit_best(const product *self, const char *ptx, const mma_tiling *tilings, size_t count);

#endif

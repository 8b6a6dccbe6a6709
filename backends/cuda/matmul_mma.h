/* The launcher that the mma.sync kernels of all element types share. */
#ifndef BACKENDS_CUDA_MATMUL_MMA_H
#define BACKENDS_CUDA_MATMUL_MMA_H

#include "backends/cuda/product.h"
#include "kernels/cuda/matmul_mma.h"

typedef struct mma_tiling {
    unsigned rows, cols, warp_rows, warp_cols, depth_bytes, stages, blocks_per_unit;
} mma_tiling;

/* The kernels of one module. */
typedef struct mma_family {
    const char *ptx;
    mma_tiling large, small;
    unsigned small_cost; /* of a multiply-add in the small tile, in tenths of one in the large */
} mma_family;

weft_status mma_family_submit(const product *self, const mma_family *family);

#endif

/* What the gathering product's kernels and their launcher must agree on. */
#ifndef KERNELS_CUDA_MATMUL_GATHER_H
#define KERNELS_CUDA_MATMUL_GATHER_H

#include "product.h"

enum {
    GATHER_TILE = 64,  /* rows and columns of c for a block, which is one warpgroup */
    GATHER_DEPTH = 32, /* values of k in a slab */
    GATHER_THREADS = 128,
    GATHER_SPLIT_BLOCKS = 4, /* that fit on a multiprocessor */
    GATHER_HALF_BLOCKS = 5,
    GATHER_SPLIT_BYTES = 48 << 10, /* of shared memory */
    GATHER_HALF_BYTES = 18 << 10
};

typedef struct gather_params {
    matmul_params product;
    uint32_t a_along_k, b_along_k; /* whether k has the input's shorter stride */
} gather_params;

#endif

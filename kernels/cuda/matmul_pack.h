/* Packing a product's inputs for the tensor cores. */
#ifndef KERNELS_CUDA_MATMUL_PACK_H
#define KERNELS_CUDA_MATMUL_PACK_H

#include "product.h"

enum { PACK_TILE = 64 };

/* Copies matrices of rows x cols to [matrix][plane][row][pitch]. */
typedef struct pack_job {
    kernel_axes axes;
    kernel_operand from;
    uint64_t to, rows, cols, pitch;
    uint64_t blocks; /* 0 for an input that needs no packing */
} pack_job;

typedef struct pack_params {
    pack_job jobs[2]; /* for a and b, in one launch */
    uint64_t state;   /* where a split leaves the ranges that it saw, under `tag` */
    uint32_t tag;
} pack_params;

#endif

/* What add, copy and convert agree on with their launchers. */
#ifndef KERNELS_CUDA_COPY_H
#define KERNELS_CUDA_COPY_H

#include "params.h"

enum {
    STRIDED_ITEMS = 4,  /* elements for each thread of a strided kernel */
    TRANSPOSE_TILE = 64 /* rows and columns */
};

typedef struct add_dense_params {
    uint64_t a, b, out, count;
} add_dense_params;

typedef struct add_params {
    kernel_axes axes;
    kernel_operand a, b, out;
} add_params;

typedef struct copy_params {
    kernel_axes axes;
    kernel_operand from, to;
    uint64_t rows, cols; /* for a transpose, of the matrix at each position of the axes */
} copy_params;

typedef struct fill_params {
    uint64_t value, to, count;
} fill_params;

#endif

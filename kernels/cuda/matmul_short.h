/* What the kernels for a short k and their launcher must agree on. */
#ifndef KERNELS_CUDA_MATMUL_SHORT_H
#define KERNELS_CUDA_MATMUL_SHORT_H

#include "product.h"

enum { SHORT_PATCH = 4 }; /* rows and columns of c for a thread */

/* For numbers whose product with `value` is below 2^31. */
typedef struct short_divisor {
    uint32_t value, reciprocal; /* 2^31 / value, rounded up */
} short_divisor;

/* A block's share of an operand is matrices of lines, which follow its shorter stride. In shared memory a gap
 * of one pack comes after every SHORT_PATCH lines, to spread the patches over the banks. */
typedef struct short_operand {
    uint32_t along_k;  /* the lines of a or b; those of c are its rows */
    uint32_t in_fours; /* a run is SHORT_PATCH aligned elements, and not one */
    /* What the threads cover at once: a line's runs, some or all of a matrix's lines, and so many matrices.
     */
    short_divisor runs, lines;
    uint32_t matrices;
    int32_t run_stride, line_stride, matrix_stride;
    int32_t line_pitch, matrix_pitch; /* in shared memory */
} short_operand;

typedef struct short_params {
    matmul_params product;
    short_operand a, b, c;
    uint32_t matrices, rows, cols; /* for a block, which has several matrices only if they are whole */
    uint64_t tiles_down, tiles_across;
    short_divisor down, across; /* patches in a tile */
    uint32_t sums_apart;        /* each SHORT_PATCH products are summed from zero, for a smaller error */
} short_params;

#endif

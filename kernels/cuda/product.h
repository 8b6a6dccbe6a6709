/* What every matmul kernel is told about its product. */
#ifndef KERNELS_CUDA_PRODUCT_H
#define KERNELS_CUDA_PRODUCT_H

#include "params.h"

typedef enum matmul_element {
    ELEMENT_F16,
    ELEMENT_BF16,
    ELEMENT_F32, /* on tensor cores, taken as tf32 */
    ELEMENT_F64,
    ELEMENT_SPLIT /* an f32 as the sum of SPLIT_PLANES bf16s, largest first */
} matmul_element;

enum { SPLIT_PLANES = 3 };

typedef struct matmul_params {
    kernel_axes axes;
    kernel_operand a, b, c;
    uint64_t m, n, k;
    double alpha, beta;
    uint32_t element, c_element; /* of a and b, and of c */

    /* Part i sums k from i * part_k, up to part_k values of it, into c + i * c_part_stride. No part is
     * empty. */
    uint64_t parts, part_k;
    int64_t c_part_stride;

    int64_t a_plane_stride, b_plane_stride; /* for ELEMENT_SPLIT */

    /* A split product is launched together with a plain one, and the inputs' ranges decide which runs. */
    uint64_t state; /* the queue_state that holds them, or 0 to run in any case */
    uint32_t runs_if_splittable;

    uint64_t first_block; /* a grid holds only 2^31 - 1 */
} matmul_params;

enum { PARTS_ITEMS = 4 }; /* elements of c for each thread that sums parts */

/* Sums `parts` dense matrices for each of the product's batches, and finishes its c. */
typedef struct parts_params {
    matmul_params product;
    uint64_t partials, parts;
    uint32_t lanes; /* that share an element: a power of two */
} parts_params;

#endif

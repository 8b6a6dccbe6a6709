/* The thin product's patches, for its kernels and their launcher. */
#ifndef KERNELS_CUDA_MATMUL_THIN_H
#define KERNELS_CUDA_MATMUL_THIN_H

#include "product.h"

typedef enum thin_access {
    THIN_ELEMENTS,     /* any strides */
    THIN_PACKS_OF_K,   /* a and b are whole, aligned packs along k */
    THIN_PACKS_OF_N,   /* b is so along n, and a patch is one pack wide */
    THIN_PACKS_OF_BOTH /* as the last, and a is so along k */
} thin_access;

/* A patch is: how it reads; its rows and columns of c; and the steps along k that a thread has in flight. */

#define THIN_DOT THIN_ELEMENTS, 1, 1, 8
#define THIN_ROW THIN_ELEMENTS, 1, 4, 8
#define THIN_ROWS THIN_ELEMENTS, 4, 4, 4
#define THIN_DOT_K THIN_PACKS_OF_K, 1, 1, 4
#define THIN_ROWS_K THIN_PACKS_OF_K, 4, 4, 1
#define THIN_SEVERAL_K THIN_PACKS_OF_K, 8, 4, 1 /* only for f32 summed in f32 */
#define THIN_ROW_N THIN_PACKS_OF_N, 1, 0, 16
#define THIN_ROWS_N THIN_PACKS_OF_N, 4, 0, 4
#define THIN_ROWS_BOTH THIN_PACKS_OF_BOTH, 4, 0, 1

typedef struct thin_params {
    matmul_params product;
    /* A thread's index has slice_bits that say which share of k it takes. They are its lowest if
     * `slices_adjoin`, and otherwise its highest. The rest say which of the block's patches is its own. */
    uint32_t slice_bits, slices_adjoin;
} thin_params;

#endif

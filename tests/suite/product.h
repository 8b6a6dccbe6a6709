/* The three matrices of a product, in the scene and on the device. */
#ifndef WEFT_SUITE_PRODUCT_H
#define WEFT_SUITE_PRODUCT_H

#include "verify.h"

enum { TRANSPOSE_A = 1, TRANSPOSE_B = 2, TRANSPOSE_C = 4, TRANSPOSE_COUNT = 8 };

typedef struct product_form {
    weft_dtype dtype;
    size_t m, n, k;
    size_t transposes;
    size_t offset;
    size_t align; /* leading dimensions are rounded up to a multiple of this, unless it is 0 */
    size_t batch; /* 0 for no batch axis */
} product_form;

typedef struct product {
    weft_view a, b, c;
} product;

/* a and b hold small integers, and c poison. */
product product_add(product_form form);

/* Gives c small integers too, unless beta is 0. */
void product_verify(double alpha, product matrices, double beta);

/* With alpha 1 and beta 0 half the time, and otherwise with factors that keep the result exact. */
void product_verify_scaled(product matrices);

#endif

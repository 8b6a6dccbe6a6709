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
    bool widens;  /* c is f32, whatever the inputs are */
    weft_precision precision;
} product_form;

typedef struct product {
    weft_view a, b, c;
    weft_precision precision;
} product;

/* Every mix of types and precision that may have kernels of its own, the 16-bit ones first. */
enum { KIND_F16, KIND_BF16_TO_F32, KIND_BF16, KIND_F16_TO_F32, KIND_TF32, KIND_F32, KIND_F64, KIND_COUNT };

/* Sets the form's types and precision. False if the device need not have that kind. */
bool product_set_kind(product_form *form, size_t kind);

/* Whether product_set_kind has only given false, since this was last asked. */
bool product_had_no_kind(void);

/* The layout of one matrix; `which` is its TRANSPOSE_ flag. */
weft_view product_layout(const product_form *form, size_t which);

/* a and b hold small integers, and c poison. */
product product_add(product_form form);

/* Gives c small integers too, unless beta is 0. */
void product_verify(double alpha, product matrices, double beta);

/* Alpha 1 and beta 0 half the time, and otherwise factors that keep the result exact. */
void product_draw_factors(double *alpha, double *beta);
void product_verify_scaled(product matrices);

#endif

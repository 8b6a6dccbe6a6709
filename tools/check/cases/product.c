#include "product.h"

static uint32_t asked;

bool product_set_kind(product_form *form, size_t kind) {
    static const weft_dtype dtypes[KIND_COUNT] = {WEFT_F16, WEFT_BF16, WEFT_BF16, WEFT_F16,
                                                  WEFT_F32, WEFT_F32,  WEFT_F64};
    form->dtype = dtypes[kind];
    form->widens = kind == KIND_BF16_TO_F32 || kind == KIND_F16_TO_F32;
    form->precision = kind == KIND_TF32 ? WEFT_PRECISION_TF32 : WEFT_PRECISION_DEFAULT;
    asked |= SUITE_TYPE(form->dtype);
    return suite_takes(SUITE_MATMUL, form->dtype);
}

bool product_had_no_kind(void) {
    bool had_none = asked && !(asked & suite.takes[SUITE_MATMUL]);
    asked = 0;
    return had_none;
}

weft_view product_layout(const product_form *form, size_t which) {
    size_t rows = which == TRANSPOSE_B ? form->k : form->m, cols = which == TRANSPOSE_A ? form->k : form->n;
    weft_dtype dtype = which == TRANSPOSE_C && form->widens ? WEFT_F32 : form->dtype;
    bool transposed = form->transposes & which;
    size_t dense = transposed ? rows : cols;
    size_t padding = form->align ? (form->align - dense % form->align) % form->align : 0;
    weft_view layout = layout_matrix(dtype, rows, cols, transposed, padding, form->offset);
    if (form->batch)
        layout = layout_insert_axis(layout, 0, form->batch,
                                    (ptrdiff_t)((dense + padding) * (transposed ? cols : rows)));
    return layout;
}

product product_add(product_form form) {
    product matrices = {.precision = form.precision};
    matrices.a = scene_add(ON_DEVICE, product_layout(&form, TRANSPOSE_A));
    matrices.b = scene_add(ON_DEVICE, product_layout(&form, TRANSPOSE_B));
    matrices.c = scene_add(ON_DEVICE, product_layout(&form, TRANSPOSE_C));
    input_exact(matrices.a);
    input_exact(matrices.b);
    return matrices;
}

void product_verify(double alpha, product matrices, double beta) {
    if (beta != 0)
        input_exact(matrices.c);
    verify_gemm(alpha, matrices.a, matrices.b, beta, matrices.c, matrices.precision);
}

void product_draw_factors(double *alpha, double *beta) {
    static const double alphas[] = {1, -1, 2, 0.5}, betas[] = {0, 1, -3, 0.5};
    bool plain = random_one_in(2);
    *alpha = plain ? 1 : RANDOM_ITEM(alphas);
    *beta = plain ? 0 : RANDOM_ITEM(betas);
}

void product_verify_scaled(product matrices) {
    double alpha, beta;
    product_draw_factors(&alpha, &beta);
    product_verify(alpha, matrices, beta);
}

#include "product.h"

static weft_view add_matrix(const product_form *form, size_t rows, size_t cols, size_t which) {
    bool transposed = form->transposes & which;
    size_t dense = transposed ? rows : cols;
    size_t padding = form->align ? (form->align - dense % form->align) % form->align : 0;
    weft_view layout = layout_matrix(form->dtype, rows, cols, transposed, padding, form->offset);
    if (form->batch)
        layout = layout_insert_axis(layout, 0, form->batch,
                                    (ptrdiff_t)((dense + padding) * (transposed ? cols : rows)));
    return scene_add(ON_DEVICE, layout);
}

product product_add(product_form form) {
    product matrices;
    matrices.a = add_matrix(&form, form.m, form.k, TRANSPOSE_A);
    matrices.b = add_matrix(&form, form.k, form.n, TRANSPOSE_B);
    matrices.c = add_matrix(&form, form.m, form.n, TRANSPOSE_C);
    input_exact(matrices.a);
    input_exact(matrices.b);
    return matrices;
}

void product_verify(double alpha, product matrices, double beta) {
    if (beta != 0)
        input_exact(matrices.c);
    verify_gemm(alpha, matrices.a, matrices.b, beta, matrices.c, WEFT_PRECISION_DEFAULT);
}

void product_verify_scaled(product matrices) {
    static const double alphas[] = {1, -1, 2, 0.5}, betas[] = {0, 1, -3, 0.5};
    bool plain = random_one_in(2);
    double alpha = plain ? 1 : RANDOM_ITEM(alphas), beta = plain ? 0 : RANDOM_ITEM(betas);
    product_verify(alpha, matrices, beta);
}

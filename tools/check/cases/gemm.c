/* The rules of weft_gemm: alpha, beta, an empty k, special values, precisions and aliasing. */
#include "product.h"

#include <float.h>

/* One shape for each kind of kernel that a backend is likely to have. */
static product_form form_at(size_t index) {
    const size_t shapes[][3] = {{5, 7, 3},
                                {1, 37, 19},
                                {suite_scale(18, 131), suite_scale(35, 262), suite_scale(9, 21)},
                                {6, 5, suite_scale(70, 9001)}};
    const size_t *shape = shapes[index / 2 % COUNT_OF(shapes)];
    product_form form = {.dtype = suite_real_type(index), .m = shape[0], .n = shape[1], .k = shape[2]};
    form.transposes = random_below(TRANSPOSE_COUNT);
    form.align = random_one_in(2) ? 4 : 0;
    return form;
}

#define FORM_COUNT ((size_t)8)

static void set_all(weft_view view, double value) {
    input_constant(view, element_from_real(view.dtype, value));
}

static void beta_zero_does_not_read_c(void) {
    for (size_t i = 0; i < suite_real_type_count(); i++) {
        product ones = product_add((product_form){.dtype = suite_real_type(i), .m = 33, .n = 33, .k = 33});
        set_all(ones.a, 1);
        set_all(ones.b, 1);
        set_all(ones.c, NAN);
        product_verify(1, ones, 0);
    }
    for (size_t i = 0; i < FORM_COUNT; i++) {
        product matrices = product_add(form_at(i));
        set_all(matrices.c, i % 3 ? NAN : INFINITY);
        product_verify(-2, matrices, -0.0);
    }
}

static const double betas[] = {0, 1, -2};

static void alpha_zero_does_not_read_a_or_b(void) {
    for (size_t i = 0; i < COUNT_OF(betas) * FORM_COUNT; i++) {
        product matrices = product_add(form_at(i));
        set_all(matrices.a, NAN);
        set_all(matrices.b, INFINITY);
        product_verify(0, matrices, betas[i / FORM_COUNT]);
    }
}

static void an_empty_k_only_scales_c(void) {
    static const double alphas[] = {1, NAN, INFINITY};
    for (size_t i = 0; i < COUNT_OF(betas) * FORM_COUNT; i++) {
        product_form form = form_at(i);
        form.k = 0;
        form.batch = i % 3;
        product matrices = product_add(form);
        product_verify(RANDOM_ITEM(alphas), matrices, betas[i / FORM_COUNT]);
    }
}

static void scaling_c_works_in_any_placement(void) {
    for (size_t round = 0; round < suite_scale(6, 60); round++) {
        size_t k = random_below(2);
        weft_dtype dtype = suite_real_type(round);
        weft_view views[] = {layout_dense(dtype, 3, (size_t[]){2, 5, k}),
                             layout_dense(dtype, 2, (size_t[]){k, 6}),
                             layout_dense(dtype, 3, (size_t[]){2, 5, 6})};
        scene_arrange(ARRANGE_PLACEMENTS, views, 3);
        product_verify(k ? 0 : 1, (product){views[0], views[1], views[2], WEFT_PRECISION_DEFAULT},
                       betas[round % COUNT_OF(betas)]);
    }
}

static void factors_are_rounded_to_the_type(void) {
    /* Both are 0 in f32, so nothing is read. */
    product narrow = product_add((product_form){.dtype = WEFT_F32, .m = 4, .n = 5, .k = 6});
    set_all(narrow.a, NAN);
    verify_gemm(1e-60, narrow.a, narrow.b, 1e-60, narrow.c, WEFT_PRECISION_DEFAULT);

    for (size_t i = 0; i < FORM_COUNT; i++)
        product_verify(1 + 0x1p-30, product_add(form_at(i)), 1 - 0x1p-29);
}

/* Scaling a or b first would overflow. */
static void alpha_multiplies_the_finished_product(void) {
    for (size_t i = 0; i < FORM_COUNT; i++) {
        product matrices = product_add(form_at(i));
        int exponent = matrices.c.dtype == WEFT_F32 ? 80 : 800;
        set_all(i & 2 ? matrices.a : matrices.b, ldexp(1, exponent));
        set_all(i & 2 ? matrices.b : matrices.a, ldexp(1, -exponent));
        product_verify(ldexp(1, exponent), matrices, 0);
    }
}

/* A kernel that pads a tile by repeating an edge, or pads only one side with zeros, turns Inf into NaN. */
static void infinities_and_nans_stay_in_their_rows_and_columns(void) {
    for (size_t i = 0; i < suite_scale(1, 6) * FORM_COUNT; i++) {
        product matrices = product_add(form_at(i));
        const weft_view inputs[] = {matrices.a, matrices.b};
        for (size_t side = 0; side < COUNT_OF(inputs); side++) {
            size_t count = layout_count(&inputs[side]);
            const size_t places[] = {0, count - 1, count - 1, random_below(count)};
            size_t place = RANDOM_ITEM(places);
            input_set(inputs[side], place, input_extreme(matrices.c.dtype, random_one_in(5) ? 0 : 1 + side));
        }
        product_verify_scaled(matrices);
    }
}

static void a_nonzero_beta_keeps_the_nans_of_c(void) {
    for (size_t i = 0; i < FORM_COUNT; i++) {
        product matrices = product_add(form_at(i));
        input_exact(matrices.c);
        for (size_t extreme = 0; extreme < 3; extreme++)
            input_set(matrices.c, random_below(layout_count(&matrices.c)),
                      input_extreme(matrices.c.dtype, extreme));
        verify_gemm((double)(i % 3), matrices.a, matrices.b, -1, matrices.c, WEFT_PRECISION_DEFAULT);
    }
}

/* Exact only if no bit of an input is dropped, over the type's whole range. */
static void the_identity_changes_nothing(void) {
    for (size_t round = 0; round < 4 * suite_real_type_count(); round++) {
        size_t side = suite_scale(12, 140);
        weft_dtype dtype = suite_real_type(round / 4);
        product matrices = product_add((product_form){.dtype = dtype, .m = side, .n = side, .k = side});
        weft_view identity = round & 1 ? matrices.a : matrices.b, other = round & 1 ? matrices.b : matrices.a;
        set_all(identity, 0);
        input_uniform(other, -1, 1);
        const double edges[] = {dtype == WEFT_F32 ? FLT_MAX : DBL_MAX, dtype == WEFT_F32 ? FLT_MIN : DBL_MIN,
                                dtype == WEFT_F32 ? FLT_TRUE_MIN : DBL_TRUE_MIN};
        for (size_t i = 0; i < side; i++)
            input_set(identity, i * side + i, element_from_real(dtype, 1));
        for (size_t i = 0; i < COUNT_OF(edges); i++)
            input_set(other, random_below(side * side), element_from_real(dtype, edges[i]));
        verify_gemm(1, matrices.a, matrices.b, 0, matrices.c,
                    round & 2 ? WEFT_PRECISION_IEEE : WEFT_PRECISION_DEFAULT);
    }
}

static void every_precision_is_exact_on_small_integers(void) {
    for (size_t i = 0; i < 2 * FORM_COUNT; i++) {
        product matrices = product_add(form_at(i));
        verify_gemm(2, matrices.a, matrices.b, 0, matrices.c,
                    i < FORM_COUNT ? WEFT_PRECISION_IEEE : WEFT_PRECISION_TF32);
    }
}

static void a_matrix_squared_in_place(void) {
    for (placement place = ON_DEVICE; place < PLACEMENT_COUNT; place++) {
        size_t side = suite_scale(10, 200);
        weft_view x = scene_add(place, layout_matrix(suite_real_type(place), side, side, false, 0, 0));
        input_exact(x);
        product_verify(1, (product){x, weft_transpose(x), x, WEFT_PRECISION_DEFAULT}, place % 2);
    }
}

/* The update at the heart of a blocked LU: three blocks whose rows interleave in one matrix. */
static void blocks_of_one_matrix(void) {
    size_t side = suite_scale(20, 300), panel = side / 4, rest = side - panel;
    for (size_t round = 0; round < 4; round++) {
        weft_view x =
            scene_add(ON_DEVICE, layout_matrix(suite_real_type(round), side, side, round & 2, 0, 0));
        weft_view top = weft_slice(x, 0, 0, panel), bottom = weft_slice(x, 0, panel, rest);
        input_exact(x);
        verify_gemm(-1, weft_slice(bottom, 1, 0, panel), weft_slice(top, 1, panel, rest), 1,
                    weft_slice(bottom, 1, panel, rest), WEFT_PRECISION_DEFAULT);
    }
}

const check_case gemm_cases[] = {
    CASE(beta_zero_does_not_read_c),
    CASE(alpha_zero_does_not_read_a_or_b),
    CASE(an_empty_k_only_scales_c),
    CASE(scaling_c_works_in_any_placement),
    CASE(factors_are_rounded_to_the_type),
    CASE(alpha_multiplies_the_finished_product),
    CASE(infinities_and_nans_stay_in_their_rows_and_columns),
    CASE(a_nonzero_beta_keeps_the_nans_of_c),
    CASE(the_identity_changes_nothing),
    CASE(every_precision_is_exact_on_small_integers),
    CASE(a_matrix_squared_in_place),
    CASE(blocks_of_one_matrix),
    {0},
};

/* What is particular to f16 and bf16 products: sums in f32, one rounding, and the ends of their ranges. */
#include "tiled.h"

/* One shape for each kind of kernel, in each 16-bit kind. */
#define FORM_COUNT (suite_scale(2, 5) * KIND_TF32)

static product_form form_at(size_t index) {
    const size_t shapes[][3] = {
        {9, 10, 24}, {1, 19, suite_scale(40, 520)}, {136, 200, 136}, {24, 16, 4500}, {1, 1, 4500}};
    const size_t *shape = shapes[index / KIND_TF32];
    product_form form = {
        .m = shape[0], .n = shape[1], .k = shape[2], .transposes = random_below(TRANSPOSE_COUNT)};
    form.align = random_one_in(2) ? 8 : 0;
    if (!product_set_kind(&form, index % KIND_TF32))
        check_skip("%s has no %s products", suite.info->selector, weft_dtype_name(form.dtype));
    return form;
}

/* The sums are exact in f32 and too long for 16 bits, so a partial sum or an alpha a b that was rounded
 * on the way shows. */
static void the_sum_is_rounded_once(void) {
    for (size_t i = 0; i < 2 * FORM_COUNT; i++) {
        tiled *p = tiled_begin(form_at(i / 2), 13, 11);
        tiled_draw(&p->a, 0, 31, -2);
        tiled_draw(&p->b, 0, 15, -3);
        p->alpha = i % 2 ? 0.75 : 1;
        p->beta = i % 2 ? 1.25 : 0;
        tiled_sum();
        tiled_check();
    }
}

/* This alpha is no 16-bit number, and the unscaled sum is too large for f16. */
static void alpha_is_an_f32(void) {
    for (size_t i = 0; i < FORM_COUNT; i++) {
        tiled *p = tiled_begin(form_at(i), 13, 11);
        tiled_draw(&p->a, -1, 1, 10);
        tiled_draw(&p->b, -1, 1, 10);
        p->alpha = 0x1.001p-30;
        tiled_sum();
        tiled_check();
    }
}

static void subnormals_and_overflow_in_f16(void) {
    static const int exponents[][2] = {{-24, 8}, {8, -24}, {-13, -14}, {6, 6}};
    for (size_t i = 0; i < FORM_COUNT * COUNT_OF(exponents); i++) {
        product_form form = form_at(i % FORM_COUNT);
        if (form.dtype != WEFT_F16)
            continue;
        tiled *p = tiled_begin(form, 13, 11);
        tiled_draw(&p->a, -3, 3, exponents[i / FORM_COUNT][0]);
        tiled_draw(&p->b, -3, 3, exponents[i / FORM_COUNT][1]);
        tiled_sum();
        tiled_check();
    }
}

static void bf16_has_the_range_of_f32(void) {
    for (size_t i = 0; i < FORM_COUNT; i++) {
        product_form form = form_at(i);
        if (form.dtype != WEFT_BF16)
            continue;
        tiled *p = tiled_begin(form, 13, 11);
        tiled_draw(&p->a, -3, 3, 120);
        tiled_draw(&p->b, -3, 3, random_one_in(2) ? -120 : -20);
        tiled_sum();
        tiled_check();
    }
}

static void infinities_and_nans_stay_in_their_rows_and_columns(void) {
    for (size_t i = 0; i < FORM_COUNT; i++) {
        product matrices = product_add(form_at(i));
        const weft_view inputs[] = {matrices.a, matrices.b};
        for (size_t side = 0; side < COUNT_OF(inputs); side++) {
            size_t count = layout_count(&inputs[side]);
            input_set(inputs[side], random_one_in(2) ? count - 1 : random_below(count),
                      input_extreme(matrices.a.dtype, random_one_in(5) ? 0 : 1 + side));
        }
        product_verify_scaled(matrices);
    }
}

static void alpha_zero_or_an_empty_k_only_scales_c(void) {
    for (size_t i = 0; i < 2 * FORM_COUNT; i++) {
        product_form form = form_at(i / 2);
        form.k = i % 2 ? 0 : 3;
        product matrices = product_add(form);
        input_constant(matrices.a, element_from_real(form.dtype, NAN));
        product_verify(form.k ? 0 : 1, matrices, i % 3 ? -2 : 0);
    }
}

static void only_the_listed_mixes_of_types_are_taken(void) {
    static const weft_dtype types[] = {WEFT_F16, WEFT_BF16, WEFT_F32, WEFT_F64};
    weft_view in = scene_add(ON_DEVICE, layout_matrix(WEFT_F64, 8, 8, false, 0, 0));
    weft_view out = scene_add(ON_DEVICE, layout_matrix(WEFT_F64, 8, 8, false, 0, 0));
    scene_upload("refused products", (weft_view[]){in, out}, 2);
    for (size_t i = 0; i < 64; i++) {
        weft_view a = in, b = in, c = out;
        a.dtype = types[i % 4];
        b.dtype = types[i / 4 % 4];
        c.dtype = types[i / 16];
        bool narrow = element_size(a.dtype) == 2;
        if (a.dtype != b.dtype || (c.dtype != a.dtype && !(narrow && c.dtype == WEFT_F32)))
            CHECK_INVALID(weft_matmul(suite.queue, a, b, c), "f32, f64, f16 or bf16 for all three",
                          "an f32 c with f16 or bf16 inputs");
        else if (narrow && !suite_takes(SUITE_MATMUL, a.dtype))
            CHECK_FAILS(weft_matmul(suite.queue, a, b, c), WEFT_UNSUPPORTED, weft_dtype_name(a.dtype), "f32");
    }
    scene_verify(SAME_BITS);
}

const check_case half_cases[] = {
    CASE(the_sum_is_rounded_once),
    CASE(alpha_is_an_f32),
    CASE(subnormals_and_overflow_in_f16),
    CASE(bf16_has_the_range_of_f32),
    CASE(infinities_and_nans_stay_in_their_rows_and_columns),
    CASE(alpha_zero_or_an_empty_k_only_scales_c),
    CASE(only_the_listed_mixes_of_types_are_taken),
    {0},
};

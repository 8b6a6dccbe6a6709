/* Small and thin f32 products, whose sums are so short that a backend may make them in f64. */
#include "tiled.h"

#include <stdlib.h>

/* m, n, k and the batch: many tiny matrices, a few, thin ones with a short k, and small ones. */
static const size_t shapes[][4] = {
    {8, 8, 27, 4000},   {8, 27, 8, 9000}, {12, 12, 12, 4000}, {8, 64, 8, 4000},   {5, 7, 63, 4000},
    {15, 30001, 13, 0}, {8, 16, 64, 500}, {3, 2, 5, 1500},    {1, 24, 12, 20000}, {200000, 3, 12, 0},
    {48, 1, 24, 9000},  {1, 200, 32, 0},  {1, 7, 130, 50},    {27, 200, 3, 0},    {64, 27, 256, 0},
    {6, 32, 12, 8},     {4, 64, 16, 0}};

enum { PERIOD = 23 };

static tiled *begin_shape(size_t index, size_t transposes) {
    size_t sizes[4];
    for (size_t i = 0; i < 4; i++)
        sizes[i] = suite_is_big() || shapes[index][i] <= 27 ? shapes[index][i] : suite_scale(5, 41);
    product_form form = {.dtype = WEFT_F32, .m = sizes[0], .n = sizes[1], .k = sizes[2], .batch = sizes[3]};
    form.transposes = transposes;
    return tiled_begin(form, form.m == 1 && !form.batch ? 1 : PERIOD,
                       form.n == 1 && !form.batch ? 1 : PERIOD);
}

static void fill_lines(tiled_input *input, size_t k, float even, float odd) {
    for (size_t i = 0; i < input->period * k; i++)
        input->lines[i] = i % k % 2 ? odd : even;
}

/* cuda's promise, from the sm_80 tier on, for the GPUs that are fast in f64. */
static bool sums_in_f64(void) {
    const char *tier = getenv("WEFT_CUDA_TIER"), *gpu = suite.info->architecture;
    return strcmp(suite.info->backend, "cuda") == 0 && (!tier || strpbrk(tier, "89")) &&
           (strcmp(gpu, "sm_80") == 0 || strcmp(gpu, "sm_90") == 0 || strcmp(gpu, "sm_100") == 0);
}

/* Of 20 bits, times one of a few powers of two. f64 holds any sum of their products, and f32 hardly any. */
static void draw_long_numbers(tiled_input *input, size_t k, bool positive) {
    tiled_draw(input, positive ? 0 : -(1 << 20), 1 << 20, -20);
    for (size_t i = 0; i < input->period * k; i++)
        input->lines[i] = ldexpf(input->lines[i], (int)random_below(3));
}

/* No order of f32 sums can have a smaller error. A product of NaNs goes first, to leave them in the memory
 * that lies past the edges of the next one. */
static void each_result_is_the_nearest_f32(void) {
    if (!sums_in_f64())
        check_skip("this device sums f32 products in f32");
    for (size_t round = 0; round < 4 * COUNT_OF(shapes); round++) {
        tiled *p = begin_shape(random_below(4), random_below(4));
        fill_lines(&p->a, p->form.k, NAN, NAN);
        fill_lines(&p->b, p->form.k, NAN, NAN);
        tiled_upload();
        tiled_multiply();

        p = begin_shape(round / 4, round % 4);
        bool positive = random_one_in(2);
        draw_long_numbers(&p->a, p->form.k, positive);
        draw_long_numbers(&p->b, p->form.k, positive);
        tiled_sum();
        tiled_check();
    }
}

/* Each is an eighth of the smallest subnormal, though several would add up to one. */
static void products_that_underflow_add_nothing(void) {
    for (size_t index = 0; index < suite_scale(2, COUNT_OF(shapes)); index++) {
        tiled *p = begin_shape(index, random_below(4));
        fill_lines(&p->a, p->form.k, 0x1p-76F, 0x1p-76F);
        fill_lines(&p->b, p->form.k, 0x1p-76F, 0x1p-76F);
        tiled_check();
    }
}

/* The order of the sums decides between an Inf and a NaN. */
static void products_that_overflow_do_not_cancel(void) {
    for (size_t index = 0; index < suite_scale(2, COUNT_OF(shapes)); index++) {
        tiled *p = begin_shape(index, random_below(4));
        size_t k = p->form.k;
        fill_lines(&p->a, k, 0x1p100F, 0x1p100F);
        fill_lines(&p->b, k, 0x1p30F, -0x1p30F);
        for (size_t line = 0; k % 2 && line < p->b.period; line++)
            p->b.lines[line * k + k - 1] = 0;
        tiled_upload();
        tiled_multiply();
        weft_view c = tiled_download();
        for (size_t i = 0; i < layout_count(&c); i++) {
            float got = ((const float *)c.host)[layout_at(&c, i)];
            CHECK_THAT(!isfinite(got), "result %zu is %g", i, (double)got);
        }
        tiled_clear();
    }
}

static void the_ends_of_the_range_give_what_ieee_gives(void) {
    static const int exponents[][2] = {{-70, -72}, {-140, 100}, {126, -120}, {70, 70}};
    for (size_t round = 0; round < suite_scale(1, COUNT_OF(shapes)) * COUNT_OF(exponents); round++) {
        const int *scales = exponents[round % COUNT_OF(exponents)];
        tiled *p = begin_shape(round / COUNT_OF(exponents), random_below(4));
        ptrdiff_t low = scales[0] + scales[1] > 127 ? 1 : -3; /* so that every result is the same Inf */
        tiled_draw(&p->a, low, 3, scales[0]);
        tiled_draw(&p->b, low, 3, scales[1]);
        tiled_sum();
        tiled_check();
    }
}

const check_case rounding_cases[] = {
    CASE(each_result_is_the_nearest_f32),
    CASE(products_that_underflow_add_nothing),
    CASE(products_that_overflow_do_not_cancel),
    CASE(the_ends_of_the_range_give_what_ieee_gives),
    {0},
};

/* The default f32 product keeps IEEE's accuracy and range at the sizes where a backend may split its inputs
 * into shorter numbers. */
#include "tiled.h"

#include <stdlib.h>

static product_form form_of(size_t side, size_t k) {
    product_form form = {.dtype = WEFT_F32, .m = side, .n = side, .k = k, .transposes = random_below(4)};
    form.align = random_one_in(2) ? 4 : 0;
    return form;
}

/* Large enough to repay splitting the inputs beforehand. */
static product_form cube(void) {
    size_t side = suite_is_big() ? (random_one_in(2) ? 1031 : 1159) : suite_scale(11, 131);
    return form_of(side, side);
}

/* Large enough only to split them on the way. */
static product_form small_cube(void) {
    size_t side = suite_is_big() ? (random_one_in(2) ? 451 : 600) : suite_scale(7, 67);
    return form_of(side, side);
}

/* With all 24 bits in use, and either sign. */
static float random_scaled(int low, int high) {
    float mantissa = (float)(random_below(1 << 23) | 1 << 23 | 1) * 0x1p-23F;
    return ldexpf(random_one_in(2) ? mantissa : -mantissa, (int)random_between(low, high));
}

/* Then times powers of two, such that the last bits of a result, or of an input, are below FLT_MIN. */
static void the_identity_changes_nothing(void) {
    static const int exponents[][3] = {{-30, 30, 0},   {-30, 30, 0},    {-100, 100, 0},
                                       {-126, 127, 0}, {-63, -55, -62}, {-126, -105, 40}};
    for (size_t round = 0; round < 2 * COUNT_OF(exponents); round++) {
        const int *range = exponents[round % COUNT_OF(exponents)];
        product_form form = round < COUNT_OF(exponents) ? cube() : small_cube();
        size_t side = form.k;
        tiled *p = tiled_begin(form, side, side);
        float *other = round % 2 ? p->b.lines : p->a.lines, *identity = round % 2 ? p->a.lines : p->b.lines;
        float scale = ldexpf(1, range[2]);
        for (size_t i = 0; i < side; i++) {
            identity[i * side + i] = scale;
            for (size_t j = 0; j < side; j++) {
                other[i * side + j] = random_scaled(range[0], range[1]);
                p->sums[round % 2 ? j * side + i : i * side + j] = (double)other[i * side + j] * scale;
            }
        }
        tiled_check();
    }
}

static void verify_scaled(product_form form, int a_exponent, int b_exponent, ptrdiff_t low) {
    tiled *p = tiled_begin(form, 7, 5);
    tiled_draw(&p->a, low, 3, a_exponent);
    tiled_draw(&p->b, low, 3, b_exponent);
    tiled_sum();
    tiled_check();
}

static const uint32_t specials[] = {0x7F800000, 0xFF800000, 0x7FC00000, 0x7F800001, /* Infs and NaNs */
                                    0x7F7FFFFF, 0xFF7F8000, /* these round to Inf in bf16 */
                                    0x00000001, 0x807FFFFF, 0x00FFFFFF, 0x05ABCDEF};

/* The value is alone in its line and meets only powers of two, so every order of summing agrees. An
 * ordinary product follows, which nothing left over from this one may disturb. */
static void verify_special(product_form form, bool in_a, size_t which, double beta) {
    tiled *p = tiled_begin(form, in_a ? form.m : 3, in_a ? 3 : form.n);
    tiled_draw(&p->a, -2, 2, 0);
    tiled_draw(&p->b, -2, 2, 0);
    size_t last_line = (in_a ? form.m : form.n) - 1, last = form.k - 1;
    float *line =
        (in_a ? p->a.lines : p->b.lines) + (which % 3 ? random_below(last_line) : last_line) * form.k;
    memset(line, 0, form.k * sizeof *line);
    memcpy(line + (which % 3 ? random_below(last) : last), &specials[which], sizeof *line);
    p->beta = beta;
    tiled_sum();
    tiled_check();
    verify_scaled(form, 0, 0, -3);
}

static void one_special_value_gives_what_ieee_gives(void) {
    /* A beta shows a c that is written twice. */
    for (size_t round = 0, first = random_below(2); round < COUNT_OF(specials); round++)
        verify_special(cube(), (first + round) % 2, round, round < 4 ? -1 : 0);
}

/* Here each tile, and each part of a long k, may decide for itself whether its values can be split. */
static void so_does_one_in_a_smaller_product(void) {
    for (size_t round = 0; round < 2 * COUNT_OF(specials); round++) {
        product_form form =
            round % 4 < 2 ? small_cube() : form_of(suite_is_big() ? 150 : 5, suite_is_big() ? 3001 : 70);
        verify_special(form, round % 2, round / 2, round % 3 ? 0 : -1);
    }
}

/* Beside a narrow input, the wide one may be split only as it is multiplied. */
static void so_does_one_in_either_input_of_a_narrow_product(void) {
    for (size_t round = 0; round < COUNT_OF(specials); round++) {
        product_form form = form_of(suite_is_big() ? 250 : 5, suite_is_big() ? 1030 : 21);
        *(round / 2 % 2 ? &form.m : &form.n) = suite_is_big() ? 4100 : 17;
        form.align = 4;
        verify_special(form, round % 2, round, 0);
    }
}

static void products_underflow_and_overflow_as_in_ieee(void) {
    for (size_t round = 0; round < 2; round++) {
        product_form (*form)(void) = round ? small_cube : cube;
        verify_scaled(form(), -70, -72, -3);
        verify_scaled(form(), -90, -90, -3);
        verify_scaled(form(), -140, 100, -3);
        verify_scaled(form(), 70, 70, 1);
        verify_scaled(form(), 126, -120, -3);
        verify_scaled(form(), 0, 0, -3);
    }
}

typedef enum spread { UNIFORM, POSITIVE, WIDE, NORMAL, OPPOSITE, SPREAD_COUNT } spread;

static float random_value(spread how, int exponent) {
    switch (how) {
    case UNIFORM: return (float)(2 * random_unit() - 1);
    case POSITIVE: return (float)random_unit();
    case WIDE: return random_scaled(-12, 12);
    case NORMAL: return (float)(sqrt(-2 * log(1 - random_unit())) * cos(2 * M_PI * random_unit()));
    default: return ldexpf((float)(2 * random_unit() - 1), exponent);
    }
}

static void draw_values(tiled *p, spread how) {
    for (size_t at = 0, k = p->form.k; at < k; at++) {
        int exponent = (int)random_between(-40, 40);
        for (size_t line = 0; line < p->a.period; line++) {
            p->a.lines[line * k + at] = random_value(how, exponent);
            p->b.lines[line * k + at] = random_value(how, -exponent);
        }
    }
}

/* Root mean squares over one period of c, each error relative to the sum of its terms' magnitudes. */
static void check_error(spread how, size_t side, size_t k, size_t period) {
    tiled *p = tiled_begin(form_of(side, k), period, period);
    draw_values(p, how);
    tiled_upload();
    tiled_multiply();
    weft_view c = tiled_download();
    double ours = 0, plain = 0;
    for (size_t i = 0; i < period * period; i++) {
        const float *row = p->a.lines + i / period * k, *col = p->b.lines + i % period * k;
        double exact = 0, scale = 0;
        float sum = 0;
        for (size_t at = 0; at < k; at++) {
            sum = fmaf(row[at], col[at], sum);
            exact += (double)row[at] * col[at];
            scale += fabs((double)row[at] * col[at]);
        }
        size_t m = i / period + random_below(side / period) * period;
        size_t n = i % period + random_below(side / period) * period;
        ours += pow((((const float *)c.host)[layout_at(&c, m * side + n)] - exact) / scale, 2);
        plain += pow((sum - exact) / scale, 2);
    }
    /* A CPU may lack fused multiply-adds, and then rounds twice as often. */
    CHECK_THAT(ours <= plain * (suite.info->is_gpu ? 1 : 2),
               "on data of spread %d, the error is %.3f times a plain sum's", (int)how, sqrt(ours / plain));
    tiled_clear();
}

static void the_error_is_no_more_than_a_plain_sums(void) {
    if (suite.size == SUITE_TINY)
        check_skip("a tiny product has too few roundings to compare");
    for (spread how = UNIFORM; how < SPREAD_COUNT; how++) {
        check_error(how, suite_is_big() ? 2050 : 70, 256, 61);
        if (suite_is_big()) {
            check_error(how, 2600, 64, 61);
            check_error(how, 1000, 16, 61);
        }
        check_error(how, suite_is_big() ? 520 : 70, 4099, 23);
        if (suite_is_big() && how <= WIDE)
            check_error(how, 128, (size_t)1 << 20, 3);
    }
}

/* In every kind, since a long k under a small c is cut into parts that finish in any order. */
static void heavy_products_repeat_their_bits(void) {
    for (size_t round = 0; round < 3 * (size_t)KIND_COUNT; round++) {
        product_form form = round % 3 == 1   ? cube()
                            : round % 3 == 2 ? small_cube()
                            : suite_is_big() ? form_of(264, 16400)
                                             : form_of(9, suite_scale(50, 5000));
        if (!product_set_kind(&form, round / 3))
            continue;
        tiled *p = tiled_begin(form, 7, 7);
        draw_values(p, UNIFORM);
        tiled_upload();
        tiled_multiply();
        weft_view c = tiled_download();
        size_t bytes = layout_end(&c) * element_size(c.dtype);
        void *first = memcpy(check_calloc(bytes, 1), c.host, bytes);
        for (size_t run = 1; run < suite_scale(2, 4); run++) {
            tiled_multiply();
            CHECK_THAT(memcmp(tiled_download().host, first, bytes) == 0, "run %zu differs from the first",
                       run);
        }
        free(first);
    }
}

const check_case split_cases[] = {
    CASE(the_identity_changes_nothing),
    CASE(one_special_value_gives_what_ieee_gives),
    CASE(so_does_one_in_a_smaller_product),
    CASE(so_does_one_in_either_input_of_a_narrow_product),
    CASE(products_underflow_and_overflow_as_in_ieee),
    CASE(the_error_is_no_more_than_a_plain_sums),
    CASE(heavy_products_repeat_their_bits),
    {0},
};

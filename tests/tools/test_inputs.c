/* The peer benchmark's random shapes, and the data of its accuracy set. */
#include "tools/peers/distribution.h"
#include "tools/peers/draw.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { DRAWS = 900, SIDE = 200, COUNT = SIDE * SIDE };

static bench_data data;

static bool same_shape(uint32_t seed, uint32_t other_seed, size_t index) {
    bench_work a, b;
    draw_shape(seed, index, &a);
    draw_shape(other_seed, index, &b);
    return a.m == b.m && a.n == b.n && a.k == b.k && a.batch == b.batch && a.transpose_a == b.transpose_a &&
           a.transpose_b == b.transpose_b;
}

static void the_seed_decides_the_draw(void **state) {
    (void)state;
    size_t shared = 0;
    for (size_t i = 0; i < DRAWS; i++) {
        assert_true(same_shape(7, 7, i));
        shared += same_shape(7, 8, i);
    }
    assert_in_range(shared, 0, DRAWS / 50);
}

static void drawn_shapes_are_bounded_and_take_every_layout(void **state) {
    (void)state;
    unsigned layouts[DRAW_FAMILIES] = {0};
    for (size_t i = 0; i < DRAWS; i++) {
        bench_work work;
        draw_shape(UINT32_MAX, i, &work);
        for (bench_operand operand = BENCH_A; operand <= BENCH_OUT; operand++)
            assert_in_range(bench_work_count(&work, operand), 1, DRAW_MAX_ELEMENTS);
        layouts[i % DRAW_FAMILIES] |= 1u << (2 * work.transpose_a + work.transpose_b);
    }
    for (size_t family = 0; family < DRAW_FAMILIES; family++)
        assert_int_equal(layouts[family], 0xf);
}

static const float *generate(distribution kind, bool transpose_a, bool transpose_b) {
    bench_work work = {
        BENCH_MATMUL, SIDE, SIDE, SIDE, 1, BENCH_F32, .transpose_a = transpose_a, .transpose_b = transpose_b};
    assert_int_equal(distribution_generate(kind, &data, &work), BENCH_OK);
    return data.arrays[BENCH_A];
}

static void assert_moments(distribution kind, double mean, double mean_square) {
    const float *a = generate(kind, false, false);
    double sum = 0, squares = 0;
    for (size_t i = 0; i < COUNT; i++) {
        sum += a[i];
        squares += a[i] * a[i];
    }
    assert_true(fabs(sum / COUNT - mean) < 0.02 && fabs(squares / COUNT - mean_square) < 0.03);
}

static void distributions_have_their_moments(void **state) {
    (void)state;
    assert_moments(DATA_UNIFORM, 0, 1.0 / 3);
    assert_moments(DATA_NORMAL, 0, 1);
    assert_moments(DATA_POSITIVE, 0.5, 1.0 / 3);
}

static void opposed_scales_are_wide_and_cancel_in_every_layout(void **state) {
    (void)state;
    for (unsigned layout = 0; layout < 4; layout++) {
        bool transpose_a = layout & 1, transpose_b = layout & 2;
        const float *a = generate(DATA_OPPOSED, transpose_a, transpose_b), *b = data.arrays[BENCH_B];
        float largest = 0, largest_term = 0;
        for (size_t at = 0; at < COUNT; at++) {
            size_t i = at / SIDE, l = at % SIDE;
            float term = a[transpose_a ? l * SIDE + i : at] * b[transpose_b ? at : l * SIDE + i];
            largest = fmaxf(largest, fabsf(a[at]));
            largest_term = fmaxf(largest_term, fabsf(term));
        }
        assert_true(largest > 0x1p28f && largest_term > 0.9f && largest_term <= 1);
    }
}

static void the_identity_is_one(void **state) {
    (void)state;
    generate(DATA_IDENTITY, false, false);
    const float *b = data.arrays[BENCH_B];
    for (size_t at = 0; at < COUNT; at++)
        assert_true(b[at] == (at / SIDE == at % SIDE ? 1.0f : 0.0f));
}

static int free_data(void **state) {
    (void)state;
    bench_data_free(&data);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_seed_decides_the_draw),
        cmocka_unit_test(drawn_shapes_are_bounded_and_take_every_layout),
        cmocka_unit_test(distributions_have_their_moments),
        cmocka_unit_test(opposed_scales_are_wide_and_cancel_in_every_layout),
        cmocka_unit_test(the_identity_is_one),
    };
    return cmocka_run_group_tests(tests, NULL, free_data);
}

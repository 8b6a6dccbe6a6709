/* The benchmarks' verifier accepts right results and refuses wrong ones. */
#include "tools/bench/verify.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { COUNT = 1000003, TILE = 256, M = 67, N = 131, K = 4096 };

static const bench_work WORKS[BENCH_BUILTINS] = {
    {BENCH_COPY, 1, COUNT, 1, .batch = 1},   {BENCH_ADD, 1, COUNT, 1, .batch = 1},
    {BENCH_REDUCE, 1, COUNT, 1, .batch = 1}, {BENCH_SCAN, 1, COUNT, 1, .batch = 1},
    {BENCH_MATMUL, M, N, K, .batch = 1},
};

static bench_data data;
static float *a, *b, *out;

/* In plain f32, one term after another: the least accurate way that must pass. */
static void compute(const bench_work *work) {
    float sum = 0;
    for (size_t i = 0; i < (work->kind == BENCH_MATMUL ? work->m * work->n : work->n); i++) {
        switch (work->kind) {
        case BENCH_COPY: out[i] = a[i]; break;
        case BENCH_ADD: out[i] = a[i] + b[i]; break;
        case BENCH_REDUCE: out[0] = sum += a[i]; break;
        case BENCH_SCAN: out[i] = sum += a[i]; break;
        case BENCH_MATMUL:
            sum = 0;
            for (size_t l = 0; l < work->k; l++)
                sum += a[i / work->n * work->k + l] * b[l * work->n + i % work->n];
            out[i] = sum;
            break;
        default: fail();
        }
    }
}

/* Leaves the output as it is, unless it has to grow. */
static void generate(const bench_work *work) {
    assert_int_equal(bench_data_generate(&data, work), BENCH_OK);
    a = data.arrays[BENCH_A];
    b = data.arrays[BENCH_B];
    out = data.arrays[BENCH_OUT];
}

static void right_results_pass(void **state) {
    (void)state;
    const bench_work smallest[] = {{BENCH_SCAN, 1, 1, 1, .batch = 1},
                                   {BENCH_MATMUL, 1, 1, 1, .batch = 1},
                                   {BENCH_MATMUL, 999, 1, 7, .batch = 1}};
    for (size_t i = 0; i < BENCH_BUILTINS + sizeof smallest / sizeof *smallest; i++) {
        const bench_work *work = i < BENCH_BUILTINS ? &WORKS[i] : &smallest[i - BENCH_BUILTINS];
        generate(work);
        compute(work);
        assert_int_equal(bench_verify(work, &data), BENCH_OK);
    }
}

static void one_bad_element_fails_wherever_it_is(void **state) {
    (void)state;
    for (const bench_work *work = WORKS; work < WORKS + BENCH_BUILTINS; work++) {
        generate(work);
        compute(work);
        size_t last = bench_work_count(work, BENCH_OUT) - 1;
        const size_t places[] = {0, last / 3, last / 2, last};
        for (size_t p = 0; p < sizeof places / sizeof *places; p++) {
            float right = out[places[p]];
            float near = work->kind == BENCH_MATMUL ? right + 0.02f : nextafterf(right, INFINITY);
            const float wrongs[] = {NAN, INFINITY, near};
            for (size_t w = 0; w < sizeof wrongs / sizeof *wrongs; w++) {
                out[places[p]] = wrongs[w];
                assert_int_equal(bench_verify(work, &data), BENCH_WRONG);
            }
            out[places[p]] = right;
        }
    }
}

static void a_poisoned_output_fails(void **state) {
    (void)state;
    for (const bench_work *work = WORKS; work < WORKS + BENCH_BUILTINS; work++) {
        generate(work);
        compute(work);
        bench_data_poison(&data, work);
        assert_int_equal(bench_verify(work, &data), BENCH_WRONG);
    }
}

static void assert_dropping_input_fails(size_t count) {
    for (const bench_work *work = WORKS; work < WORKS + BENCH_BUILTINS; work++) {
        generate(work);
        memset(a + bench_work_count(work, BENCH_A) - count, 0, count * sizeof *a);
        compute(work);
        generate(work);
        assert_int_equal(bench_verify(work, &data), BENCH_WRONG);
    }
}

static void a_dropped_element_fails(void **state) {
    (void)state;
    assert_dropping_input_fails(1);
}

static void a_dropped_tile_fails(void **state) {
    (void)state;
    assert_dropping_input_fails(TILE);
}

static void round_to_tf32(float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        int exponent = 0;
        float fraction = frexpf(values[i], &exponent);
        values[i] = ldexpf(roundf(ldexpf(fraction, 11)), exponent - 11);
    }
}

static void a_product_in_tf32_fails(void **state) {
    (void)state;
    const bench_work *work = &WORKS[BENCH_MATMUL];
    generate(work);
    round_to_tf32(a, bench_work_count(work, BENCH_A));
    round_to_tf32(b, bench_work_count(work, BENCH_B));
    compute(work);
    generate(work);
    assert_int_equal(bench_verify(work, &data), BENCH_WRONG);
}

static void summands_are_never_zero_and_their_sums_stay_exact(void **state) {
    (void)state;
    generate(&WORKS[BENCH_SCAN]);
    double sum = 0;
    for (size_t i = 0; i < COUNT; i++) {
        sum += a[i];
        /* A walk with no drift: at 2^8 times the length, this bound becomes the 2^18 that is exact. */
        assert_true(a[i] != 0 && 64 * a[i] == roundf(64 * a[i]) && fabs(sum) < 1 << 10);
    }
}

static int free_data(void **state) {
    (void)state;
    bench_data_free(&data);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(right_results_pass),
        cmocka_unit_test(one_bad_element_fails_wherever_it_is),
        cmocka_unit_test(a_poisoned_output_fails),
        cmocka_unit_test(a_dropped_element_fails),
        cmocka_unit_test(a_dropped_tile_fails),
        cmocka_unit_test(a_product_in_tf32_fails),
        cmocka_unit_test(summands_are_never_zero_and_their_sums_stay_exact),
    };
    return cmocka_run_group_tests(tests, NULL, free_data);
}

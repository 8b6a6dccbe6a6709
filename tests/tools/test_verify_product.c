/* The verifier of products, in every type and layout. */
#include "tools/bench/verify.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { LAYOUTS = 4, M = 19, N = 53, K = 531, BATCH = 3 };

typedef struct method {
    int input_bits;    /* of each input's significand that are kept, the rest being cut off; 0 for all */
    bool drops_a_term; /* the last one, in the last column */
} method;

static bench_data data;

static bench_work work_in(bench_type type, unsigned layout) {
    return (bench_work){
        BENCH_MATMUL, M, N, K, BATCH, type, .transpose_a = layout & 1, .transpose_b = layout & 2};
}

static double get(const bench_work *work, bench_operand operand, size_t index) {
    double value;
    bench_type_read(work->type, data.arrays[operand], index, 1, &value);
    return value;
}

static double cut(double value, int bits) {
    if (bits == 0)
        return value;
    int exponent = 0;
    double fraction = frexp(value, &exponent);
    return ldexp(trunc(ldexp(fraction, bits)), exponent - bits);
}

static void compute(const bench_work *work, method how) {
    assert_int_equal(bench_data_generate(&data, work), BENCH_OK);
    size_t m = work->m, n = work->n, k = work->k;
    for (size_t at = 0; at < work->batch * m * n; at++) {
        size_t matrix = at / (m * n), i = at / n % m, j = at % n;
        double sum = 0;
        for (size_t l = 0; l < k - (how.drops_a_term && j == n - 1); l++) {
            double a = get(work, BENCH_A, matrix * m * k + (work->transpose_a ? l * m + i : i * k + l));
            double b = get(work, BENCH_B, matrix * k * n + (work->transpose_b ? j * k + l : l * n + j));
            sum += cut(a, how.input_bits) * cut(b, how.input_bits);
            sum = work->type == BENCH_F64 ? sum : (float)sum;
        }
        bench_type_write(work->type, data.arrays[BENCH_OUT], at, sum);
    }
}

static void assert_verdict(bench_work work, method how, bench_status expected) {
    compute(&work, how);
    assert_int_equal(bench_verify(&work, &data), expected);
}

static void right_results_pass(void **state) {
    (void)state;
    const size_t shapes[][3] = {{M, N, K}, {1, 1, 1}, {5000, 1, 1}, {1, 1100, 2}, {1100, 2, 3}, {2, 2, 9000}};
    for (unsigned type = 0; type < BENCH_FLOAT_TYPES; type++) {
        for (unsigned i = 0; i < LAYOUTS * (sizeof shapes / sizeof *shapes); i++) {
            bench_work work = work_in(type, i % LAYOUTS);
            work.m = shapes[i / LAYOUTS][0];
            work.n = shapes[i / LAYOUTS][1];
            work.k = shapes[i / LAYOUTS][2];
            assert_verdict(work, (method){.input_bits = type == BENCH_TF32 ? 11 : 0}, BENCH_OK);
        }
    }
}

static void one_bad_element_fails_wherever_it_is(void **state) {
    (void)state;
    for (unsigned type = 0; type < BENCH_FLOAT_TYPES; type++) {
        bench_work work = work_in(type, type % LAYOUTS);
        compute(&work, (method){0});
        size_t last = bench_work_count(&work, BENCH_OUT) - 1;
        for (size_t at = 0; at <= last; at += last / 10) {
            double right = get(&work, BENCH_OUT, at);
            bench_type_write(type, data.arrays[BENCH_OUT], at, right + 4); /* half a typical element */
            assert_int_equal(bench_verify(&work, &data), BENCH_WRONG);
            bench_type_write(type, data.arrays[BENCH_OUT], at, right);
        }
    }
}

static void a_poisoned_output_fails(void **state) {
    (void)state;
    for (unsigned type = 0; type < BENCH_FLOAT_TYPES; type++) {
        bench_work work = work_in(type, 0);
        compute(&work, (method){0});
        bench_data_poison(&data, &work);
        assert_true(isnan(get(&work, BENCH_OUT, bench_work_count(&work, BENCH_OUT) - 1)));
        assert_int_equal(bench_verify(&work, &data), BENCH_WRONG);
    }
}

static void an_infinity_does_not_widen_its_own_tolerance(void **state) {
    (void)state;
    bench_work work = work_in(BENCH_F16, 0);
    compute(&work, (method){0});
    ((uint16_t *)data.arrays[BENCH_OUT])[N + 1] = 0x7c00;
    assert_int_equal(bench_verify(&work, &data), BENCH_WRONG);
}

static void a_term_dropped_on_an_edge_fails(void **state) {
    (void)state;
    for (unsigned type = 0; type < BENCH_FLOAT_TYPES; type++) {
        bench_work work = work_in(type, type % LAYOUTS);
        /* So wide that in bf16 the fault is lost in each row's checksum. */
        work.batch = 1;
        work.n = 2001;
        work.k = 65;
        assert_verdict(work, (method){.drops_a_term = true}, BENCH_WRONG);
    }
}

static void the_wrong_layout_fails(void **state) {
    (void)state;
    for (unsigned type = 0; type < BENCH_FLOAT_TYPES; type++) {
        bench_work work = work_in(type, 0);
        compute(&work, (method){0});
        for (unsigned layout = 1; layout < LAYOUTS; layout++) {
            work = work_in(type, layout);
            assert_int_equal(bench_verify(&work, &data), BENCH_WRONG);
        }
    }
}

static void a_narrower_type_fails(void **state) {
    (void)state;
    const int bits[BENCH_FLOAT_TYPES] = {[BENCH_F32] = 16, [BENCH_IEEE] = 16, [BENCH_TF32] = 8,
                                         [BENCH_BF16] = 5, [BENCH_F16] = 8,   [BENCH_F64] = 24};
    for (unsigned type = 0; type < BENCH_FLOAT_TYPES; type++)
        assert_verdict(work_in(type, 0), (method){.input_bits = bits[type]}, BENCH_WRONG);
}

static void halves_have_their_standard_encodings(void **state) {
    (void)state;
    const struct {
        bench_type type;
        uint16_t bits;
        double value, stored;
    } cases[] = {
        {BENCH_F16, 0xc000, -2, -2},
        {BENCH_F16, 0x7bff, 65504, 65504},
        {BENCH_F16, 0x0001, 0x1p-24, 0x1p-24},
        {BENCH_F16, 0x3c00, 0x1.002p0, 1},
        {BENCH_F16, 0x3c02, 0x1.006p0, 0x1.008p0},
        {BENCH_BF16, 0xbf80, -0x1.01p0, -1},
        {BENCH_BF16, 0x3f82, 0x1.03p0, 0x1.04p0},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        uint16_t bits = 0;
        double stored = 0;
        bench_type_write(cases[i].type, &bits, 0, cases[i].value);
        bench_type_read(cases[i].type, &bits, 0, 1, &stored);
        assert_int_equal(bits, cases[i].bits);
        assert_true(stored == cases[i].stored);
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
        cmocka_unit_test(an_infinity_does_not_widen_its_own_tolerance),
        cmocka_unit_test(a_term_dropped_on_an_edge_fails),
        cmocka_unit_test(the_wrong_layout_fails),
        cmocka_unit_test(a_narrower_type_fails),
        cmocka_unit_test(halves_have_their_standard_encodings),
    };
    return cmocka_run_group_tests(tests, NULL, free_data);
}

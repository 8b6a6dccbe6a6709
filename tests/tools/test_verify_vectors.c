/* The verifier on other types, operators, rows and copies, against results from plain loops. */
#include "tools/bench/verify.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include <cmocka.h>

/* Rows that end inside a thread's part, at its end, and several parts on. */
static const size_t SHAPES[][2] = {{1, 1}, {1, 5003}, {700, 1}, {557, 9}, {64, 32}, {3, 1667}};
static const bench_type TYPES[] = {BENCH_F32, BENCH_F64, BENCH_I32, BENCH_I64};
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

static bench_data data;

/* Integers are summed as `Wrapping`, which is unsigned. */
#define DEFINE_COMPUTE(name, Type, Wrapping)                                                                 \
    static void name(const bench_work *work) {                                                               \
        typedef Type element;                                                                                \
        const element *a = data.arrays[BENCH_A], *b = data.arrays[BENCH_B];                                  \
        element *out = data.arrays[BENCH_OUT], fold = 0;                                                     \
        for (size_t i = 0; i < work->m * work->n; i++) {                                                     \
            if (work->kind == BENCH_ADD)                                                                     \
                fold = (element)((Wrapping)a[i] + (Wrapping)b[i]);                                           \
            else if (i % work->n > 0 && work->op == WEFT_SUM)                                                \
                fold = (element)((Wrapping)fold + (Wrapping)a[i]);                                           \
            else if (i % work->n == 0 || (work->op == WEFT_MIN ? a[i] < fold : a[i] > fold))                 \
                fold = a[i];                                                                                 \
            out[work->kind == BENCH_REDUCE ? i / work->n : i] = fold;                                        \
        }                                                                                                    \
    }
DEFINE_COMPUTE(compute_f32, float, float)
DEFINE_COMPUTE(compute_f64, double, double)
DEFINE_COMPUTE(compute_i32, int32_t, uint32_t)
DEFINE_COMPUTE(compute_i64, int64_t, uint64_t)

static void compute(const bench_work *work) {
    switch (work->type) {
    case BENCH_F32: compute_f32(work); break;
    case BENCH_F64: compute_f64(work); break;
    case BENCH_I32: compute_i32(work); break;
    default: compute_i64(work);
    }
}

/* The output passes as it is, and fails with the lowest bit of one element flipped, or a high one. */
static void assert_only_this_output_passes(const bench_work *work) {
    assert_int_equal(bench_verify(work, &data), BENCH_OK);
    uint64_t fingerprint = bench_data_fingerprint(&data, work);
    size_t last = bench_work_count(work, BENCH_OUT) - 1, bytes = bench_type_bytes(work->type);
    const size_t places[] = {0, last / 2, last};
    for (size_t i = 0; i < 2 * COUNT_OF(places); i++) {
        unsigned char *byte =
            (unsigned char *)data.arrays[BENCH_OUT] + places[i / 2] * bytes + i % 2 * (bytes - 1);
        *byte ^= 1;
        assert_int_equal(bench_verify(work, &data), BENCH_WRONG);
        char place[32];
        snprintf(place, sizeof place, "element %zu is", places[i / 2]);
        assert_non_null(strstr(bench_message(), place));
        assert_true(bench_data_fingerprint(&data, work) != fingerprint);
        *byte ^= 1;
    }
    bench_data_poison(&data, work);
    assert_int_equal(bench_verify(work, &data), BENCH_WRONG);
}

static void every_type_operator_and_row_length_is_exact(void **state) {
    (void)state;
    static const bench_work works[] = {
        {.kind = BENCH_ADD},
        {.kind = BENCH_REDUCE},
        {.kind = BENCH_REDUCE, .op = WEFT_MIN},
        {.kind = BENCH_REDUCE, .op = WEFT_MAX},
        {.kind = BENCH_SCAN},
        {.kind = BENCH_SCAN, .op = WEFT_MIN},
        {.kind = BENCH_SCAN, .op = WEFT_MAX},
    };
    for (size_t i = 0; i < COUNT_OF(works) * COUNT_OF(TYPES); i++) {
        for (size_t shape = 0; shape < COUNT_OF(SHAPES); shape++) {
            bench_work work = works[i / COUNT_OF(TYPES)];
            work.type = TYPES[i % COUNT_OF(TYPES)];
            work.m = SHAPES[shape][0], work.n = SHAPES[shape][1], work.batch = 1;
            assert_int_equal(bench_data_generate(&data, &work), BENCH_OK);
            compute(&work);
            assert_only_this_output_passes(&work);
        }
    }
}

static void a_scan_that_runs_on_into_the_next_row_fails(void **state) {
    (void)state;
    for (weft_op op = WEFT_SUM; op <= WEFT_MAX; op++) {
        bench_work rows = {BENCH_SCAN, 50, 100, .batch = 1, .op = op},
                   whole = {BENCH_SCAN, 1, 5000, .batch = 1, .op = op};
        assert_int_equal(bench_data_generate(&data, &rows), BENCH_OK);
        compute(&whole);
        assert_int_equal(bench_verify(&rows, &data), BENCH_WRONG);
    }
}

/* Or a scan could drop its later tiles, or their carries, unseen. */
static void extremes_keep_coming_to_the_end_of_a_row(void **state) {
    (void)state;
    enum { LENGTH = 1 << 20 };
    for (weft_op op = WEFT_MIN; op <= WEFT_MAX; op++) {
        bench_work work = {BENCH_SCAN, 1, LENGTH, .batch = 1, .type = BENCH_I32, .op = op};
        assert_int_equal(bench_data_generate(&data, &work), BENCH_OK);
        compute(&work);
        const int32_t *out = data.arrays[BENCH_OUT];
        size_t changes = 0;
        for (size_t i = LENGTH - LENGTH / 8; i < LENGTH; i++)
            changes += out[i] != out[i - 1];
        assert_in_range(changes, 10, LENGTH / 8 / 100);
    }
}

static void copies_are_exact_in_every_width(void **state) {
    (void)state;
    enum { BATCH = 3, ROWS = 17, COLS = 31 };
    static const bench_type types[] = {BENCH_U8, BENCH_F16, BENCH_F32, BENCH_I64};
    for (const bench_type *type = types; type < types + COUNT_OF(types); type++) {
        bench_work work = {BENCH_TRANSPOSE, ROWS, COLS, .batch = BATCH, .type = *type};
        assert_int_equal(bench_data_generate(&data, &work), BENCH_OK);
        const char *a = data.arrays[BENCH_A];
        char *out = data.arrays[BENCH_OUT];
        size_t bytes = bench_type_bytes(*type);
        for (size_t matrix = 0; matrix < BATCH; matrix++)
            for (size_t i = 0; i < ROWS; i++)
                for (size_t j = 0; j < COLS; j++)
                    memcpy(out + ((matrix * COLS + j) * ROWS + i) * bytes,
                           a + ((matrix * ROWS + i) * COLS + j) * bytes, bytes);
        assert_only_this_output_passes(&work);

        for (; work.kind <= BENCH_DOWNLOAD; work.kind++) {
            memcpy(out, a, bench_work_bytes(&work, BENCH_A));
            if (work.kind == BENCH_TRANSPOSE)
                assert_int_equal(bench_verify(&work, &data), BENCH_WRONG);
            else
                assert_only_this_output_passes(&work);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_operator_and_row_length_is_exact),
        cmocka_unit_test(a_scan_that_runs_on_into_the_next_row_fails),
        cmocka_unit_test(extremes_keep_coming_to_the_end_of_a_row),
        cmocka_unit_test(copies_are_exact_in_every_width),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    bench_data_free(&data);
    return failures;
}

/* Float results that depend on the order of the sums: how far off they may be, and that they repeat. */
#include "product.h"

#include <float.h>
#include <stdlib.h>

/* A sum with its rounding errors kept beside it, good to about twice f64's digits. */
typedef struct wide_sum {
    double high, low;
} wide_sum;

static void accumulate(wide_sum *sum, double value) {
    double high = sum->high + value, part = high - sum->high;
    sum->low += (sum->high - (high - part)) + (value - part);
    sum->high = high;
}

static double real_at(const weft_view *view, const void *base, size_t at) {
    return element_to_real(view->dtype, element_load(view->dtype, base, at));
}

/* All terms are positive, so the bound is relative to the sum. */
static void check_error(weft_dtype dtype, double got, wide_sum want, double epsilons, size_t index) {
    double unit = (dtype == WEFT_F32 ? FLT_EPSILON : DBL_EPSILON) * want.high;
    double error = fabs(got - want.high - want.low);
    CHECK_THAT(error <= epsilons * unit, "result %zu is %.17g, not %.17g: off by %.1f epsilons, above %.1f",
               index, got, want.high + want.low, error / unit, epsilons);
}

static void check_sums(weft_view layout, bool is_constant) {
    size_t rows = layout.shape[0], length = layout.shape[1];
    weft_view in = scene_add(ON_DEVICE, layout), scanned = scene_add(ON_DEVICE, layout);
    weft_view totals = scene_add(ON_DEVICE, layout_vector(in.dtype, rows, 0));
    /* A constant's rounding errors all lean one way, which is the worst case for a running sum. */
    if (is_constant)
        input_constant(in, element_from_real(in.dtype, 0.1));
    else
        input_uniform(in, 0, 1);
    weft_scan_kind kind = random_one_in(2) ? WEFT_INCLUSIVE : WEFT_EXCLUSIVE;
    scene_upload(is_constant ? "sums of 0.1" : "random sums", (weft_view[]){in, scanned, totals}, 3);
    CHECK_OK(weft_scan(suite.queue, WEFT_SUM, kind, in, scanned));
    bool reduces = suite_takes(SUITE_REDUCE, in.dtype);
    if (reduces)
        CHECK_OK(weft_reduce(suite.queue, WEFT_SUM, in, totals));
    scene_accept(&scanned);
    scene_accept(&totals);

    /* Twice the bound of a balanced tree, which leaves room for short sequential runs at its leaves. */
    double epsilons = log2((double)length) + 2;
    const void *values = scene_before(&in), *prefixes = scene_after(&scanned);
    for (size_t row = 0; row < rows; row++) {
        wide_sum sum = {0};
        for (size_t i = 0, at = layout_at(&in, row * length); i < length; i++, at += in.strides[1]) {
            wide_sum earlier = sum;
            accumulate(&sum, real_at(&in, values, at));
            check_error(in.dtype, real_at(&in, prefixes, at), kind == WEFT_INCLUSIVE ? sum : earlier,
                        epsilons, row * length + i);
        }
        if (reduces)
            check_error(in.dtype, real_at(&totals, scene_after(&totals), row), sum, epsilons, row);
    }
    scene_verify(SAME_BITS);
}

static void one_long_sum_errs_by_log_n(void) {
    suite_use(SUITE_SCAN);
    for (size_t round = 0; round < 2 * suite_real_type_count(); round++) {
        size_t length = suite_scale(6001, round % 2 ? 4000037 : 1000003);
        check_sums(layout_matrix(suite_real_type(round / 2), 1, length, false, 0, 0), round % 2);
    }
    if (suite_is_big())
        check_sums(layout_matrix(WEFT_F32, 1, 9000011, false, 0, 0), true);
}

static void row_and_column_sums_err_by_log_n(void) {
    suite_use(SUITE_SCAN);
    const size_t shapes[][2] = {{3, suite_scale(1001, 100003)},
                                {suite_scale(5, 260), suite_scale(400, 3001)},
                                {suite_scale(2, 70), suite_scale(101, 1023)},
                                {suite_scale(2, 70), suite_scale(51, 511)}};
    for (size_t round = 0; round < 8 * suite_real_type_count(); round++) {
        const size_t *shape = shapes[round % 4];
        check_sums(layout_matrix(suite_real_type(round / 8), shape[0], shape[1], round & 4, 0, 0), true);
    }
}

static void products_err_as_ieee_sums_do(void) {
    suite_use(SUITE_MATMUL);
    for (size_t round = 0; round < 2 * suite_real_type_count(); round++) {
        size_t side = suite_scale(9, 135), k = round % 2 ? suite_scale(40, 200) : 7;
        product p =
            product_add((product_form){.dtype = suite_real_type(round / 2), .m = side, .n = side, .k = k});
        input_uniform(p.a, 0, 1);
        input_uniform(p.b, 0, 1);
        scene_upload("matmul", (weft_view[]){p.a, p.b, p.c}, 3);
        CHECK_OK(weft_matmul(suite.queue, p.a, p.b, p.c));
        scene_accept(&p.c);
        const void *a = scene_before(&p.a), *b = scene_before(&p.b), *c = scene_after(&p.c);
        for (size_t i = 0; i < side * side; i++) {
            wide_sum sum = {0};
            for (size_t j = 0; j < k; j++)
                accumulate(&sum, real_at(&p.a, a, i / side * k + j) * real_at(&p.b, b, j * side + i % side));
            check_error(p.c.dtype, real_at(&p.c, c, i), sum, (double)k / 2 + 1, i);
        }
        scene_verify(SAME_BITS);
    }
}

/* views: the inputs, and then the output. */
typedef weft_status repeatable(const weft_view *views);

static weft_status scan(const weft_view *views) {
    return weft_scan(suite.queue, WEFT_SUM, WEFT_INCLUSIVE, views[0], views[1]);
}

static weft_status reduce(const weft_view *views) {
    return weft_reduce(suite.queue, WEFT_SUM, views[0], views[1]);
}

static weft_status matmul(const weft_view *views) {
    return weft_matmul(suite.queue, views[0], views[1], views[2]);
}

/* The output must be dense. */
static void check_repeats(repeatable *call, const weft_view *views, size_t count, size_t runs) {
    weft_view out = views[count - 1];
    size_t bytes = layout_count(&out) * element_size(out.dtype);
    weft_view got = scene_share((weft_view){.host = check_calloc(bytes, 1)}, out);
    const uint64_t nan = UINT64_MAX;
    scene_upload("repeats", views, count);
    CHECK_OK(call(views));
    scene_accept(&out);
    for (size_t i = 0; i < layout_count(&out); i++)
        CHECK_THAT(isfinite(real_at(&out, scene_after(&out), i)), "result %zu is not finite", i);
    for (size_t run = 1; run < runs; run++) {
        CHECK_OK(weft_fill(suite.queue, weft_host_scalar(&nan, out.dtype), out));
        CHECK_OK(call(views));
        CHECK_OK(weft_copy(suite.queue, out, got));
        CHECK_THAT(memcmp(got.host, scene_after(&out), bytes) == 0, "run %zu differs from the first", run);
    }
    free(got.host);
    scene_verify(SAME_BITS);
}

static void a_scan_of_tenths_repeats_its_bits(void) {
    weft_view layout = layout_vector(WEFT_F32, suite_scale(2500, 250000), 0);
    weft_view views[] = {scene_add(ON_DEVICE, layout), scene_add(ON_DEVICE, layout)};
    input_constant(views[0], element_from_real(WEFT_F32, 0.1));
    check_repeats(scan, views, 2, suite_scale(3, 100));
}

static void random_sums_repeat_their_bits(void) {
    suite_use(SUITE_SCAN);
    for (size_t round = 0; round < 4 * suite_real_type_count(); round++) {
        size_t rows = round & 1 ? 5 : 1, length = suite_scale(1500, 1000003) / rows;
        weft_view layout = layout_matrix(suite_real_type(round / 4), rows, length, false, 0, 0), views[2];
        views[0] = scene_add(ON_DEVICE, layout);
        views[1] = scene_add(ON_DEVICE, round & 2 ? layout : layout_vector(layout.dtype, rows, 0));
        input_uniform(views[0], -1, 1);
        check_repeats(round & 2 ? scan : reduce, views, 2, suite_scale(2, 10));
    }
    if (suite_is_big()) {
        weft_view layout = layout_vector(WEFT_F32, 9000011, 0);
        weft_view views[] = {scene_add(ON_DEVICE, layout), scene_add(ON_DEVICE, layout)};
        input_uniform(views[0], -1, 1);
        check_repeats(scan, views, 2, 5);
    }
}

/* A long k under a small c invites splitting k among groups that finish in any order. */
static void products_repeat_their_bits(void) {
    suite_use(SUITE_MATMUL);
    for (size_t round = 0; round < 2 * suite_real_type_count(); round++) {
        size_t side = round % 2 ? suite_scale(12, 200) : 9, k = round % 2 ? side : suite_scale(100, 30001);
        product p =
            product_add((product_form){.dtype = suite_real_type(round / 2), .m = side, .n = side, .k = k});
        input_uniform(p.a, -1, 1);
        input_uniform(p.b, -1, 1);
        check_repeats(matmul, (weft_view[]){p.a, p.b, p.c}, 3, suite_scale(2, 8));
    }
}

const check_case accuracy_cases[] = {
    CASE(one_long_sum_errs_by_log_n),
    CASE(row_and_column_sums_err_by_log_n),
    CASE(products_err_as_ieee_sums_do),
    CASE(a_scan_of_tenths_repeats_its_bits),
    CASE(random_sums_repeat_their_bits),
    CASE(products_repeat_their_bits),
    {0},
};

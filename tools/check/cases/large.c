/* Sizes at which 32-bit counts and f32 carries fail. The data never visits the host: inputs repeat a
 * random pattern, results are compared with a closed form in windows, and a sum covers the rest. */
#include "suite.h"

/* A prime, so that an index which wraps at a power of two lands on other values. */
#define PERIOD ((size_t)65521)
#define WINDOW ((size_t)4096)
#define WINDOW_COUNT 40
#define GUARD ((size_t)64)
#define GUARD_VALUE UINT32_C(0x7FFDA5A5)
#define PAST(power) (((size_t)1 << (power)) + 70001)

/* Element i is values[i % PERIOD] + i / PERIOD * step. */
typedef struct sequence {
    uint32_t values[PERIOD], step;
} sequence;

static sequence first, second, want;

static uint32_t sequence_at(const sequence *of, size_t index) {
    return of->values[index % PERIOD] + (uint32_t)(index / PERIOD) * of->step;
}

static uint32_t sequence_sum(const sequence *of, size_t count) {
    uint32_t sum = 0;
    for (size_t i = 0; i < PERIOD; i++) {
        size_t terms = count / PERIOD + (i < count % PERIOD);
        sum += (uint32_t)(terms * of->values[i] + terms * (terms - 1) / 2 * of->step);
    }
    return sum;
}

/* Half the memory at most, since a CPU's is the whole machine's. */
static void require(size_t buffers, size_t count) {
    size_t bytes = (count + GUARD) * sizeof(uint32_t);
    if (bytes > suite.info->max_buffer_bytes || buffers * bytes > suite.info->memory_bytes / 2)
        check_skip("%s is too small for %zu x %zu MiB", suite.info->selector, buffers, bytes >> 20);
    CHECK_OK(weft_device_trim(suite.device));
}

static weft_view create(weft_dtype dtype, size_t count) {
    const uint32_t guard = GUARD_VALUE;
    weft_buffer *buffer;
    CHECK_OK(weft_buffer_create(suite.device, (count + GUARD) * sizeof guard, &buffer));
    CHECK_OK(
        weft_fill(suite.queue, weft_host_scalar(&guard, dtype), weft_vector(buffer, dtype, count + GUARD)));
    return weft_vector(buffer, dtype, count);
}

static void destroy(weft_view view) {
    uint32_t guards[GUARD];
    for (size_t i = 0; i < GUARD; i++)
        guards[i] = GUARD_VALUE;
    weft_view after = weft_vector(view.buffer, WEFT_U32, GUARD);
    after.offset = view.shape[0];
    suite_expect(suite.queue, after, guards);
    weft_buffer_release(view.buffer);
}

static weft_view create_periodic(const sequence *pattern, size_t count) {
    weft_view view = create(WEFT_U32, count), period = suite_upload(pattern->values, PERIOD);
    weft_view rows = weft_matrix(view.buffer, WEFT_U32, count / PERIOD, PERIOD);
    size_t rest = count % PERIOD;
    CHECK_OK(weft_copy(suite.queue, weft_broadcast(period, 2, rows.shape), rows));
    CHECK_OK(weft_copy(suite.queue, weft_slice(period, 0, 0, rest), weft_slice(view, 0, count - rest, rest)));
    weft_buffer_release(period.buffer);
    return view;
}

static weft_view create_random(sequence *pattern, size_t count) {
    for (size_t i = 0; i < PERIOD; i++)
        pattern->values[i] = (uint32_t)random_bits();
    return create_periodic(pattern, count);
}

/* Both ends, either side of each large power of two, and some at random. */
static size_t window_start(size_t index, size_t count) {
    size_t middle = (size_t)1 << (25 + index % 10);
    if (index < 2)
        return index * (count - WINDOW);
    return index < 10 && middle + WINDOW < count ? middle - WINDOW / 2 : random_below(count - WINDOW);
}

static uint32_t reduced(weft_op op, weft_view view) {
    uint32_t result = GUARD_VALUE;
    CHECK_OK(weft_reduce(suite.queue, op, view, weft_host_scalar(&result, WEFT_U32)));
    return result;
}

static void expect(const char *call, weft_view view, const sequence *right) {
    size_t count = view.shape[0];
    for (size_t window = 0; window < WINDOW_COUNT; window++) {
        size_t start = window_start(window, count);
        uint32_t values[WINDOW];
        for (size_t i = 0; i < WINDOW; i++)
            values[i] = sequence_at(right, start + i);
        check_context("%s of %zu elements, in the window at %zu", call, count, start);
        suite_expect(suite.queue, weft_slice(view, 0, start, WINDOW), values);
    }
    check_context("the sum of the %s of %zu elements", call, count);
    CHECK_EQUAL(reduced(WEFT_SUM, view), sequence_sum(right, count));
}

/* `in` holds the first sequence. */
static void scan_first(weft_view in, weft_view out) {
    want.step = sequence_sum(&first, PERIOD);
    for (size_t i = 0; i < PERIOD; i++)
        want.values[i] = first.values[i] + (i ? want.values[i - 1] : 0);
    CHECK_OK(weft_scan(suite.queue, WEFT_SUM, WEFT_INCLUSIVE, in, out));
    expect("scan", out, &want);
}

static void fill_scan_and_reduce(size_t count) {
    require(1, count);
    weft_view x = create_random(&first, count);
    expect("broadcast copy", x, &first);

    scan_first(x, x);

    const uint32_t value = 0x01020305, peak = value + 1, trough = value - 1;
    want.step = 0;
    for (size_t i = 0; i < PERIOD; i++)
        want.values[i] = value;
    CHECK_OK(weft_fill(suite.queue, weft_host_scalar(&value, WEFT_U32), x));
    expect("fill", x, &want);
    CHECK_OK(weft_fill(suite.queue, weft_host_scalar(&peak, WEFT_U32), weft_index(x, 0, count - 2)));
    CHECK_EQUAL(reduced(WEFT_MAX, x), peak);
    CHECK_OK(weft_fill(suite.queue, weft_host_scalar(&trough, WEFT_U32), weft_index(x, 0, count - 1)));
    CHECK_EQUAL(reduced(WEFT_MIN, x), trough);
    destroy(x);
}

/* No row is long, but the last ones start past the limit. */
static void scan_and_reduce_rows(size_t count) {
    size_t row_count = count / PERIOD;
    require(1, count);
    weft_view x = create_random(&first, row_count * PERIOD), totals = create(WEFT_U32, row_count);
    weft_view rows = weft_matrix(x.buffer, WEFT_U32, row_count, PERIOD);
    CHECK_OK(weft_reduce(suite.queue, WEFT_SUM, rows, totals));
    CHECK_EQUAL(reduced(WEFT_MIN, totals), sequence_sum(&first, PERIOD));
    CHECK_EQUAL(reduced(WEFT_MAX, totals), sequence_sum(&first, PERIOD));

    want.step = want.values[0] = 0;
    for (size_t i = 1; i < PERIOD; i++)
        want.values[i] = want.values[i - 1] + first.values[i - 1];
    CHECK_OK(weft_scan(suite.queue, WEFT_SUM, WEFT_EXCLUSIVE, rows, rows));
    expect("row-wise scan", x, &want);
    destroy(x);
    destroy(totals);
}

static void add_and_copy(size_t count) {
    require(2, count);
    weft_view x = create_random(&first, count), y = create_random(&second, count);
    want.step = 0;
    for (size_t i = 0; i < PERIOD; i++)
        want.values[i] = first.values[i] + second.values[i];
    CHECK_OK(weft_add(suite.queue, x, y, y));
    expect("add", y, &want);

    CHECK_OK(weft_copy(suite.queue, x, y));
    expect("copy", y, &first);

    for (size_t i = 0; i < PERIOD; i++)
        want.values[i] = sequence_at(&first, count - 1 - i);
    CHECK_OK(weft_copy(suite.queue, layout_reverse(x, 0), y));
    expect("reversed copy", y, &want);
    scan_first(x, y); /* a scan that is not in place may take another way */
    destroy(x);
    destroy(y);
}

static void fill_scan_and_reduce_past_2_31(void) {
    fill_scan_and_reduce(PAST(31));
    scan_and_reduce_rows(PAST(31) + PERIOD);
}

static void add_and_copy_past_2_31(void) {
    add_and_copy(PAST(31));
}

static void fill_scan_and_reduce_past_2_32(void) {
    fill_scan_and_reduce(PAST(32));
    scan_and_reduce_rows(PAST(32) + PERIOD);
}

static void add_and_copy_past_2_32(void) {
    add_and_copy(PAST(32));
}

static void exactly_2_32_plus_1(void) {
    fill_scan_and_reduce(((size_t)1 << 32) + 1);
    add_and_copy(((size_t)1 << 32) + 1);
}

/* Each word is two f16s that are not NaNs. */
static void convert_past_2_32(void) {
    size_t count = PAST(31);
    require(2, count);
    for (size_t i = 0; i < PERIOD; i++) {
        first.values[i] = (uint32_t)random_bits() & 0xFBFFFBFF;
        want.values[i] = (uint32_t)(element_convert(WEFT_F16, WEFT_BF16, first.values[i] >> 16) << 16 |
                                    element_convert(WEFT_F16, WEFT_BF16, first.values[i]));
    }
    want.step = 0;
    weft_view x = create_periodic(&first, count), y = create(WEFT_U32, count);
    CHECK_OK(weft_convert(suite.queue, weft_vector(x.buffer, WEFT_F16, 2 * count),
                          weft_vector(y.buffer, WEFT_BF16, 2 * count)));
    expect("conversion", y, &want);
    destroy(x);
    destroy(y);
}

static void check_tenths(float got, size_t terms) {
    double exact = (double)terms * 0.1F;
    double ulps = fabs(got - exact) / (nextafterf((float)exact, INFINITY) - (float)exact);
    CHECK_THAT(ulps <= 8, "the sum of %zu tenths is %.9g, not %.9g: off by %.1f ulps", terms, got, exact,
               ulps);
}

static void sums_of_2_28_tenths(void) {
    const size_t count = (size_t)1 << 28;
    const float tenth = 0.1F;
    require(1, count);
    weft_view x = create(WEFT_F32, count);
    float got[WINDOW] = {0};
    CHECK_OK(weft_fill(suite.queue, weft_host_scalar(&tenth, WEFT_F32), x));
    CHECK_OK(weft_reduce(suite.queue, WEFT_SUM, x, weft_host_scalar(got, WEFT_F32)));
    check_tenths(got[0], count);
    CHECK_OK(weft_scan(suite.queue, WEFT_SUM, WEFT_INCLUSIVE, x, x));
    for (size_t window = 0; window < WINDOW_COUNT; window++) {
        size_t start = window_start(window, count);
        CHECK_OK(
            weft_copy(suite.queue, weft_slice(x, 0, start, WINDOW), weft_host_vector(got, WEFT_F32, WINDOW)));
        for (size_t i = 0; i < WINDOW; i++)
            check_tenths(got[i], start + i + 1);
    }
    destroy(x);
}

static void a_product_with_over_2_31_results(void) {
    enum { SIDE = 46341 };
    static float a[SIDE], b[SIDE], got[SIDE];
    require(1, (size_t)SIDE * SIDE);
    for (size_t i = 0; i < SIDE; i++) {
        a[i] = (float)random_between(1, 4000);
        b[i] = (float)random_between(1, 4000);
    }
    weft_view whole = create(WEFT_F32, (size_t)SIDE * SIDE),
              c = weft_matrix(whole.buffer, WEFT_F32, SIDE, SIDE);
    CHECK_OK(weft_matmul(suite.queue, weft_host_matrix(a, WEFT_F32, SIDE, 1),
                         weft_host_matrix(b, WEFT_F32, 1, SIDE), c));
    for (size_t window = 0; window < WINDOW_COUNT; window++) {
        size_t row = window < 2 ? window * (SIDE - 1) : random_below(SIDE);
        CHECK_OK(weft_copy(suite.queue, weft_index(c, 0, row), weft_host_vector(got, WEFT_F32, SIDE)));
        for (size_t i = 0; i < SIDE; i++)
            CHECK_THAT(got[i] == a[row] * b[i], "c[%zu][%zu] is %g, not %g", row, i, got[i], a[row] * b[i]);
    }
    destroy(whole);
}

const check_case large_cases[] = {
    CASE(sums_of_2_28_tenths),
    CASE(a_product_with_over_2_31_results),
    CASE(fill_scan_and_reduce_past_2_31),
    CASE(add_and_copy_past_2_31),
    CASE(fill_scan_and_reduce_past_2_32),
    CASE(add_and_copy_past_2_32),
    CASE(exactly_2_32_plus_1),
    CASE(convert_past_2_32),
    {0},
};

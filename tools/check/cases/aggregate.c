/* weft_aggregate. */
#include "user.h"

static void aggregate(size_t count, const char *names, const char *term, const char *combine,
                      const char *identity, const weft_arg *args, size_t arg_count, weft_view out) {
    CHECK_OK(weft_aggregate(suite.queue, count, names, term, combine, identity, args, arg_count, out));
}

static void expect_result(weft_view out, uint64_t bits) {
    element_store(out.dtype, scene_after(&out), out.offset, bits);
}

static void verify_weighted_sum(weft_view x, weft_view out) {
    size_t count = layout_count(&x);
    input_bits(x);
    scene_upload("weft_aggregate", (weft_view[]){x, out}, 2);
    aggregate(count, "x", "x[i] * (2 * i + 1)", "a + b", "0", ARGS(weft_in(x)), out);
    uint32_t *from = scene_before(&x), sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += from[layout_at(&x, i)] * (uint32_t)(2 * i + 1);
    expect_result(out, sum);
    scene_verify(SAME_BITS);
}

static void counts_around_powers_of_two(void) {
    for (size_t power = 0; power <= suite_scale(11, 23); power++)
        for (size_t count = ((size_t)1 << power) - 1; count <= ((size_t)1 << power) + 1; count++)
            verify_weighted_sum(scene_add(ON_DEVICE, layout_vector(WEFT_U32, count, power % 4)),
                                scene_add(ON_DEVICE, layout_vector(WEFT_U32, 1, count % 3)));
}

static void inputs_and_result_anywhere(void) {
    for (size_t round = 0; round < suite_scale(1, 8) * PLACEMENT_COUNT * PLACEMENT_COUNT; round++) {
        weft_view shape = layout_random_shape(WEFT_U32, (int)random_below(4), suite_scale(100, 30000));
        weft_view one = layout_dense(WEFT_U32, (int)random_below(3), (size_t[]){1, 1});
        one.offset = random_below(5);
        verify_weighted_sum(scene_add((placement)(round % PLACEMENT_COUNT), layout_random_input(shape)),
                            scene_add((placement)(round / PLACEMENT_COUNT % PLACEMENT_COUNT), one));
    }
}

static void the_result_inside_an_input(void) {
    for (size_t round = 0; round < (size_t)3 * PLACEMENT_COUNT; round++) {
        size_t count = round % 3 == 1 ? 7 : suite_scale(1500, 500001);
        weft_view x = scene_add((placement)(round / 3), layout_vector(WEFT_U32, count, 0));
        verify_weighted_sum(x, weft_index(x, 0, round % 3 * (count - 1) / 2));
    }
}

static void a_term_is_evaluated_once(void) {
    const size_t counts[] = {0, 1, 1025, suite_scale(2100, 3000017)};
    for (size_t round = 0; round < COUNT_OF(counts); round++) {
        size_t count = counts[round];
        weft_view x = scene_add(round % 2 ? ON_DEVICE : ON_HOST, layout_vector(WEFT_U32, count + 9, 0));
        weft_view out = user_output(WEFT_U32, 1);
        input_bits(x);
        scene_upload("weft_aggregate", (weft_view[]){x, out}, 2);
        aggregate(count, "x", "x[i]++", "a > b ? a : b", "0", ARGS(weft_inout(x)), out);
        uint32_t *want = scene_after(&x), largest = 0;
        for (size_t i = 0; i < count; want[i++]++)
            largest = want[i] > largest ? want[i] : largest;
        expect_result(out, largest);
        scene_verify(SAME_BITS);
    }
}

static uint64_t combined(weft_dtype dtype, char operation, uint64_t a, uint64_t b) {
    uint64_t mask = element_mask(dtype), sign = dtype == WEFT_I8 || dtype == WEFT_I16 ? mask / 2 + 1 : 0;
    switch (operation) {
    case '*': return a * b & mask;
    case '^': return a ^ b;
    case '&': return a & b;
    case '<': return element_combine(dtype, WEFT_MIN, a ^ sign, b ^ sign) ^ sign;
    case '>': return element_combine(dtype, WEFT_MAX, a ^ sign, b ^ sign) ^ sign;
    default: return element_combine(dtype, WEFT_SUM, a, b);
    }
}

static void other_operations_in_every_type(void) {
    static const struct {
        weft_dtype dtype;
        char operation;
        const char *combine, *identity;
        uint64_t identity_bits;
    } table[] = {
        {WEFT_I8, '<', "min(a, b)", "CHAR_MAX", INT8_MAX},
        {WEFT_U64, '*', "a * b", "1", 1},
        {WEFT_F32, '>', "fmax(a, b) // a comment", "-INFINITY", 0xFF800000},
        {WEFT_U8, '+', "a + b", "0", 0},
        {WEFT_I16, '>', "max(a, b)", "SHRT_MIN", 0x8000},
        {WEFT_U16, '^', "a ^ b", "0", 0},
        {WEFT_I32, '&', "a & b", "~0", UINT32_MAX},
        {WEFT_I64, '<', "a < b ? a : b", "LONG_MAX", INT64_MAX},
        {WEFT_F64, '<', "fmin(a, b)", "INFINITY", 0x7FF0000000000000},
    };
    size_t rows = suite_scale(3, COUNT_OF(table) - !(suite.info->features & WEFT_FEATURE_F64));
    const size_t counts[] = {0, 1, 3, suite_scale(700, 300007)};
    for (size_t round = 0; round < rows * COUNT_OF(counts); round++) {
        size_t row = round / COUNT_OF(counts), count = counts[round % COUNT_OF(counts)];
        weft_dtype dtype = table[row].dtype;
        weft_view x = user_reals(dtype, count, -1000, -1),
                  out = scene_add(ON_DEVICE, layout_vector(dtype, 1, 1));
        uint64_t want = table[row].identity_bits;
        for (size_t i = 0; i < count; i++) {
            /* Odd numbers keep a product, and a conjunction, from becoming 0. */
            uint64_t odd = element_load(dtype, scene_before(&x), i) | 1;
            input_set(x, i, odd);
            want = combined(dtype, table[row].operation, want, odd);
        }
        scene_upload(table[row].combine, (weft_view[]){x, out}, 2);
        aggregate(count, "x", "x[i]", table[row].combine, table[row].identity, ARGS(weft_in(x)), out);
        expect_result(out, want);
        scene_verify(SAME_BITS);
    }
}

static float dot(size_t count, weft_view a, weft_view b, weft_queue *queue) {
    float result = NAN;
    CHECK_OK(weft_aggregate(queue, count, "a, b", "a[i] * b[i]", "a + b", "0", ARGS(weft_in(a), weft_in(b)),
                            weft_host_scalar(&result, WEFT_F32)));
    return result;
}

/* The arguments have the names of combine's operands, as a user's well may. */
static void a_dot_product_repeats_bit_for_bit(void) {
    size_t count = suite_scale(1500, 2000003);
    weft_view a = user_reals(WEFT_F32, count, -1, 1), b = user_reals(WEFT_F32, count, -1, 1);
    scene_upload("weft_aggregate", (weft_view[]){a, b}, 2);
    float *x = scene_before(&a), *y = scene_before(&b), first = dot(count, a, b, suite.queue);
    double want = 0;
    for (size_t i = 0; i < count; i++)
        want += (double)x[i] * y[i];
    user_check_near("the dot product", 0, first, want, 1e-5 * sqrt((double)count));
    weft_queue *other;
    CHECK_OK(weft_queue_create(suite.device, &other));
    for (size_t round = 0; round < suite_scale(3, 50); round++) {
        dot(random_size(count), b, b, suite.queue);
        float again = dot(count, a, b, round % 2 ? other : suite.queue);
        EXPECT_THAT(again == first, "round %zu gave %a, and the first %a", round, again, first);
    }
    weft_queue_release(other);
    scene_verify(SAME_BITS);
}

/* One running f32 sum of ones stops at 2^24, and one of tenths goes wrong far sooner. */
static void a_long_float_sum_is_accurate(void) {
    const size_t counts[] = {suite_scale(3000, 250000), suite_scale(5000, (1 << 26) + 1001),
                             suite_is_big() ? ((size_t)1 << 32) + 5 : 1};
    const float terms[] = {1, 0.1F};
    for (size_t round = 0; round < 2 * COUNT_OF(counts); round++) {
        size_t count = counts[round / 2];
        float term = terms[round % 2], got = NAN;
        aggregate(count, "term", "term", "a + b", "0", ARGS(user_f32(term)),
                  weft_host_scalar(&got, WEFT_F32));
        double want = (double)count * term;
        EXPECT_THAT(fabs(got - want) <= 1e-5 * want, "%zu times %g is %.9g, not %.9g", count, term, got,
                    want);
    }
}

/* The shift gives 0, but keeps a compiler from replacing the loop with a formula. */
static void a_sum_of_indices_with_no_arguments(void) {
    const uint64_t counts[] = {10, suite_scale(2001, 5000001),
                               suite_is_big() ? ((uint64_t)1 << 32) + 12345 : 1};
    for (size_t round = 0; round < COUNT_OF(counts); round++) {
        uint64_t count = counts[round], got = 123;
        check_context("a count of %zu", (size_t)count);
        aggregate(count, "", "(i + 1) ^ (i >> 62)", "a + b", "0", NULL, 0, weft_host_scalar(&got, WEFT_U64));
        CHECK_EQUAL(got, count % 2 ? (count + 1) / 2 * count : count / 2 * (count + 1));
    }
}

static void a_real_identity_is_clamped_to_an_integer_result(void) {
    static const struct {
        weft_dtype dtype;
        const char *identity;
        uint64_t bits;
    } rows[] = {
        {WEFT_I32, "INFINITY", INT32_MAX},
        {WEFT_I64, "-INFINITY", (uint64_t)INT64_MIN},
        {WEFT_U64, "FLT_MAX;", UINT64_MAX},
        {WEFT_I8, "1e3f // far", INT8_MAX},
        {WEFT_U16, "-1.5f", 0},
        {WEFT_I16, "7.0f", 7},
        {WEFT_U32, "-1", UINT32_MAX},
        {WEFT_I64, "LONG_MAX - 1", INT64_MAX - 1},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        weft_view out = user_output(rows[i].dtype, 1);
        scene_upload("weft_aggregate", &out, 1);
        aggregate(0, "", "i; ", "b", rows[i].identity, NULL, 0, out);
        expect_result(out, rows[i].bits);
        scene_verify(SAME_BITS);
    }
}

const check_case aggregate_cases[] = {
    CASE(counts_around_powers_of_two),        CASE(inputs_and_result_anywhere),
    CASE(the_result_inside_an_input),         CASE(a_term_is_evaluated_once),
    CASE(other_operations_in_every_type),     CASE(a_real_identity_is_clamped_to_an_integer_result),
    CASE(a_dot_product_repeats_bit_for_bit),  CASE(a_long_float_sum_is_accurate),
    CASE(a_sum_of_indices_with_no_arguments), {0},
};

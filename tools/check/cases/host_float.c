/* Floats along a host row of many chunks: what a carry could spoil, and whole numbers do not show. */
#include "host.h"

#include <float.h>
#include <stdlib.h>

static size_t chunk_of(weft_dtype dtype) {
    return host_chunk_bytes() / element_size(dtype);
}

static weft_view make_row(weft_dtype dtype, size_t length) {
    return weft_host_vector(check_calloc(length, element_size(dtype)), dtype, length);
}

/* Scans into all but the last element of `out`, and reduces into that. */
static void scan_and_reduce(weft_op op, weft_scan_kind kind, weft_view in, weft_view out) {
    CHECK_OK(weft_scan(suite.queue, op, kind, in, weft_slice(out, 0, 0, in.shape[0])));
    CHECK_OK(weft_reduce(suite.queue, op, in, weft_index(out, 0, in.shape[0])));
}

/* A constant's rounding errors all lean one way, so a carry that is a running sum drifts. */
static void sums_err_by_log_n_and_repeat_their_bits(void) {
    for (size_t round = 0; round < suite_real_type_count(); round++) {
        weft_dtype dtype = suite_real_type(round);
        size_t length = (host_chunks_are_small() ? 700 : suite_is_big() ? 40 : 2) * chunk_of(dtype) + 5;
        weft_view in = make_row(dtype, length), out = make_row(dtype, length + 1),
                  again = make_row(dtype, length + 1);
        uint64_t tenth = element_from_real(dtype, 0.1);
        for (size_t i = 0; i < length; i++)
            element_store(dtype, in.host, i, tenth);
        scan_and_reduce(WEFT_SUM, WEFT_INCLUSIVE, in, out);
        double bound = (log2((double)length) + 2) * (dtype == WEFT_F32 ? FLT_EPSILON : DBL_EPSILON);
        for (size_t i = 0; i <= length; i++) {
            double want = (double)(i + (i < length)) * element_to_real(dtype, tenth);
            double got = element_to_real(dtype, element_load(dtype, out.host, i));
            CHECK_THAT(fabs(got - want) <= bound * want, "result %zu is %.17g, not %.17g", i, got, want);
        }

        /* With other memory free, and on a small device far less of it. */
        weft_buffer *ballast;
        CHECK_OK(weft_device_trim(suite.device));
        CHECK_OK(weft_buffer_create(suite.device, 56 * host_chunk_bytes(), &ballast));
        scan_and_reduce(WEFT_SUM, WEFT_INCLUSIVE, in, again);
        weft_buffer_release(ballast);
        CHECK(memcmp(out.host, again.host, (length + 1) * element_size(dtype)) == 0);
        free(in.host);
        free(out.host);
        free(again.host);
    }
}

/* A sum of negative zeros, and the least or greatest of them, has the sign that the device gives a short
 * row's. */
static void negative_zeros_are_carried_as_a_short_row_has_them(void) {
    for (size_t round = 0;
         round < (host_chunks_are_small() || suite_is_big() ? 6 * suite_real_type_count() : 1); round++) {
        weft_dtype dtype = suite_real_type(round / 6);
        weft_op op = (weft_op)(round % 3);
        weft_scan_kind kind = (weft_scan_kind)(round % 2);
        size_t length = 2 * chunk_of(dtype) + 1, brief = 100;
        weft_view in = make_row(dtype, length), out = make_row(dtype, length + 1),
                  want = make_row(dtype, brief + 1);
        for (size_t i = 0; i < length; i++)
            element_store(dtype, in.host, i, element_from_real(dtype, -0.0));
        scan_and_reduce(op, kind, in, out);
        scan_and_reduce(op, kind, weft_slice(in, 0, 0, brief), want);
        check_context("%s, operator %d, kind %d", weft_dtype_name(dtype), op, kind);
        for (size_t i = 0; i <= length; i++) {
            size_t like = i == length ? brief : i < brief ? i : brief - 1;
            CHECK_THAT(element_load(dtype, out.host, i) == element_load(dtype, want.host, like),
                       "result %zu differs from a short row's", i);
        }
        free(in.host);
        free(out.host);
        free(want.host);
    }
}

const check_case host_float_cases[] = {
    CASE(sums_err_by_log_n_and_repeat_their_bits),
    CASE(negative_zeros_are_carried_as_a_short_row_has_them),
    {0},
};

#include "verify.h"

#include <stdio.h>
#include <stdlib.h>

static const char *const op_names[] = {[WEFT_SUM] = "sum", [WEFT_MIN] = "min", [WEFT_MAX] = "max"};

void verify_copy(weft_view from, weft_view to) {
    scene_upload("copy", (weft_view[]){from, to}, 2);
    const void *source = scene_before(&from);
    void *result = scene_after(&to);
    for (size_t i = 0, count = layout_count(&to); i < count; i++)
        element_store(to.dtype, result, layout_at(&to, i),
                      element_load(to.dtype, source, layout_at(&from, i)));
    CHECK_OK(weft_copy(suite.queue, from, to));
    scene_verify(SAME_BITS);
}

void verify_fill(weft_view value, weft_view to) {
    scene_upload("fill", (weft_view[]){value, to}, 2);
    uint64_t bits = element_load(to.dtype, scene_before(&value), value.offset);
    void *result = scene_after(&to);
    for (size_t i = 0, count = layout_count(&to); i < count; i++)
        element_store(to.dtype, result, layout_at(&to, i), bits);
    CHECK_OK(weft_fill(suite.queue, value, to));
    scene_verify(SAME_BITS);
}

void verify_convert(weft_view from, weft_view to) {
    scene_upload("convert", (weft_view[]){from, to}, 2);
    const void *source = scene_before(&from);
    void *result = scene_after(&to);
    bool copies = from.dtype == to.dtype;
    for (size_t i = 0, count = layout_count(&to); i < count; i++) {
        uint64_t bits = element_load(from.dtype, source, layout_at(&from, i));
        element_store(to.dtype, result, layout_at(&to, i),
                      copies ? bits : element_convert(from.dtype, to.dtype, bits));
    }
    CHECK_OK(weft_convert(suite.queue, from, to));
    scene_verify(copies ? SAME_BITS : SAME_BITS_OR_NAN);
}

void verify_add(weft_view a, weft_view b, weft_view out) {
    scene_upload("add", (weft_view[]){a, b, out}, 3);
    const void *left = scene_before(&a), *right = scene_before(&b);
    void *result = scene_after(&out);
    for (size_t i = 0, count = layout_count(&out); i < count; i++) {
        uint64_t x = element_load(a.dtype, left, layout_at(&a, i));
        uint64_t y = element_load(b.dtype, right, layout_at(&b, i));
        element_store(out.dtype, result, layout_at(&out, i), element_combine(out.dtype, WEFT_SUM, x, y));
    }
    CHECK_OK(weft_add(suite.queue, a, b, out));
    scene_verify(SAME_BITS_OR_NAN);
}

void verify_scan(weft_op op, weft_scan_kind kind, weft_view in, weft_view out) {
    char call[40];
    snprintf(call, sizeof call, "%s %s scan", kind == WEFT_INCLUSIVE ? "inclusive" : "exclusive",
             op_names[op]);
    scene_upload(call, (weft_view[]){in, out}, 2);
    const void *source = scene_before(&in);
    void *result = scene_after(&out);
    int last = in.rank - 1;
    for (size_t first = 0, count = layout_count(&in); first < count; first += in.shape[last]) {
        size_t from = layout_at(&in, first), to = layout_at(&out, first);
        uint64_t total = element_identity(in.dtype, op);
        for (size_t i = 0; i < in.shape[last]; i++, from += in.strides[last], to += out.strides[last]) {
            uint64_t next = element_combine(in.dtype, op, total, element_load(in.dtype, source, from));
            element_store(in.dtype, result, to, kind == WEFT_INCLUSIVE ? next : total);
            total = next;
        }
    }
    CHECK_OK(weft_scan(suite.queue, op, kind, in, out));
    scene_verify(SAME_VALUE);
}

void verify_reduce(weft_op op, weft_view in, weft_view out) {
    char call[40];
    snprintf(call, sizeof call, "%s reduce", op_names[op]);
    scene_upload(call, (weft_view[]){in, out}, 2);
    const void *source = scene_before(&in);
    void *result = scene_after(&out);
    int last = in.rank - 1;
    for (size_t row = 0, rows = layout_count(&out); row < rows; row++) {
        size_t from = layout_at(&in, row * in.shape[last]);
        uint64_t total = element_identity(in.dtype, op);
        for (size_t i = 0; i < in.shape[last]; i++, from += in.strides[last])
            total = element_combine(in.dtype, op, total, element_load(in.dtype, source, from));
        element_store(in.dtype, result, layout_at(&out, row), total);
    }
    CHECK_OK(weft_reduce(suite.queue, op, in, out));
    scene_verify(SAME_VALUE);
}

/* Gives all three their two matrix axes and c's batch axes, as NumPy's matmul does. */
static void complete_axes(weft_view *a, weft_view *b, weft_view *c) {
    if (b->rank == 1) {
        *b = layout_insert_axis(*b, 1, 1, 0);
        *c = layout_insert_axis(*c, c->rank, 1, 0);
    }
    if (a->rank == 1) {
        *a = layout_insert_axis(*a, 0, 1, 0);
        *c = layout_insert_axis(*c, c->rank - 1, 1, 0);
    }
    weft_view *inputs[] = {a, b};
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        while (inputs[i]->rank < c->rank)
            *inputs[i] = layout_insert_axis(*inputs[i], 0, 1, 0);
        for (int axis = 0; axis < c->rank - 2; axis++) {
            if (inputs[i]->shape[axis] == 1)
                inputs[i]->strides[axis] = 0;
            inputs[i]->shape[axis] = c->shape[axis];
        }
    }
}

static void gather(const weft_view *view, size_t first, size_t count, double *values) {
    const void *source = scene_before(view);
    for (size_t i = 0; i < count; i++)
        values[i] =
            element_to_real(view->dtype, element_load(view->dtype, source, layout_at(view, first + i)));
}

static void multiply_row(size_t k, size_t n, const double *restrict row, const double *restrict matrix,
                         double *restrict sums) {
    memset(sums, 0, n * sizeof *sums);
    for (size_t p = 0; p < k; p++)
        for (size_t j = 0; j < n; j++)
            sums[j] += row[p] * matrix[p * n + j];
}

static void expect_gemm(double alpha, weft_view a, weft_view b, double beta, weft_view c) {
    complete_axes(&a, &b, &c);
    size_t m = c.shape[c.rank - 2], n = c.shape[c.rank - 1], k = a.shape[a.rank - 1];
    double *row = check_calloc(k, sizeof *row), *matrix = check_calloc(k * n, sizeof *matrix);
    double *sums = check_calloc(n, sizeof *sums);
    const void *old = scene_before(&c);
    void *result = scene_after(&c);
    for (size_t i = 0; i * n < layout_count(&c); i++) {
        if (i % m == 0)
            gather(&b, i / m * k * n, k * n, matrix);
        gather(&a, i * k, k, row);
        multiply_row(k, n, row, matrix, sums);
        for (size_t j = 0, at = layout_at(&c, i * n); j < n; j++, at += c.strides[c.rank - 1]) {
            double value = alpha == 0 || k == 0 ? 0 : alpha * sums[j];
            if (beta != 0)
                value += beta * element_to_real(c.dtype, element_load(c.dtype, old, at));
            element_store(c.dtype, result, at, element_from_real(c.dtype, value));
        }
    }
    free(row);
    free(matrix);
    free(sums);
}

/* Volatile, because a compiler that drops this rounding in the library must not drop it here too. */
static double round_factor(weft_dtype inputs, double value) {
    weft_dtype dtype = inputs == WEFT_F64 ? WEFT_F64 : WEFT_F32;
    volatile uint64_t bits = element_from_real(dtype, value);
    return element_to_real(dtype, bits);
}

void verify_gemm(double alpha, weft_view a, weft_view b, double beta, weft_view c, weft_precision precision) {
    char call[100];
    snprintf(call, sizeof call, "gemm (alpha %g, beta %g, precision %d)", alpha, beta, (int)precision);
    scene_upload(call, (weft_view[]){a, b, c}, 3);
    expect_gemm(round_factor(a.dtype, alpha), a, b, round_factor(a.dtype, beta), c);
    if (alpha == 1 && beta == 0 && precision == WEFT_PRECISION_DEFAULT)
        CHECK_OK(weft_matmul(suite.queue, a, b, c));
    else
        CHECK_OK(weft_gemm(suite.queue, alpha, a, b, beta, c, precision));
    scene_verify(SAME_VALUE);
}

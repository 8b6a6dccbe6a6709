#include "tiled.h"

#include <stdlib.h>

#define GUARD 64

static tiled current;
static weft_view a, b, c; /* each with one batch axis, in the order of its memory */
static void *result;

tiled *tiled_begin(product_form form, size_t a_period, size_t b_period) {
    tiled_clear();
    form.batch += !form.batch;
    current = (tiled){.form = form,
                      .a = {.period = a_period, .lines = check_calloc(a_period * form.k, sizeof(float))},
                      .b = {.period = b_period, .lines = check_calloc(b_period * form.k, sizeof(float))},
                      .alpha = 1,
                      .sums = check_calloc(a_period * b_period, sizeof(double))};
    return &current;
}

void tiled_draw(tiled_input *input, ptrdiff_t low, ptrdiff_t high, int exponent) {
    float unit = ldexpf(1, exponent);
    for (size_t i = 0; i < input->period * current.form.k; i++)
        input->lines[i] = (float)random_between(low, high) * unit;
}

void tiled_sum(void) {
    size_t k = current.form.k, cols = current.b.period;
    for (size_t i = 0; i < current.a.period * cols; i++) {
        const float *row = current.a.lines + i / cols * k, *col = current.b.lines + i % cols * k;
        double sum = 0;
        for (size_t p = 0; p < k; p++)
            sum += (double)row[p] * col[p];
        current.sums[i] = sum;
    }
}

static weft_view whole(const weft_view *view) {
    return weft_vector(view->buffer, view->dtype, weft_buffer_size(view->buffer) / element_size(view->dtype));
}

static void create(weft_view *view, weft_view layout) {
    uint64_t poison = scene_poison(layout.dtype);
    *view = layout;
    CHECK_OK(weft_buffer_create(suite.device, (layout_end(view) + GUARD) * element_size(view->dtype),
                                &view->buffer));
    CHECK_OK(weft_fill(suite.queue, weft_host_scalar(&poison, view->dtype), whole(view)));
}

/* The lines on the device, going round again until there are `count`. */
static weft_view upload_lines(weft_dtype dtype, const tiled_input *input, size_t length, size_t count) {
    size_t size = element_size(dtype), bytes = input->period * length * size;
    char *host = check_calloc(count * length, size);
    if (dtype == WEFT_F32) /* which keeps a signalling NaN */
        memcpy(host, input->lines, bytes);
    for (size_t i = 0; dtype != WEFT_F32 && i < input->period * length; i++)
        element_store(dtype, host, i, element_from_real(dtype, input->lines[i]));
    memcpy(host + bytes, host, count * length * size - bytes);
    weft_view lines = layout_matrix(dtype, count, length, false, 0, 0);
    CHECK_OK(weft_buffer_create(suite.device, count * length * size, &lines.buffer));
    CHECK_OK(weft_copy(suite.queue, weft_host_matrix(host, dtype, count, length), lines));
    free(host);
    return lines;
}

static void repeat_lines(const tiled_input *input, weft_view to) {
    size_t period = input->period, rows = to.shape[1], rest = rows % period;
    size_t turns = to.shape[0] < period ? to.shape[0] : period;
    weft_view lines = upload_lines(to.dtype, input, to.shape[2], period + turns - 1);
    for (size_t turn = 0; turn < turns; turn++) {
        weft_view alike = weft_slice(to, 0, turn, (to.shape[0] - turn + period - 1) / period);
        alike.strides[0] *= (ptrdiff_t)period;
        weft_view tail = weft_slice(alike, 1, rows - rest, rest);
        weft_view body = layout_insert_axis(alike, 1, rows / period, to.strides[1] * (ptrdiff_t)period);
        body.shape[2] = period;
        CHECK_OK(
            weft_copy(suite.queue, weft_broadcast(weft_slice(lines, 0, turn, period), 4, body.shape), body));
        CHECK_OK(
            weft_copy(suite.queue, weft_broadcast(weft_slice(lines, 0, turn, rest), 3, tail.shape), tail));
    }
    weft_buffer_release(lines.buffer);
}

/* What c holds beforehand, unless beta is 0. Like a, it goes round by rows and batches. */
enum { OLD_PERIOD = 5 };

static float old_value(size_t line, size_t col) {
    return (float)((line * 3 + col) % 7) - 3;
}

void tiled_upload(void) {
    create(&a, product_layout(&current.form, TRANSPOSE_A));
    create(&b, product_layout(&current.form, TRANSPOSE_B));
    weft_view layout = product_layout(&current.form, TRANSPOSE_C);
    for (int axis = 0; current.spaced && axis < layout.rank; axis++)
        layout.strides[axis] *= 2;
    create(&c, layout);
    check_context("gemm (alpha %g, beta %g, precision %d, batch orders %d and %d) of\n    %s\n    %s\n    %s",
                  current.alpha, current.beta, (int)current.form.precision, (int)current.a.order,
                  (int)current.b.order, layout_describe(&a).text, layout_describe(&b).text,
                  layout_describe(&c).text);
    repeat_lines(&current.a, a);
    repeat_lines(&current.b, weft_transpose(b));
    if (current.beta == 0)
        return;
    size_t n = current.form.n;
    tiled_input old = {.period = OLD_PERIOD, .lines = check_calloc(OLD_PERIOD * n, sizeof(float))};
    for (size_t i = 0; i < OLD_PERIOD * n; i++)
        old.lines[i] = old_value(i / n, i % n);
    repeat_lines(&old, c);
    free(old.lines);
}

static weft_view in_order(weft_view view, batch_order order) {
    if (order == BATCH_SHARED)
        view.strides[0] = 0;
    if (order == BATCH_BACKWARD)
        view = layout_reverse(view, 0);
    if (current.a.order != BATCH_SHUFFLED && current.b.order != BATCH_SHUFFLED)
        return view;
    CHECK_EQUAL(view.shape[0], 8);
    ptrdiff_t stride = view.strides[0];
    view.shape[0] = 2;
    view = layout_insert_axis(view, order == BATCH_SHUFFLED ? 1 : 0, 2, 2 * stride);
    return layout_insert_axis(view, order == BATCH_SHUFFLED ? 2 : 0, 2, 4 * stride);
}

static size_t matrix_of(const tiled_input *input, size_t batch) {
    switch (input->order) {
    case BATCH_SHARED: return 0;
    case BATCH_BACKWARD: return current.form.batch - 1 - batch;
    case BATCH_SHUFFLED: return batch >> 2 | (batch & 2) | (batch & 1) << 2;
    default: return batch;
    }
}

void tiled_multiply(void) {
    CHECK_OK(weft_gemm(suite.queue, current.alpha, in_order(a, current.a.order), in_order(b, current.b.order),
                       current.beta, in_order(c, BATCH_FORWARD), current.form.precision));
}

weft_view tiled_download(void) {
    if (!result)
        result = check_calloc(weft_buffer_size(c.buffer), 1);
    weft_view host = {.host = result};
    CHECK_OK(weft_copy(suite.queue, whole(&c), scene_share(host, whole(&c))));
    return scene_share(host, c);
}

/* Checks a row, and turns it back into poison. `want` has room for one period of it. */
static void verify_row(size_t batch, size_t row, uint64_t *want) {
    size_t cols = current.b.period, period = current.beta == 0 ? cols : cols * 7, n = current.form.n;
    const double *sums = current.sums + (row + matrix_of(&current.a, batch)) % current.a.period * cols;
    for (size_t j = 0, first = matrix_of(&current.b, batch); j < period && j < n; j++)
        want[j] = element_from_real(c.dtype, current.alpha * sums[(first + j) % cols] +
                                                 current.beta * old_value((row + batch) % OLD_PERIOD, j));
    weft_dtype dtype = c.dtype;
    uint64_t poison = scene_poison(dtype);
    size_t at = layout_at(&c, (batch * current.form.m + row) * n), step = (size_t)c.strides[2];
    for (size_t j = 0, phase = 0; j < n; j++, at += step, phase = phase + 1 < period ? phase + 1 : 0) {
        uint64_t got = element_load(dtype, result, at);
        element_store(dtype, result, at, poison);
        if (got == want[phase])
            continue;
        double x = element_to_real(dtype, got), y = element_to_real(dtype, want[phase]);
        CHECK_THAT(x == y || (isnan(x) && isnan(y) && got != poison),
                   "c[%zu][%zu][%zu] is %.17g%s, not %.17g", batch, row, j, x,
                   got == poison ? " (poison)" : "", y);
    }
}

void tiled_verify(void) {
    tiled_download();
    uint64_t *want = check_calloc(current.form.n, sizeof *want), poison = scene_poison(c.dtype);
    for (size_t row = 0; row < current.form.batch * current.form.m; row++)
        verify_row(row / current.form.m, row % current.form.m, want);
    free(want);
    size_t size = element_size(c.dtype), bytes = weft_buffer_size(c.buffer);
    CHECK_THAT(element_load(c.dtype, result, 0) == poison &&
                   memcmp(result, (char *)result + size, bytes - size) == 0,
               "a gap in c, or the space around it, was written");
}

void tiled_check(void) {
    tiled_upload();
    tiled_multiply();
    tiled_verify();
    tiled_clear();
}

void tiled_clear(void) {
    weft_buffer_release(a.buffer);
    weft_buffer_release(b.buffer);
    weft_buffer_release(c.buffer);
    free(current.a.lines);
    free(current.b.lines);
    free(current.sums);
    free(result);
    a = b = c = (weft_view){0};
    current = (tiled){0};
    result = NULL;
}

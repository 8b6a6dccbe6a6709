/* The plainest loops that keep the built-ins' promises. */
#include "driver.h"
#include "element.h"
#include "layout.h"

#include <stdlib.h>

size_t work_count(const weft_view *view) {
    size_t count = 1;
    for (int axis = 0; axis < view->rank; axis++)
        count *= view->shape[axis];
    return count;
}

static uint64_t load(const weft_view *view, size_t index) {
    return element_load(view->dtype, view->host, layout_at(view, index));
}

static void store(const weft_view *view, size_t index, uint64_t bits) {
    element_store(view->dtype, view->host, layout_at(view, index), bits);
}

static void copy(const weft_view *from, const weft_view *to) {
    int last = to->rank - 1;
    size_t count = work_count(to), size = element_size(to->dtype);
    if (from->strides[last] != 1 || to->strides[last] != 1) {
        for (size_t i = 0; i < count; i++)
            store(to, i, load(from, i));
        return;
    }
    for (size_t i = 0; i < count; i += to->shape[last])
        memcpy((char *)to->host + layout_at(to, i) * size, (char *)from->host + layout_at(from, i) * size,
               to->shape[last] * size);
}

static void convert(const weft_view *from, const weft_view *to) {
    for (size_t i = 0, count = work_count(to); i < count; i++)
        store(to, i, element_convert(from->dtype, to->dtype, load(from, i)));
}

/* A float sum carries its rounding errors along. */
typedef struct total {
    uint64_t bits;
    double sum, error;
} total;

static void include(total *self, weft_dtype dtype, weft_op op, uint64_t bits) {
    if (op != WEFT_SUM || !element_is_real(dtype)) {
        self->bits = element_combine(dtype, op, self->bits, bits);
        return;
    }
    double value = element_to_real(dtype, bits), sum = self->sum + value;
    self->error += fabs(self->sum) >= fabs(value) ? self->sum - sum + value : value - sum + self->sum;
    self->sum = sum;
    self->bits = element_from_real(dtype, isfinite(sum) ? sum + self->error : sum);
}

static void scan_or_reduce(const work *self) {
    const weft_view *in = &self->in[0], *out = &self->out;
    int last = in->rank - 1;
    size_t length = in->shape[last];
    for (size_t row = 0, rows = work_count(in) / length; row < rows; row++) {
        total running = {.bits = element_identity(in->dtype, self->op)};
        size_t from = layout_at(in, row * length), to = layout_at(out, row * length);
        for (size_t i = 0; i < length; i++, from += in->strides[last], to += out->strides[last]) {
            uint64_t earlier = running.bits;
            include(&running, in->dtype, self->op, element_load(in->dtype, in->host, from));
            if (self->kind == WORK_SCAN)
                element_store(out->dtype, out->host, to,
                              self->scan_kind == WEFT_INCLUSIVE ? running.bits : earlier);
        }
        if (self->kind == WORK_REDUCE)
            store(out, row, running.bits);
    }
}

/* On the plugin's own memory, so ASan would only keep it from being vectorised. Narrow is for f32's range. */
__attribute__((no_sanitize("address"))) static void
add_terms(double *restrict sums, double factor, const double *restrict row, size_t n, bool is_narrow) {
    for (size_t j = 0; j < n; j++)
        sums[j] += is_narrow ? (float)(factor * row[j]) : factor * row[j];
}

static void matmul(const work *self) {
    const weft_view *a = &self->in[0], *b = &self->in[1], *c = &self->out;
    size_t m = c->shape[c->rank - 2], n = c->shape[c->rank - 1], k = a->shape[a->rank - 1];
    double *sums = driver_memory((n + k * n) * sizeof *sums);
    double *matrix = sums + n;
    for (size_t row = 0; row * n < work_count(c); row++) {
        for (size_t i = 0; row % m == 0 && i < k * n; i++)
            matrix[i] = element_to_real(b->dtype, load(b, row / m * k * n + i));
        memset(sums, 0, n * sizeof *sums);
        for (size_t p = 0; p < k; p++) {
            double factor = element_to_real(a->dtype, load(a, row * k + p));
            add_terms(sums, factor, matrix + p * n, n, a->dtype == WEFT_F32);
        }
        for (size_t j = 0, at = layout_at(c, row * n); j < n; j++, at += c->strides[c->rank - 1]) {
            double value = self->alpha * sums[j];
            if (self->beta != 0)
                value += self->beta * element_to_real(c->dtype, element_load(c->dtype, c->host, at));
            element_store(c->dtype, c->host, at, element_from_real(c->dtype, value));
        }
    }
    free(sums);
}

static void add(const weft_view *a, const weft_view *b, const weft_view *out) {
    for (size_t i = 0, count = work_count(out); i < count; i++)
        store(out, i, element_combine(out->dtype, WEFT_SUM, load(a, i), load(b, i)));
}

void work_run(const work *self) {
    for (size_t i = 0; i < 2 && self->scratch[i]; i++)
        memset(self->scratch[i]->data, 0xEE, self->scratch[i]->bytes);
    switch (self->kind) {
    case WORK_COPY: copy(&self->in[0], &self->out); break;
    case WORK_CONVERT: convert(&self->in[0], &self->out); break;
    case WORK_ADD: add(&self->in[0], &self->in[1], &self->out); break;
    case WORK_MATMUL: matmul(self); break;
    default: scan_or_reduce(self);
    }
}

weft_offer work_offer(uint32_t ordinal, const char *name) {
    uint64_t numbers = WEFT_DTYPE_BIT(WEFT_I32) | WEFT_DTYPE_BIT(WEFT_U32) | WEFT_DTYPE_BIT(WEFT_I64) |
                       WEFT_DTYPE_BIT(WEFT_U64) | WEFT_DTYPE_BIT(WEFT_F32);
    return (weft_offer){.size = sizeof(weft_offer),
                        .ordinal = ordinal,
                        .name = name,
                        .compute_units = 1,
                        .memory_bytes = 1 << 30,
                        .max_buffer_bytes = 1 << 28,
                        .add_dtypes = numbers,
                        .scan_dtypes = numbers,
                        .reduce_dtypes = numbers,
                        .matmul_dtypes = WEFT_DTYPE_BIT(WEFT_F32),
                        .convert_dtypes =
                            WEFT_DTYPE_BIT(WEFT_F16) | WEFT_DTYPE_BIT(WEFT_BF16) | WEFT_DTYPE_BIT(WEFT_F32)};
}

void work_offer_f64(weft_offer *offer) {
    offer->features |= WEFT_FEATURE_F64;
    offer->add_dtypes |= WEFT_DTYPE_BIT(WEFT_F64);
    offer->scan_dtypes |= WEFT_DTYPE_BIT(WEFT_F64);
    offer->reduce_dtypes |= WEFT_DTYPE_BIT(WEFT_F64);
    offer->matmul_dtypes |= WEFT_DTYPE_BIT(WEFT_F64);
    offer->convert_dtypes |= WEFT_DTYPE_BIT(WEFT_F64);
}

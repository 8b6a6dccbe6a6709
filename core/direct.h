/* The usual call, whose arguments are all in order and need no copy, taken in one short pass. It refuses
 * nothing: whatever it does not recognise goes to the general checks, which lead to the same task wherever
 * this gives one.
 *
 * Between a real driver's launches this code takes several times as long as in a loop by itself, probably for
 * want of warm caches, so it is kept short. */
#ifndef CORE_DIRECT_H
#define CORE_DIRECT_H

#include "buffer.h"
#include "dtype.h"
#include "kernel.h"

/* Keeps a call's general way out of the short one's code. */
#define DIRECT_OTHERWISE __attribute__((noinline))

/* Takes one argument for each parameter. False leaves the call to binding.h. */
bool direct_bind(const weft_kernel *kernel, const arg *args, weft_argument *out);

/* The elements of a dense view, of one of `dtypes`, that lies inside a buffer in the device's memory. 0 for
 * any other view. */
static inline size_t direct_count(const weft_device *device, uint64_t dtypes, const weft_view *view) {
    const weft_buffer *buffer = view->buffer;
    if (!buffer || buffer->device != device || buffer->kind != POOL_DEVICE ||
        !dtype_is_in(view->dtype, dtypes) || (uint32_t)view->rank > WEFT_MAX_RANK)
        return 0;
    size_t count = 1, end = 0;
#pragma GCC unroll 1
    for (int axis = view->rank - 1; axis >= 0; axis--)
        if ((size_t)view->strides[axis] != count || __builtin_mul_overflow(count, view->shape[axis], &count))
            return 0;
    if (__builtin_add_overflow(view->offset, count, &end) ||
        __builtin_mul_overflow(end, dtype_size(view->dtype), &end) || end > buffer->bytes)
        return 0;
    return count;
}

/* The rest are for built-ins, and take views that direct_count has counted. */

/* Whether the two have one type and, on the first `rank` axes, one shape. */
static inline bool direct_matches(const weft_view *a, const weft_view *b, int rank) {
#pragma GCC unroll 1
    for (int axis = 0; axis < rank; axis++)
        if (a->shape[axis] != b->shape[axis])
            return false;
    return a->dtype == b->dtype;
}

static inline bool direct_is_apart(const weft_view *a, size_t a_count, const weft_view *b, size_t b_count) {
    return a->buffer != b->buffer || a->offset + a_count <= b->offset || b->offset + b_count <= a->offset;
}

/* Whether any `view` is like one that has `count` elements, and is either that very one or apart from it. */
static inline bool direct_is_twin(const weft_device *device, const weft_view *view, const weft_view *counted,
                                  size_t count) {
    return direct_count(device, DTYPES_ARITHMETIC, view) && view->rank == counted->rank &&
           direct_matches(view, counted, counted->rank) &&
           (direct_is_apart(view, count, counted, count) || view->offset == counted->offset);
}

/* These two write each field by itself: given an initialiser, gcc uses "rep stos", which is slow to start. */

static inline void direct_axes(size_t count, weft_axes *out) {
    out->rank = 1;
    out->count = count;
    for (int axis = 0; axis < WEFT_MAX_RANK; axis++)
        out->shape[axis] = axis == 0 ? count : 0;
}

static inline void direct_operand(const weft_view *view, size_t stride, weft_operand *out) {
    const weft_buffer *buffer = view->buffer;
    out->memory = buffer->memory + (buffer->host ? view->offset * dtype_size(view->dtype) : 0);
    out->offset = buffer->host ? 0 : view->offset;
    for (int axis = 0; axis < WEFT_MAX_RANK; axis++)
        out->strides[axis] = axis == 0 ? (ptrdiff_t)stride : 0;
    out->row_stride = out->col_stride = 1;
}

#endif

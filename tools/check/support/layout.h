/* A layout is a view that names no memory yet. Nothing here calls the library's view functions. */
#ifndef WEFT_CHECK_LAYOUT_H
#define WEFT_CHECK_LAYOUT_H

#include <weft/weft.h>

weft_view layout_dense(weft_dtype dtype, int rank, const size_t *shape);
weft_view layout_vector(weft_dtype dtype, size_t count, size_t offset);

/* Row-major, or column-major if `transposed`, with `padding` unused elements after each row or column. */
weft_view layout_matrix(weft_dtype dtype, size_t rows, size_t cols, bool transposed, size_t padding,
                        size_t offset);

/* A dense layout of that rank, with 1 to `limit` elements. */
weft_view layout_random_shape(weft_dtype dtype, int rank, size_t limit);

/* The same shape with a random offset and strides: permuted, padded, stepped, reversed or interleaved.
 * An input's may also be 0 or make sliding windows. */
weft_view layout_random_output(weft_view shape);
weft_view layout_random_input(weft_view shape);

weft_view layout_reverse(weft_view view, int axis);
weft_view layout_insert_axis(weft_view view, int axis, size_t length, ptrdiff_t stride);

size_t layout_count(const weft_view *view);

/* How many elements the memory must have. */
size_t layout_end(const weft_view *view);

/* Where the index-th element in row-major order lies. */
static inline size_t layout_at(const weft_view *view, size_t index) {
    size_t at = view->offset;
    for (int axis = view->rank - 1; axis > 0 && index; axis--) {
        at += index % view->shape[axis] * (size_t)view->strides[axis];
        index /= view->shape[axis];
    }
    return at + index * (size_t)view->strides[0];
}

typedef struct layout_text {
    char text[400];
} layout_text;

layout_text layout_describe(const weft_view *view);

#endif

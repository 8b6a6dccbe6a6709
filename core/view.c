/* Making views. These functions cannot return a status, so an impossible request is written into the
 * view: its kind as a negative rank, and its values in the shape. */
#include "view.h"

#include <string.h>

#include "error.h"

typedef enum refusal {
    REFUSED_AXIS = -1,
    REFUSED_SLICE = -2,
    REFUSED_INDEX = -3,
    REFUSED_TRANSPOSE = -4,
    REFUSED_NEW_SHAPE = -5,
    REFUSED_RESHAPE_COUNT = -6,
    REFUSED_RESHAPE_STRIDES = -7,
    REFUSED_BROADCAST_RANK = -8,
    REFUSED_BROADCAST_LENGTH = -9,
    REFUSED_OVERFLOW = -10,
    REFUSED_STRIDE_BYTES = -11,
} refusal;

static weft_view refuse(refusal kind, size_t first, size_t second, size_t third) {
    return (weft_view){.rank = kind, .shape = {first, second, third}};
}

static bool has_valid_rank(const weft_view *view) {
    return view->rank >= 0 && view->rank <= WEFT_MAX_RANK;
}

weft_status view_check_rank(const char *name, const weft_view *view) {
    if (has_valid_rank(view))
        return WEFT_OK;
    size_t x = view->shape[0], y = view->shape[1], z = view->shape[2];
    error_set("%s ", name);
    switch (view->dtype == 0 ? view->rank : 0) {
    case REFUSED_AXIS:
        error_append("comes from a slice or index on axis %td of a view of rank %zu; axes count from 0",
                     (ptrdiff_t)x, y);
        break;
    case REFUSED_SLICE:
        error_append("comes from a slice of %zu elements from %zu on an axis of length %zu; keep inside it",
                     y, x, z);
        break;
    case REFUSED_INDEX:
        error_append("comes from index %zu on an axis of length %zu; keep inside it", x, y);
        break;
    case REFUSED_TRANSPOSE:
        error_append("comes from the transpose of a view of rank %zu; that needs two axes", x);
        break;
    case REFUSED_NEW_SHAPE:
        error_append(
            "comes from a host array, reshape or broadcast that asks for rank %td; give a rank from 0 "
            "to %d, and a shape that is not NULL",
            (ptrdiff_t)x, WEFT_MAX_RANK);
        break;
    case REFUSED_RESHAPE_COUNT:
        error_append("comes from a reshape of %zu elements to %zu; the counts must be equal", x, y);
        break;
    case REFUSED_RESHAPE_STRIDES:
        error_append("comes from a reshape that its strides cannot express; copy it to a dense view first");
        break;
    case REFUSED_BROADCAST_RANK:
        error_append("comes from a broadcast of rank %zu to rank %zu; a broadcast drops no axis", x, y);
        break;
    case REFUSED_BROADCAST_LENGTH:
        error_append("comes from a broadcast of length %zu to %zu; only a length of 1 stretches", x, y);
        break;
    case REFUSED_OVERFLOW:
        error_append("comes from a slice, index or reshape that overflows; check the shapes and strides");
        break;
    case REFUSED_STRIDE_BYTES:
        error_append("comes from a host array of %zu-byte elements with a stride of %td bytes on axis %zu; "
                     "copy it to a dense array first",
                     x, (ptrdiff_t)y, z);
        break;
    default: error_append("has rank %d; a view has 0 to %d axes", view->rank, WEFT_MAX_RANK);
    }
    return WEFT_INVALID_ARGUMENT;
}

bool view_has_shape(const weft_view *view, int rank, const size_t *shape) {
    for (int axis = 0; axis < rank && view->rank == rank; axis++)
        if (view->shape[axis] != shape[axis])
            return false;
    return view->rank == rank;
}

weft_view view_part(weft_view view, int axis, size_t start, size_t count) {
    size_t rest = view.shape[axis] - start;
    return weft_slice(view, axis, start, count < rest ? count : rest);
}

weft_view view_squeeze(weft_view view) {
    int kept = 0;
    for (int axis = 0; axis < view.rank; axis++) {
        view.shape[kept] = view.shape[axis];
        view.strides[kept] = view.strides[axis];
        kept += view.shape[axis] != 1;
    }
    view.rank = kept;
    return view;
}

/* A stride wraps only where the count of elements does, which every call refuses, or is 0. */
void view_make_dense(weft_view *view) {
    size_t stride = 1;
    for (int axis = view->rank - 1; axis >= 0; axis--) {
        view->strides[axis] = (ptrdiff_t)stride;
        stride *= view->shape[axis];
    }
}

static weft_view dense(weft_buffer *buffer, const void *host, weft_dtype dtype, int rank, size_t first,
                       size_t second) {
    /* Given an initialiser, gcc clears the whole with "rep stos", which is slow to start. */
    weft_view view;
    view.buffer = buffer;
    view.host = (void *)host;
    view.offset = 0;
    view.dtype = dtype;
    view.rank = rank;
    for (int axis = 0; axis < WEFT_MAX_RANK; axis++) {
        view.shape[axis] = axis == 0 ? first : axis == 1 ? second : 0;
        view.strides[axis] = axis + 2 == rank ? (ptrdiff_t)second : axis + 1 == rank;
    }
    return view;
}

weft_view weft_vector(weft_buffer *buffer, weft_dtype dtype, size_t count) {
    return dense(buffer, NULL, dtype, 1, count, 0);
}

weft_view weft_matrix(weft_buffer *buffer, weft_dtype dtype, size_t rows, size_t cols) {
    return dense(buffer, NULL, dtype, 2, rows, cols);
}

weft_view weft_host_scalar(const void *data, weft_dtype dtype) {
    return dense(NULL, data, dtype, 0, 0, 0);
}

weft_view weft_host_vector(const void *data, weft_dtype dtype, size_t count) {
    return dense(NULL, data, dtype, 1, count, 0);
}

weft_view weft_host_matrix(const void *data, weft_dtype dtype, size_t rows, size_t cols) {
    return dense(NULL, data, dtype, 2, rows, cols);
}

static bool is_empty(const weft_view *view) {
    for (int axis = 0; axis < view->rank; axis++)
        if (view->shape[axis] == 0)
            return true;
    return false;
}

weft_view weft_slice(weft_view view, int axis, size_t start, size_t count) {
    if (!has_valid_rank(&view))
        return view;
    if (axis < 0 || axis >= view.rank)
        return refuse(REFUSED_AXIS, (size_t)axis, (size_t)view.rank, 0);
    if (start > view.shape[axis] || count > view.shape[axis] - start)
        return refuse(REFUSED_SLICE, start, count, view.shape[axis]);
    view.shape[axis] = count;
    if (is_empty(&view))
        return view;
    /* A host view may run backwards from its address, so the offset is signed here. */
    ptrdiff_t skipped = 0, offset = 0;
    if (__builtin_mul_overflow(start, view.strides[axis], &skipped) ||
        __builtin_add_overflow((ptrdiff_t)view.offset, skipped, &offset) ||
        (view.buffer && (ptrdiff_t)view.offset < 0))
        return refuse(REFUSED_OVERFLOW, 0, 0, 0);
    view.offset = (size_t)offset;
    return view;
}

weft_view weft_index(weft_view view, int axis, size_t at) {
    if (has_valid_rank(&view) && axis >= 0 && axis < view.rank && at >= view.shape[axis])
        return refuse(REFUSED_INDEX, at, view.shape[axis], 0);
    view = weft_slice(view, axis, at, 1);
    if (!has_valid_rank(&view))
        return view;
    for (view.rank--; axis < view.rank; axis++) {
        view.shape[axis] = view.shape[axis + 1];
        view.strides[axis] = view.strides[axis + 1];
    }
    view.shape[axis] = 0;
    view.strides[axis] = 0;
    return view;
}

weft_view weft_transpose(weft_view view) {
    if (!has_valid_rank(&view))
        return view;
    if (view.rank < 2)
        return refuse(REFUSED_TRANSPOSE, (size_t)view.rank, 0, 0);
    weft_view swapped = view;
    for (int axis = view.rank - 2, other = axis + 1; axis < view.rank; axis++, other--) {
        swapped.shape[axis] = view.shape[other];
        swapped.strides[axis] = view.strides[other];
    }
    return swapped;
}

/* The same memory under a new shape, with all strides 0. */
static weft_view with_shape(const weft_view *view, int rank, const size_t *shape) {
    if (!has_valid_rank(view))
        return *view;
    if (rank < 0 || rank > WEFT_MAX_RANK || (rank > 0 && !shape))
        return refuse(REFUSED_NEW_SHAPE, (size_t)rank, 0, 0);
    weft_view shaped = {view->buffer, view->host, view->offset, view->dtype, rank, {0}, {0}};
    if (rank > 0)
        memcpy(shaped.shape, shape, (size_t)rank * sizeof *shape);
    return shaped;
}

weft_view weft_host_array(const void *data, weft_dtype dtype, int rank, const size_t *shape,
                          const ptrdiff_t *stride_bytes) {
    weft_view first = weft_host_scalar(data, dtype), view = with_shape(&first, rank, shape);
    view_make_dense(&view);
    ptrdiff_t size = (ptrdiff_t)weft_dtype_size(dtype);
    if (!stride_bytes || size == 0 || is_empty(&view))
        return view;
    for (int axis = 0; axis < view.rank; axis++) {
        if (view.shape[axis] > 1 && stride_bytes[axis] % size != 0)
            return refuse(REFUSED_STRIDE_BYTES, (size_t)size, (size_t)stride_bytes[axis], (size_t)axis);
        view.strides[axis] = stride_bytes[axis] / size;
    }
    return view;
}

static bool count_checked(const weft_view *view, size_t *count) {
    *count = !is_empty(view);
    for (int axis = 0; axis < view->rank; axis++)
        if (__builtin_mul_overflow(*count, view->shape[axis], count))
            return false;
    return true;
}

/* From the innermost axis out, each new axis takes its length from a run of evenly spaced elements. The
 * run grows by the next old axis, which must continue it, until the length divides it. */
static weft_view restride(weft_view old, weft_view shaped) {
    size_t run = 1;
    ptrdiff_t step = 1;
    for (int axis = shaped.rank - 1; axis >= 0; axis--) {
        size_t length = shaped.shape[axis];
        while (run % length != 0) {
            ptrdiff_t stride = old.strides[--old.rank], continued = 0;
            if (run == 1)
                step = stride;
            else if (__builtin_mul_overflow(step, run, &continued) || stride != continued)
                return refuse(REFUSED_RESHAPE_STRIDES, 0, 0, 0);
            run *= old.shape[old.rank];
        }
        shaped.strides[axis] = step;
        run /= length;
        if (__builtin_mul_overflow(step, length, &step))
            return refuse(REFUSED_OVERFLOW, 0, 0, 0);
    }
    return shaped;
}

weft_view weft_reshape(weft_view view, int rank, const size_t *shape) {
    weft_view shaped = with_shape(&view, rank, shape);
    if (!has_valid_rank(&shaped))
        return shaped;
    size_t old_count = 0, new_count = 0;
    if (!count_checked(&view, &old_count) || !count_checked(&shaped, &new_count))
        return refuse(REFUSED_OVERFLOW, 0, 0, 0);
    if (old_count != new_count)
        return refuse(REFUSED_RESHAPE_COUNT, old_count, new_count, 0);
    if (new_count > 0)
        return restride(view_squeeze(view), shaped);
    view_make_dense(&shaped);
    return shaped;
}

weft_view weft_broadcast(weft_view view, int rank, const size_t *shape) {
    weft_view shaped = with_shape(&view, rank, shape);
    if (!has_valid_rank(&shaped))
        return shaped;
    if (rank < view.rank)
        return refuse(REFUSED_BROADCAST_RANK, (size_t)view.rank, (size_t)rank, 0);
    for (int old = 0, axis = rank - view.rank; old < view.rank; old++, axis++) {
        if (view.shape[old] == shaped.shape[axis])
            shaped.strides[axis] = view.strides[old];
        else if (view.shape[old] != 1)
            return refuse(REFUSED_BROADCAST_LENGTH, view.shape[old], shaped.shape[axis], 0);
    }
    return shaped;
}

#include "layout.h"

#include "random.h"

#include <stdio.h>

weft_view layout_dense(weft_dtype dtype, int rank, const size_t *shape) {
    weft_view view = {.dtype = dtype, .rank = rank};
    size_t stride = 1;
    for (int axis = rank - 1; axis >= 0; axis--) {
        view.shape[axis] = shape[axis];
        view.strides[axis] = (ptrdiff_t)stride;
        stride *= shape[axis];
    }
    return view;
}

weft_view layout_vector(weft_dtype dtype, size_t count, size_t offset) {
    return (weft_view){.offset = offset, .dtype = dtype, .rank = 1, .shape = {count}, .strides = {1}};
}

weft_view layout_matrix(weft_dtype dtype, size_t rows, size_t cols, bool transposed, size_t padding,
                        size_t offset) {
    weft_view view = {.offset = offset, .dtype = dtype, .rank = 2, .shape = {rows, cols}, .strides = {1, 1}};
    view.strides[transposed] = (ptrdiff_t)((transposed ? rows : cols) + padding);
    return view;
}

static void shuffle_axes(int rank, int *order) {
    for (int i = 0; i < rank; i++) {
        int other = (int)random_between(0, i);
        order[i] = order[other];
        order[other] = i;
    }
}

weft_view layout_random_shape(weft_dtype dtype, int rank, size_t limit) {
    size_t shape[WEFT_MAX_RANK] = {0};
    int order[WEFT_MAX_RANK] = {0};
    shuffle_axes(rank, order);
    /* Keeping room for the other axes gives ranks that do not collapse to one or two long axes. */
    bool keep_room = !random_one_in(3);
    for (int i = 0; i < rank; i++) {
        size_t room = keep_room ? limit >> (rank - 1 - i) : limit;
        size_t length = room < 2 ? 1 : random_size(room);
        if (keep_room && length == 1 && limit > 1)
            length = 2;
        shape[order[i]] = length;
        limit /= length;
    }
    return layout_dense(dtype, rank, shape);
}

weft_view layout_reverse(weft_view view, int axis) {
    if (view.shape[axis] > 0)
        view.offset += (view.shape[axis] - 1) * (size_t)view.strides[axis];
    view.strides[axis] = -view.strides[axis];
    return view;
}

weft_view layout_insert_axis(weft_view view, int axis, size_t length, ptrdiff_t stride) {
    for (int i = view.rank++; i > axis; i--) {
        view.shape[i] = view.shape[i - 1];
        view.strides[i] = view.strides[i - 1];
    }
    view.shape[axis] = length;
    view.strides[axis] = stride;
    return view;
}

/* Positive strides under which no two elements meet. */
static weft_view spread(weft_view view) {
    int order[WEFT_MAX_RANK] = {0};
    for (int i = 0; i < view.rank; i++)
        order[i] = view.rank - 1 - i;
    if (random_one_in(2))
        shuffle_axes(view.rank, order);

    size_t stride = random_one_in(4) ? (size_t)random_between(2, 3) : 1;
    int next = 0;
    if (view.rank >= 2 && view.shape[order[0]] <= 16 && random_one_in(4)) {
        /* Neither axis nests in the other, yet i (p + 1) + j p, with i < p, names each place once. */
        size_t p = view.shape[order[0]], q = view.shape[order[1]];
        view.strides[order[0]] = (ptrdiff_t)(stride * (p + 1));
        view.strides[order[1]] = (ptrdiff_t)(stride * p);
        stride *= p * (p + q) + 1;
        next = 2;
    }
    for (; next < view.rank; next++) {
        view.strides[order[next]] = (ptrdiff_t)stride;
        stride = stride * view.shape[order[next]] + (random_one_in(3) ? random_size(5) : 0);
    }
    return view;
}

static weft_view scatter(weft_view view) {
    view.offset = random_one_in(2) ? random_below(4) : random_below(70);
    for (int axis = 0; axis < view.rank; axis++) {
        if (view.shape[axis] == 1 && random_one_in(2))
            view.strides[axis] = random_between(-1000, 1000);
        else if (random_one_in(5))
            view = layout_reverse(view, axis);
    }
    return view;
}

weft_view layout_random_output(weft_view shape) {
    weft_view view = layout_dense(shape.dtype, shape.rank, shape.shape);
    if (!random_one_in(5))
        return scatter(spread(view));
    view.offset = random_below(5);
    return view;
}

weft_view layout_random_input(weft_view shape) {
    if (!random_one_in(3))
        return layout_random_output(shape);
    weft_view view = spread(layout_dense(shape.dtype, shape.rank, shape.shape));
    for (int axis = 0; axis < view.rank; axis++)
        if (random_one_in(2))
            view.strides[axis] = random_one_in(2) ? 0 : random_between(1, 2);
    return scatter(view);
}

size_t layout_count(const weft_view *view) {
    size_t count = 1;
    for (int axis = 0; axis < view->rank; axis++)
        count *= view->shape[axis];
    return count;
}

size_t layout_end(const weft_view *view) {
    if (layout_count(view) == 0)
        return view->offset;
    size_t end = view->offset + 1;
    for (int axis = 0; axis < view->rank; axis++)
        if (view->strides[axis] > 0)
            end += (view->shape[axis] - 1) * (size_t)view->strides[axis];
    return end;
}

layout_text layout_describe(const weft_view *view) {
    layout_text result;
    char *at = result.text, *end = at + sizeof result.text;
    at += snprintf(at, end - at, "%s at %zu, length:stride (", weft_dtype_name(view->dtype), view->offset);
    for (int axis = 0; axis < view->rank; axis++)
        at += snprintf(at, end - at, "%s%zu:%td", axis ? " " : "", view->shape[axis], view->strides[axis]);
    snprintf(at, end - at, ")");
    return result;
}

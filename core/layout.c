#include "layout.h"

#include <stdlib.h>

uintptr_t layout_first(const weft_view *view) {
    const weft_buffer *buffer = view->buffer;
    uintptr_t base = !buffer        ? (uintptr_t)view->host
                     : buffer->host ? (uintptr_t)buffer->host
                                    : buffer->origin;
    return base + view->offset * weft_dtype_size(view->dtype);
}

/* The elements from the first to the lowest (direction -1) or highest (1), as a positive number. */
static size_t reach(const weft_view *view, int direction) {
    size_t total = 0;
    for (int axis = 0; axis < view->rank; axis++) {
        ptrdiff_t along = (ptrdiff_t)(view->shape[axis] - 1) * view->strides[axis] * direction;
        total += along > 0 ? (size_t)along : 0;
    }
    return total;
}

uintptr_t layout_lowest(const weft_view *view) {
    return layout_first(view) - reach(view, -1) * weft_dtype_size(view->dtype);
}

uintptr_t layout_highest(const weft_view *view) {
    return layout_first(view) + reach(view, 1) * weft_dtype_size(view->dtype);
}

bool layout_is_dense(const weft_view *view) {
    size_t stride = 1;
    for (int axis = view->rank - 1; axis >= 0; axis--) {
        if (view->shape[axis] > 1 && view->strides[axis] != (ptrdiff_t)stride)
            return false;
        stride *= view->shape[axis];
    }
    return true;
}

bool layout_same_strides(const weft_view *a, const weft_view *b) {
    for (int axis = 0; axis < a->rank; axis++)
        if (a->shape[axis] > 1 && a->strides[axis] != b->strides[axis])
            return false;
    return true;
}

/* Lists those of the first `rank` axes that are longer than 1, largest stride first. Returns how many. */
static int sort_axes(const weft_view *view, int rank, int *order) {
    int count = 0;
    for (int axis = 0; axis < rank; axis++) {
        if (view->shape[axis] == 1)
            continue;
        int at = count++;
        for (; at > 0 && llabs(view->strides[order[at - 1]]) < llabs(view->strides[axis]); at--)
            order[at] = order[at - 1];
        order[at] = axis;
    }
    return count;
}

size_t layout_compact(weft_view *view) {
    int order[WEFT_MAX_RANK];
    ptrdiff_t count = 1;
    for (int i = sort_axes(view, view->rank, order) - 1; i >= 0; i--) {
        ptrdiff_t *stride = &view->strides[order[i]];
        if (*stride != 0) {
            *stride = *stride < 0 ? -count : count;
            count *= (ptrdiff_t)view->shape[order[i]];
        }
    }
    view->buffer = NULL;
    view->host = NULL;
    view->offset = reach(view, -1);
    return (size_t)count * weft_dtype_size(view->dtype);
}

static ptrdiff_t inner_stride(const weft_view *view, int rank, int axis) {
    return axis >= rank && view->shape[axis] > 1 ? view->strides[axis] : 1;
}

static void start_operand(const weft_view *view, int rank, weft_operand *operand) {
    bool on_host = layout_is_on_host(view);
    *operand = (weft_operand){
        .memory = on_host ? layout_lowest(view) : view->buffer->memory,
        .offset = on_host ? reach(view, -1) : view->offset,
        .strides = {1},
        .row_stride = inner_stride(view, rank, view->rank - 2),
        .col_stride = inner_stride(view, rank, view->rank - 1),
    };
}

void layout_describe(int rank, size_t count, const weft_view *const *views, weft_axes *axes,
                     weft_operand *const *operands) {
    const weft_view *leader = views[count - 1];
    for (size_t v = 0; v < count; v++)
        start_operand(views[v], rank, operands[v]);
    *axes = (weft_axes){.count = 1, .shape = {1}};

    int order[WEFT_MAX_RANK];
    for (int i = 0, sorted = sort_axes(leader, rank, order); i < sorted; i++) {
        int axis = order[i];
        size_t length = leader->shape[axis];
        ptrdiff_t direction = leader->strides[axis] < 0 ? -1 : 1;
        bool moves = false, continues = axes->rank > 0;
        for (size_t v = 0; v < count; v++) {
            ptrdiff_t stride = views[v]->strides[axis] * direction;
            moves |= stride != 0;
            continues = continues && operands[v]->strides[axes->rank - 1] == stride * (ptrdiff_t)length;
        }
        if (!moves)
            continue; /* a broadcast input being staged: its repeats need no copying */
        if (!continues)
            axes->shape[axes->rank++] = 1;
        axes->shape[axes->rank - 1] *= length;
        axes->count *= length;
        for (size_t v = 0; v < count; v++) {
            operands[v]->strides[axes->rank - 1] = views[v]->strides[axis] * direction;
            if (direction < 0)
                operands[v]->offset += (length - 1) * (size_t)views[v]->strides[axis];
        }
    }
    axes->rank += axes->rank == 0;
}

weft_copy_task layout_describe_copy(const weft_view *from, const weft_view *to) {
    weft_copy_task task = {.element_bytes = weft_dtype_size(to->dtype)};
    layout_describe(to->rank, 2, (const weft_view *[]){from, to}, &task.axes,
                    (weft_operand *[]){&task.from, &task.to});
    return task;
}

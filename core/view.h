#ifndef CORE_VIEW_H
#define CORE_VIEW_H

#include <weft/status.h>
#include <weft/view.h>

/* Refuses a view whose rank is out of range. If an impossible request made it, says which. */
weft_status view_check_rank(const char *name, const weft_view *view);

/* The rest take only checked views. */

static inline size_t view_count(const weft_view *view) {
    size_t count = 1;
    for (int axis = 0; axis < view->rank; axis++)
        count *= view->shape[axis];
    return count;
}

bool view_has_shape(const weft_view *view, int rank, const size_t *shape);

/* Up to `count` elements of an axis, from one that it has. */
weft_view view_part(weft_view view, int axis, size_t start, size_t count);

/* Without its axes of length 1. */
weft_view view_squeeze(weft_view view);

/* Gives the view row-major strides with no gaps. */
void view_make_dense(weft_view *view);

#endif

/* Both questions come down to one: can a sum of terms step * x, each x from 0 to its own limit, land in a
 * given range? The search fixes the largest step first. It tries only the x that leave the smaller terms
 * a reachable rest, so for nested axes, such as blocks of one matrix, it tries a few at each level. */
#include "overlap.h"

#include <stdlib.h>

#include "buffer.h"
#include "layout.h"

enum {
    TERMS_MAX = 2 * WEFT_MAX_RANK,
    TRIES_BETWEEN = 1 << 12, /* giving up costs only a copy */
    TRIES_WITHIN = 1 << 22   /* giving up refuses the call */
};

typedef struct term {
    int64_t step, limit;
    int64_t reach, divisor; /* the largest sum of this and all later terms, and their steps' gcd */
} term;

typedef struct problem {
    term terms[TERMS_MAX + 1]; /* by falling step */
    int count;
    int64_t tries_left;
} problem;

static int64_t gcd(int64_t a, int64_t b) {
    return b == 0 ? a : gcd(b, a % b);
}

static void add_term(problem *self, int64_t step, int64_t limit) {
    if (step == 0 || limit == 0)
        return;
    for (int i = 0; i < self->count; i++) {
        if (self->terms[i].step == step) {
            self->terms[i].limit += limit;
            return;
        }
    }
    int at = self->count++;
    for (; at > 0 && self->terms[at - 1].step < step; at--)
        self->terms[at] = self->terms[at - 1];
    self->terms[at] = (term){.step = step, .limit = limit};
}

static void add_axes(problem *self, const weft_view *view, int64_t unit) {
    for (int axis = 0; axis < view->rank; axis++)
        if (view->shape[axis] > 1)
            add_term(self, llabs(view->strides[axis]) * unit, (int64_t)view->shape[axis] - 1);
}

static overlap search(problem *self, int level, int64_t low, int64_t high) {
    const term *here = &self->terms[level];
    if (high < 0 || low > here->reach)
        return OVERLAP_NO;
    if (low <= 0)
        return OVERLAP_YES;
    if (high - high % here->divisor < low)
        return OVERLAP_NO;
    int64_t shortfall = low - here[1].reach;
    int64_t x = shortfall > 0 ? (shortfall + here->step - 1) / here->step : 0;
    for (; x <= here->limit && x * here->step <= high; x++) {
        if (--self->tries_left < 0)
            return OVERLAP_UNKNOWN;
        overlap found = search(self, level + 1, low - x * here->step, high - x * here->step);
        if (found != OVERLAP_NO)
            return found;
    }
    return OVERLAP_NO;
}

static overlap solve(problem *self, int64_t low, int64_t high) {
    self->terms[self->count] = (term){0};
    for (term *each = self->terms + self->count; each-- > self->terms;) {
        each->reach = each[1].reach + each->step * each->limit;
        each->divisor = gcd(each->step, each[1].divisor);
    }
    return search(self, 0, low, high);
}

/* Two elements coincide if differences of their indices, not all 0, cancel. Let the first difference that
 * is not 0 be positive; shifting each to start at 0 gives a problem of the usual form. */
static overlap search_within(const problem *axes) {
    problem shifted = {.tries_left = TRIES_WITHIN};
    for (int first = 0; first < axes->count; first++) {
        int64_t target = -axes->terms[first].step;
        shifted.count = 0;
        add_term(&shifted, axes->terms[first].step, axes->terms[first].limit - 1);
        for (int later = first + 1; later < axes->count; later++) {
            add_term(&shifted, axes->terms[later].step, 2 * axes->terms[later].limit);
            target += axes->terms[later].step * axes->terms[later].limit;
        }
        overlap found = solve(&shifted, target, target);
        if (found != OVERLAP_NO)
            return found;
    }
    return OVERLAP_NO;
}

overlap overlap_within(const weft_view *view) {
    if (layout_is_dense(view))
        return OVERLAP_NO;
    problem axes = {0};
    add_axes(&axes, view, 1);
    int long_axes = 0;
    for (int axis = 0; axis < view->rank; axis++)
        long_axes += view->shape[axis] > 1;
    /* An axis that made no term of its own has a stride of 0, or the same as another's. */
    return axes.count < long_axes ? OVERLAP_YES : search_within(&axes);
}

static bool has_host_address(const weft_view *view) {
    return layout_is_on_host(view) || view->buffer->is_host_address;
}

/* Whether their places can be compared at all. */
static bool share_space(const weft_view *a, const weft_view *b) {
    if (has_host_address(a) || has_host_address(b))
        return has_host_address(a) && has_host_address(b);
    return a->buffer->device == b->buffer->device && a->buffer->space == b->buffer->space;
}

overlap overlap_between(const weft_view *a, const weft_view *b) {
    if (!share_space(a, b))
        return OVERLAP_NO;
    uintptr_t a_low = layout_lowest(a), b_low = layout_lowest(b);
    uintptr_t a_high = layout_highest(a), b_high = layout_highest(b);
    int64_t a_size = (int64_t)weft_dtype_size(a->dtype), b_size = (int64_t)weft_dtype_size(b->dtype);
    if (a_high + a_size <= b_low || b_high + b_size <= a_low)
        return OVERLAP_NO;
    /* Counting a up from its lowest element and b down from its highest makes every term positive. */
    problem both = {.tries_left = TRIES_BETWEEN};
    add_axes(&both, a, a_size);
    add_axes(&both, b, b_size);
    int64_t distance = (int64_t)(b_high - a_low);
    return solve(&both, distance - a_size + 1, distance + b_size - 1);
}

bool overlap_is_exact(const weft_view *a, const weft_view *b) {
    return layout_is_on_host(a) == layout_is_on_host(b) && share_space(a, b) &&
           (layout_is_on_host(a) || a->buffer->memory == b->buffer->memory) &&
           layout_first(a) == layout_first(b) && layout_same_strides(a, b);
}

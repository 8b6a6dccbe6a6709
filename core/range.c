#include "range.h"

#include <inttypes.h>

#include "common/size.h"
#include "error.h"

/* A group that Weft chooses has about CHOSEN_GROUP work-items, in rows of at least a ROW where it can. */
enum { CHOSEN_GROUP = 256, ROW = 32, SEARCH_MAX = 1024 };

/* A divisor of `global` of about `goal`, and at most `limit`. */
static size_t choose(size_t global, size_t goal, size_t limit) {
    goal = size_min(goal ? goal : 1, limit);
    size_t size = size_min(global & -global, (size_t)1 << (63 - __builtin_clzll(goal)));
    if (global == 0 || size == goal || size >= (size_t)2 * ROW)
        return size ? size : 1;
    for (size = size_min(goal, global); global % size != 0;)
        size--;
    if (size >= ROW || goal < CHOSEN_GROUP)
        return size;
    for (size_t larger = goal + 1; larger <= size_min(size_min(limit, global), SEARCH_MAX); larger++)
        if (global % larger == 0)
            return larger;
    return size;
}

/* Chooses one axis again, in the room that the others leave. */
static void choose_axis(const weft_range *range, const weft_kernel_facts *facts, int axis, size_t most,
                        size_t local[3]) {
    if (axis >= range->rank || range->local[axis] != 0 || facts->required_local[axis] != 0)
        return;
    size_t others = local[(axis + 1) % 3] * local[(axis + 2) % 3];
    size_t goal = CHOSEN_GROUP, limit = facts->max_group_size;
    if (others > 1) {
        goal /= others;
        limit /= others;
    }
    local[axis] = choose(range->global[axis], size_min(goal, most), size_min(limit, facts->max_local[axis]));
}

static weft_status take_given(const weft_range *range, const weft_kernel_facts *facts, size_t local[3]) {
    const size_t *required = facts->required_local;
    size_t size = 1;
    bool overflow = false;
    for (int axis = 0; axis < 3; axis++) {
        size_t given = axis < range->rank ? range->local[axis] : 1;
        if (given != 0 && required[axis] != 0 && given != required[axis])
            return FAIL(WEFT_INVALID_ARGUMENT,
                        "it requires groups of %zux%zux%zu, but has %zu along axis %d; use its size, or 0",
                        required[0], required[1], required[2], given, axis);
        local[axis] = given ? given : required[axis] ? required[axis] : 1;
        overflow |= __builtin_mul_overflow(size, local[axis], &size);
    }
    if (overflow || size > facts->max_group_size)
        return FAIL(WEFT_INVALID_ARGUMENT,
                    "a group of %zux%zux%zu work-items is over its limit of %zu; use a smaller local size",
                    local[0], local[1], local[2], facts->max_group_size);
    for (int axis = 0; axis < 3; axis++)
        if (local[axis] > facts->max_local[axis])
            return FAIL(
                WEFT_INVALID_ARGUMENT,
                "a group of %zu work-items along axis %d is over the limit of %zu there; use a smaller "
                "local size",
                local[axis], axis, facts->max_local[axis]);
    return WEFT_OK;
}

weft_status range_plan(const weft_range *range, const weft_kernel_facts *facts, weft_launch_task *task) {
    if (range->rank < 1 || range->rank > 3)
        return FAIL(WEFT_INVALID_ARGUMENT, "the range has rank %d; use 1, 2 or 3", range->rank);
    task->rank = range->rank;
    TRY(take_given(range, facts, task->local));
    if (range->rank > 1) {
        choose_axis(range, facts, 0, ROW, task->local);
        choose_axis(range, facts, 1, SIZE_MAX, task->local);
        choose_axis(range, facts, 2, SIZE_MAX, task->local);
    }
    if (range->local[0] == 0)
        choose_axis(range, facts, 0, SIZE_MAX, task->local);

    task->groups[1] = task->groups[2] = 1;
    for (int axis = 0; axis < range->rank; axis++) {
        size_t global = range->global[axis], local = task->local[axis];
        task->groups[axis] = global / local;
        if (global % local != 0)
            return FAIL(
                WEFT_INVALID_ARGUMENT,
                "the local size %zu does not divide the global size %zu along axis %d; round the global "
                "size up, and have the kernel skip the extra work-items",
                local, global, axis);
        if (task->groups[axis] > facts->max_groups[axis])
            return FAIL(WEFT_INVALID_ARGUMENT,
                        "%zu groups along axis %d are over the limit of %" PRIu64 "; use larger groups, or "
                        "several launches",
                        task->groups[axis], axis, facts->max_groups[axis]);
    }
    return WEFT_OK;
}

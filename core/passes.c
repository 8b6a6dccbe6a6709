#include "passes.h"

#include "common/size.h"
#include "layout.h"
#include "transfer.h"
#include "view.h"

enum {
    /* With groups of at most 256, no work-item's id needs more than the 31 bits that some drivers have. */
    GROUPS_MAX = 1 << 22,
    /* Work is spread thinly until there are this many groups for each compute unit. */
    GROUPS_PER_UNIT = 16,
    /* How many terms one running total takes, which bounds a float sum's error. */
    GPU_STEPS = 4,
    SERIAL_STEPS = 128,
    /* One group combines this many steps of partial results sooner than one more launch would. */
    LAST_PASS_STEPS = 8
};

/* A kernel's arguments: the count, the share, and then values and views. */
typedef struct pass {
    uint64_t numbers[EXPRESSION_ARGS_MAX + 3];
    weft_argument arguments[2 * EXPRESSION_ARGS_MAX + 4];
    size_t number_count, argument_count;
} pass;

static void pass_add_number(pass *self, uint64_t number) {
    uint64_t *kept = &self->numbers[self->number_count++];
    *kept = number;
    self->arguments[self->argument_count++] =
        (weft_argument){.kind = WEFT_ARGUMENT_VALUE, .bytes = sizeof *kept, .value = kept};
}

static void pass_begin(pass *self, size_t count, size_t share) {
    self->number_count = self->argument_count = 0;
    pass_add_number(self, count);
    pass_add_number(self, share);
}

static void pass_add(pass *self, weft_argument argument, weft_dtype dtype) {
    size_t offset_bytes = argument.offset_bytes;
    argument.bytes += offset_bytes;
    argument.offset_bytes = 0;
    self->arguments[self->argument_count++] = argument;
    if (argument.kind == WEFT_ARGUMENT_MEMORY)
        pass_add_number(self, offset_bytes >> __builtin_ctzll(weft_dtype_size(dtype)));
}

static weft_status pass_add_view(pass *self, weft_queue *queue, const weft_view *view) {
    pass_add(self, binding_of_view(view, view_count(view) * weft_dtype_size(view->dtype)), view->dtype);
    return buffer_use(view->buffer, queue);
}

static weft_status pass_add_bound(pass *self, weft_queue *queue, const binding_list *list) {
    weft_argument bound[EXPRESSION_ARGS_MAX];
    TRY(binding_begin(list, queue, bound));
    for (size_t i = 0; i < list->count; i++)
        pass_add(self, bound[i], list->args[i].dtype);
    return WEFT_OK;
}

static weft_status pass_submit(const pass *self, weft_queue *queue, weft_kernel *kernel, size_t groups,
                               size_t group) {
    weft_launch_task task = {.rank = 1,
                             .groups = {groups, 1, 1},
                             .local = {group, 1, 1},
                             .argument_count = self->argument_count,
                             .arguments = self->arguments};
    return kernel_submit(queue, kernel, &task);
}

/* How many values of i each group takes: a multiple of its size, and at most `steps` steps where it can be.
 */
static size_t choose_share(const weft_device *device, expression_shape shape, size_t count, size_t steps) {
    size_t units = device->info.compute_units ? device->info.compute_units : 1,
           step = shape.group * shape.items;
    size_t share = count / (units * GROUPS_PER_UNIT);
    if (share < step)
        return share > shape.group ? share & -shape.group : shape.group;
    share = share / step < steps ? share & -step : steps * step;
    return count / share < GROUPS_MAX ? share : size_round_up(size_divide_up(count, GROUPS_MAX), step);
}

weft_status passes_for(weft_queue *queue, const expression *built, size_t count, const binding_list *list) {
    size_t share = choose_share(queue->device, built->shape, count, built->shape.group == 1 ? SIZE_MAX : 1);
    pass work;
    pass_begin(&work, count, share);
    TRY(pass_add_bound(&work, queue, list));
    TRY(pass_submit(&work, queue, built->first, size_divide_up(count, share), built->shape.group));
    return binding_end(list, queue);
}

/* Folds the user's terms, or with no list the elements of *parts, and makes *parts the results. The last pass
 * writes to `last`, unless that is NULL. */
static weft_status fold(weft_queue *queue, const expression *built, size_t count, const binding_list *list,
                        const weft_view *last, weft_view *parts) {
    expression_shape shape = built->shape;
    size_t step = shape.group * shape.items, steps = shape.group == 1 ? SERIAL_STEPS : GPU_STEPS;
    size_t share = choose_share(queue->device, shape, count, steps);
    if (!list)
        share = step * (steps > LAST_PASS_STEPS ? steps : LAST_PASS_STEPS);
    else if (count <= step)
        share = step;
    size_t groups = count ? size_divide_up(count, share) : 1;

    weft_view results = weft_vector(NULL, parts->dtype, groups);
    if (groups == 1 && last)
        results = *last;
    else
        TRY(buffer_temporary(queue, queue->device, POOL_DEVICE, groups * weft_dtype_size(results.dtype),
                             &results.buffer));
    pass work;
    pass_begin(&work, count, share);
    TRY(pass_add_view(&work, queue, &results));
    TRY(list ? pass_add_bound(&work, queue, list) : pass_add_view(&work, queue, parts));
    *parts = results;
    return pass_submit(&work, queue, list ? built->first : built->next, groups, shape.group);
}

/* `out` may lie in a written view, so it is written after those. */
weft_status passes_aggregate(weft_queue *queue, const expression *built, size_t count,
                             const binding_list *list, const weft_view *out) {
    const weft_view *last = layout_is_local(out, queue->device) && !list->has_written ? out : NULL;
    weft_view parts = *out;
    TRY(fold(queue, built, count, list, last, &parts));
    TRY(count > 0 ? binding_end(list, queue) : WEFT_OK);
    while (view_count(&parts) > 1)
        TRY(fold(queue, built, view_count(&parts), NULL, last, &parts));
    parts = view_squeeze(parts);
    return last ? WEFT_OK : transfer(queue, &parts, out);
}

#include "binding.h"

#include "error.h"
#include "layout.h"
#include "overlap.h"
#include "transfer.h"
#include "view.h"

static bool may_share(const binding_list *self, size_t i, size_t j) {
    const weft_view *a = &self->args[i].view, *b = &self->args[j].view;
    return self->bindings[j].bytes != 0 && overlap_between(a, b) != OVERLAP_NO;
}

static bool is_same(const weft_view *a, const weft_view *b) {
    return a->dtype == b->dtype && view_has_shape(a, b->rank, b->shape) && overlap_is_exact(a, b);
}

/* A written view that is given twice is one pointer, whether or not it is copied. */
static weft_status find_twin(binding_list *self, size_t i) {
    binding *later = &self->bindings[i];
    for (size_t j = 0; j < i; j++) {
        if (!arg_is_written(&self->args[j]) || !may_share(self, i, j))
            continue;
        if (!is_same(&self->args[i].view, &self->args[j].view)) {
            self->refused = i;
            return FAIL(WEFT_INVALID_ARGUMENT,
                        "it overlaps args[%zu], and both are written; pass views that share nothing, or one "
                        "that covers both",
                        j);
        }
        later->original = j;
        self->bindings[j].is_copied |= later->is_copied;
        self->bindings[j].is_read |= later->is_read;
        self->has_twins = true;
        break;
    }
    return WEFT_OK;
}

/* Nothing tells which elements a work-item reads, so even an input that is exactly the output must move. */
static void protect_inputs(binding_list *self, size_t written) {
    for (size_t j = 0; j < self->count; j++)
        if (self->args[j].kind == ARG_IN && may_share(self, written, j))
            self->bindings[j].is_copied = true;
}

static bool is_written_original(const binding_list *self, size_t i) {
    return self->bindings[i].bytes != 0 && arg_is_written(&self->args[i]) && self->bindings[i].original == i;
}

weft_status binding_plan(binding_list *self, const weft_device *device) {
    for (size_t i = 0; i < self->count; i++) {
        const weft_view *view = &self->args[i].view;
        binding *each = &self->bindings[i];
        each->bytes = arg_is_view(&self->args[i]) ? view_count(view) * weft_dtype_size(view->dtype) : 0;
        each->original = i;
        if (each->bytes == 0)
            continue;
        each->is_read = self->args[i].kind != ARG_OUT;
        each->is_copied = !layout_is_local(view, device) || !layout_is_dense(view) ||
                          (layout_first(view) & (each->alignment - 1)) != 0;
        if (arg_is_written(&self->args[i])) {
            self->has_written = true;
            TRY(find_twin(self, i));
        }
    }
    for (size_t i = 0; i < self->count; i++)
        if (is_written_original(self, i) && !self->bindings[i].is_copied)
            protect_inputs(self, i);
    return WEFT_OK;
}

weft_argument binding_of_view(const weft_view *view, size_t bytes) {
    weft_argument out = {.kind = WEFT_ARGUMENT_MEMORY, .bytes = bytes, .memory = layout_first(view)};
    if (!layout_is_on_host(view)) {
        out.offset_bytes = out.memory - view->buffer->origin;
        out.memory = view->buffer->memory;
    }
    return out;
}

static weft_status place(weft_queue *queue, const weft_view *view, binding *self, weft_argument *out) {
    weft_view copy;
    if (self->is_copied) {
        TRY(transfer_temporary(queue, view, true, &copy));
        self->copy = copy.buffer;
        if (self->is_read)
            TRY(transfer(queue, view, &copy));
        view = &copy;
    }
    *out = binding_of_view(view, self->bytes);
    return buffer_use(view->buffer, queue);
}

weft_status binding_begin(const binding_list *self, weft_queue *queue, weft_argument *out) {
    for (size_t i = 0; i < self->count; i++) {
        const arg *given = &self->args[i];
        binding *each = &self->bindings[i];
        if (given->kind == ARG_LOCAL)
            out[i] = (weft_argument){.kind = WEFT_ARGUMENT_LOCAL, .bytes = given->bytes};
        else if (!arg_is_view(given))
            out[i] = (weft_argument){
                .kind = WEFT_ARGUMENT_VALUE, .bytes = given->bytes, .value = arg_value(given)};
        else if (each->bytes == 0)
            out[i] = (weft_argument){.kind = WEFT_ARGUMENT_MEMORY};
        else if (each->original != i)
            out[i] = out[each->original];
        else
            TRY(place(queue, &given->view, each, &out[i]));
    }
    return WEFT_OK;
}

weft_status binding_end(const binding_list *self, weft_queue *queue) {
    for (size_t i = 0; i < self->count; i++) {
        if (!is_written_original(self, i) || !self->bindings[i].is_copied)
            continue;
        weft_view copy = self->args[i].view;
        view_make_dense(&copy);
        copy.buffer = self->bindings[i].copy;
        copy.host = NULL;
        copy.offset = 0;
        TRY(transfer(queue, &copy, &self->args[i].view));
    }
    return WEFT_OK;
}

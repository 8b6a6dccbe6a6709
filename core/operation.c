#include "operation.h"

#include "error.h"
#include "layout.h"
#include "overlap.h"
#include "transfer.h"

static bool is_usable(const weft_queue *queue, const operation *self, const weft_view *view) {
    return layout_is_local(view, queue->device) && (self->strided || layout_is_dense(view));
}

static bool conflicts(const operation *self, const weft_view *input) {
    return !(self->in_place && overlap_is_exact(input, self->out)) &&
           overlap_between(input, self->out) != OVERLAP_NO;
}

static bool is_smaller(weft_view a, weft_view b) {
    return layout_compact(&a) < layout_compact(&b);
}

/* Replaces the view by a temporary, which gets its contents if `keep` is set. */
static weft_status stage(weft_queue *queue, const operation *self, weft_view *view, bool keep) {
    weft_view original = *view;
    TRY(transfer_temporary(queue, &original, !self->strided, view));
    return keep ? transfer(queue, &original, view) : WEFT_OK;
}

static weft_status submit(weft_queue *queue, const operation *self) {
    for (size_t i = 0; i < OPERATION_INPUTS_MAX && self->inputs[i]; i++)
        TRY(buffer_use(self->inputs[i]->buffer, queue));
    TRY(buffer_use(self->out->buffer, queue));
    return device_report(queue->device, self->submit(queue, self));
}

weft_status operation_run(weft_queue *queue, const operation *self) {
    bool direct = is_usable(queue, self, self->out);
    for (size_t i = 0; i < OPERATION_INPUTS_MAX && self->inputs[i]; i++) {
        weft_view *input = self->inputs[i];
        bool usable = is_usable(queue, self, input);
        /* Of an input and an output that overlap, the smaller moves. */
        if (usable && direct && conflicts(self, input)) {
            if (is_smaller(*input, *self->out))
                usable = false;
            else
                direct = false;
        }
        if (!usable)
            TRY(stage(queue, self, input, true));
    }
    if (direct)
        return submit(queue, self);
    weft_view destination = *self->out;
    TRY(stage(queue, self, self->out, self->reads_out));
    TRY(submit(queue, self));
    return transfer(queue, self->out, &destination);
}

weft_status operation_fill(weft_queue *queue, const void *value, const weft_view *out) {
    weft_view constant;
    queue_begin(queue);
    weft_status status = transfer_constant(queue, value, out, &constant);
    return queue_end(queue, status == WEFT_OK ? transfer(queue, &constant, out) : status);
}

#include "operation.h"

#include "chunks.h"
#include "dtype.h"
#include "error.h"
#include "layout.h"
#include "overlap.h"
#include "pipeline.h"
#include "ring.h"
#include "transfer.h"
#include "view.h"

bool operation_takes(const weft_queue *queue, const operation *self, const weft_view *view) {
    return layout_is_local(view, queue->device) && (self->strided || layout_is_dense(view));
}

/* Whether the backend could have the view only in a temporary of more than a chunk. */
static bool is_long(const weft_queue *queue, const operation *self, const weft_view *view) {
    if (operation_takes(queue, self, view))
        return false;
    size_t bytes = self->strided ? layout_compact_bytes(*view) : view_count(view) * dtype_size(view->dtype);
    return bytes > chunks_bytes(queue->device);
}

static bool is_long_on_host(const weft_queue *queue, const operation *self, const weft_view *view) {
    return view && layout_is_on_host(view) && !layout_is_local(view, queue->device) &&
           is_long(queue, self, view);
}

static bool needs_chunks(const weft_queue *queue, const operation *self) {
    return self->divisible && !self->ring &&
           (is_long_on_host(queue, self, self->inputs[0]) || is_long_on_host(queue, self, self->inputs[1]) ||
            is_long_on_host(queue, self, self->out));
}

static bool conflicts(const operation *self, const weft_view *input) {
    return !(self->in_place && overlap_is_exact(input, self->out)) &&
           overlap_between(input, self->out) != OVERLAP_NO;
}

static weft_status move(weft_queue *queue, const operation *self, const weft_view *from,
                        const weft_view *to) {
    return self->ring ? ring_transfer(self->ring, from, to) : transfer(queue, from, to);
}

/* Replaces the view by a temporary, which gets its contents if `keep` is set. */
static weft_status stage(weft_queue *queue, const operation *self, bool chunked, weft_view *view, bool keep) {
    weft_view original = *view;
    TRY(chunked && is_long(queue, self, view) ? transfer_aside(queue, &original, view)
                                              : transfer_temporary(queue, &original, !self->strided, view));
    return keep ? move(queue, self, &original, view) : WEFT_OK;
}

/* Whether the view needs no temporary for the whole call, overlap apart. */
static bool can_stay(const weft_queue *queue, const operation *self, bool chunked, const weft_view *view) {
    return operation_takes(queue, self, view) || (chunked && is_long(queue, self, view));
}

static weft_status submit(weft_queue *queue, const operation *self, bool chunked) {
    if (chunked)
        return pipeline_run(queue, self);
    for (size_t i = 0; i < OPERATION_INPUTS_MAX && self->inputs[i]; i++)
        TRY(buffer_use(self->inputs[i]->buffer, queue));
    TRY(buffer_use(self->out->buffer, queue));
    return device_report(queue->device, self->submit(queue, self));
}

weft_status operation_run(weft_queue *queue, const operation *self) {
    bool chunked = needs_chunks(queue, self), direct = can_stay(queue, self, chunked, self->out);
    for (size_t i = 0; i < OPERATION_INPUTS_MAX && self->inputs[i]; i++) {
        weft_view *input = self->inputs[i];
        bool usable = can_stay(queue, self, chunked, input);
        /* Of an input and an output that overlap, the smaller moves. */
        if (usable && direct && conflicts(self, input)) {
            if (layout_compact_bytes(*input) < layout_compact_bytes(*self->out))
                usable = false;
            else
                direct = false;
        }
        if (!usable)
            TRY(stage(queue, self, chunked, input, true));
    }
    if (direct)
        return submit(queue, self, chunked);
    weft_view destination = *self->out;
    TRY(stage(queue, self, chunked, self->out, self->reads_out));
    TRY(submit(queue, self, chunked));
    return move(queue, self, self->out, &destination);
}

weft_status operation_run_on(weft_queue *queue, operation self, const weft_view *inputs, weft_view out) {
    weft_view copies[OPERATION_INPUTS_MAX];
    for (size_t i = 0; i < OPERATION_INPUTS_MAX && self.inputs[i]; i++) {
        copies[i] = inputs[i];
        self.inputs[i] = &copies[i];
    }
    self.out = &out;
    const weft_buffer *kept = queue->temporaries;
    TRY(operation_run(queue, &self));
    queue_release_temporaries(queue, kept);
    return WEFT_OK;
}

static weft_status fill(weft_queue *queue, const void *value, const weft_view *out) {
    weft_view constant;
    TRY(queue_keep_value(queue, value, dtype_size(out->dtype), &value));
    TRY(transfer_constant(queue, value, out, &constant));
    return transfer(queue, &constant, out);
}

weft_status operation_fill(weft_queue *queue, const void *value, const weft_view *out) {
    queue_begin(queue);
    return queue_end(queue, fill(queue, value, out));
}

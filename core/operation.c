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

typedef enum route { ROUTE_USUAL, ROUTE_RING, ROUTE_CHUNKS } route;

/* A ring's threads pay for their start once the call has a chunk to move, in one view or in several. */
static route choose_route(const weft_queue *queue, const operation *self) {
    if (!self->divisible || self->ring)
        return ROUTE_USUAL;
    const weft_view *views[] = {self->out, self->inputs[0], self->inputs[1]};
    size_t plain_bytes = 0;
    for (size_t i = 0; i <= OPERATION_INPUTS_MAX && views[i]; i++) {
        if (!layout_is_on_host(views[i]) || layout_is_local(views[i], queue->device))
            continue;
        if (is_long(queue, self, views[i]))
            return ROUTE_CHUNKS;
        plain_bytes += ring_suits(queue->device, views[i]) ? layout_compact_bytes(*views[i]) : 0;
    }
    return plain_bytes > chunks_bytes(queue->device) ? ROUTE_RING : ROUTE_USUAL;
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
    route way = choose_route(queue, self);
    if (way == ROUTE_RING)
        return pipeline_run_whole(queue, *self);
    bool chunked = way == ROUTE_CHUNKS, direct = can_stay(queue, self, chunked, self->out);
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

weft_status operation_fill(weft_queue *queue, const void *value, const weft_view *out) {
    weft_view constant;
    TRY(transfer_constant(queue, value, out, &constant));
    return transfer_asked(queue, &constant, out);
}

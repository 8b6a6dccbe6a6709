#include "pipeline.h"

#include "chunks.h"
#include "error.h"
#include "layout.h"
#include "ring.h"

/* Only the views that have to move set a chunk's size. A reduce's output counts only if it alone does. */
static chunks plan_for(const weft_queue *queue, const operation *op) {
    const weft_view *moving[OPERATION_INPUTS_MAX + 1];
    size_t count = 0;
    int rank = op->inputs[0]->rank;
    for (size_t i = 0; i < OPERATION_INPUTS_MAX && op->inputs[i]; i++)
        if (!operation_takes(queue, op, op->inputs[i]))
            moving[count++] = op->inputs[i];
    if (count == 0 || (op->out->rank == rank && !operation_takes(queue, op, op->out)))
        moving[count++] = op->out;
    chunks_kind kind = op->strided ? CHUNKS_DISTINCT : CHUNKS_DENSE;
    if (op->run_long_rows && moving[0]->rank == rank)
        kind = CHUNKS_ROWS;
    return chunks_plan(queue->device, kind, count, moving);
}

static weft_status run_chunk(weft_queue *queue, operation part, const chunks *plan, size_t index) {
    weft_view inputs[OPERATION_INPUTS_MAX] = {0}, out = chunks_at(plan, part.out, index);
    for (size_t i = 0; i < OPERATION_INPUTS_MAX && part.inputs[i]; i++) {
        inputs[i] = chunks_at(plan, part.inputs[i], index);
        part.inputs[i] = &inputs[i];
    }
    part.out = &out;
    size_t extent = plan->rank < inputs[0].rank ? plan->extents[plan->rank] : 0;
    if (extent != 0 && extent < inputs[0].shape[plan->rank])
        return part.run_long_rows(queue, &part, extent);
    return operation_run_on(queue, part, inputs, out);
}

weft_status pipeline_run(weft_queue *queue, const operation *op) {
    chunks plan = plan_for(queue, op);
    bool uploads = false;
    for (size_t i = 0; i < OPERATION_INPUTS_MAX && op->inputs[i]; i++)
        uploads |= layout_is_on_host(op->inputs[i]);
    ring staging;
    operation part = *op;
    part.ring = &staging;
    weft_status status = ring_open(&staging, queue, uploads && layout_is_on_host(op->out));
    for (size_t i = 0; i < plan.count && status == WEFT_OK; i++)
        status = run_chunk(queue, part, &plan, i);
    TRY(ring_close(&staging, status));
    /* Nobody waits for a companion, so the pool would never learn that it is done with the output. */
    if (op->out->buffer && staging.returns != queue)
        return buffer_hand_over(op->out->buffer, staging.returns, queue);
    return WEFT_OK;
}

weft_status pipeline_run_whole(weft_queue *queue, operation op) {
    ring staging;
    op.ring = &staging;
    weft_status status = ring_open(&staging, queue, false);
    return ring_close(&staging, status == WEFT_OK ? operation_run(queue, &op) : status);
}

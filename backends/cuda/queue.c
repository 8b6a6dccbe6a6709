#include <stdlib.h>

#include "backends/cuda/device.h"
#include "backends/cuda/slots.h"
#include "kernels/cuda/params.h"

static weft_status prepare(weft_backend_device *device, weft_backend_queue *queue) {
    /* Not ordered with stream 0, so that other libraries' use of it does not stall the queue. */
    TRY(DRIVER_CALL(device, cuStreamCreate, &queue->stream, STREAM_NON_BLOCKING));
    TRY(DRIVER_CALL(device, cuMemAlloc_v2, &queue->state, sizeof(queue_state)));
    return DRIVER_CALL(device, cuMemsetD8Async, queue->state, 0, sizeof(queue_state), queue->stream);
}

weft_status queue_create(weft_backend_device *device, weft_backend_queue **out) {
    weft_backend_queue *queue = calloc(1, sizeof *queue);
    if (!queue)
        return host->fail(WEFT_OUT_OF_MEMORY, "no host memory for a queue; free some");
    weft_status status = prepare(device, queue);
    if (status == WEFT_OK)
        *out = queue;
    else
        queue_destroy(device, queue);
    return status;
}

void queue_destroy(weft_backend_device *device, weft_backend_queue *queue) {
    if (queue->state)
        (void)DRIVER_RESULT(device, cuMemFree_v2, queue->state);
    if (queue->stream)
        (void)DRIVER_RESULT(device, cuStreamDestroy_v2, queue->stream);
    free(queue);
}

weft_status queue_finish(weft_backend_device *device, weft_backend_queue *queue) {
    return DRIVER_CALL(device, cuStreamSynchronize, queue->stream);
}

weft_status queue_wait(const weft_call *call, weft_backend_event *event) {
    return DRIVER_CALL(call->device, cuStreamWaitEvent, call->queue->stream, (cu_event)event, 0);
}

weft_status queue_take_tags(const weft_call *call, uint32_t count, uint32_t *first) {
    weft_backend_queue *queue = call->queue;
    if (count > UINT32_MAX - queue->last_tag) {
        TRY(DRIVER_CALL(call->device, cuMemsetD8Async, queue->state, 0, sizeof(queue_state), queue->stream));
        queue->last_tag = 0;
    }
    *first = queue->last_tag + 1;
    queue->last_tag += count;
    return WEFT_OK;
}

#include <stdlib.h>

#include "backends/cuda/device.h"
#include "common/slots.h"
#include "kernels/cuda/params.h"

static weft_status prepare(weft_backend_device *device, weft_backend_queue *queue) {
    /* Not ordered with stream 0, so that other libraries' use of it does not stall the queue. */
    cu_stream stream = queue->stream;
    if (!queue->is_wrapped)
        TRY(DRIVER_CALL(device, cuStreamCreate, &stream, STREAM_NON_BLOCKING));
    queue->stream = stream;
    cu_address state = 0;
    TRY(DRIVER_CALL(device, cuMemAlloc_v2, &state, sizeof(queue_state)));
    queue->state = state;
    return DRIVER_CALL(device, cuMemsetD8Async, state, 0, sizeof(queue_state), stream);
}

weft_status queue_start(weft_backend_device *device, const weft_backend_queue *model,
                        weft_backend_queue **out) {
    weft_backend_queue *queue = malloc(sizeof *queue);
    if (!queue)
        return no_memory("a queue");
    *queue = *model;
    weft_status status = prepare(device, queue);
    if (status == WEFT_OK)
        *out = queue;
    else
        queue_destroy(device, queue);
    return status;
}

weft_status queue_create(weft_backend_device *device, weft_backend_queue **out) {
    return queue_start(device, &(weft_backend_queue){0}, out);
}

void queue_destroy(weft_backend_device *device, weft_backend_queue *queue) {
    if (queue->state)
        (void)DRIVER_RESULT(device, cuMemFree_v2, queue->state);
    if (queue->stream && !queue->is_wrapped)
        (void)DRIVER_RESULT(device, cuStreamDestroy_v2, queue->stream);
    free(queue);
}

/* A replay would meet its own old tags in the queue's state, and use memory that the pool has lent again. */
weft_status queue_refuse_capture(weft_backend_device *device, const weft_backend_queue *queue) {
    unsigned capture = CAPTURE_NONE;
    TRY(DRIVER_CALL(device, cuStreamIsCapturing, queue->stream, &capture));
    if (capture == CAPTURE_NONE)
        return WEFT_OK;
    return host->fail(WEFT_UNSUPPORTED,
                      "stream %p is being captured into a CUDA graph, and Weft's work cannot be replayed; "
                      "make this call before or after the capture",
                      (void *)queue->stream);
}

weft_status queue_finish(weft_backend_device *device, weft_backend_queue *queue) {
    TRY(queue_check(device, queue));
    return DRIVER_CALL(device, cuStreamSynchronize, queue->stream);
}

weft_status queue_wait(const weft_call *call, weft_backend_event *event) {
    TRY(queue_check(call->device, call->queue));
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

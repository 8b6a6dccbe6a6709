/* A weft_backend_event is the driver's own event. */
#include "backends/cuda/device.h"
#include "common/slots.h"

weft_status event_record(weft_backend_device *device, weft_backend_queue *queue, uint32_t flags,
                         weft_backend_event **out) {
    TRY(queue_check(device, queue));
    cu_event event = NULL;
    TRY(DRIVER_CALL(device, cuEventCreate, &event, flags & WEFT_EVENT_TIMED ? 0 : EVENT_UNTIMED));
    weft_status status = DRIVER_CALL(device, cuEventRecord, event, queue->stream);
    if (status == WEFT_OK)
        *out = (weft_backend_event *)event;
    else
        event_destroy(device, (weft_backend_event *)event);
    return status;
}

weft_status event_wait(weft_backend_device *device, weft_backend_event *event) {
    return DRIVER_CALL(device, cuEventSynchronize, (cu_event)event);
}

weft_status event_poll(weft_backend_device *device, weft_backend_event *event, bool *done) {
    cu_result result = DRIVER_RESULT(device, cuEventQuery, (cu_event)event);
    *done = result == RESULT_OK;
    return result == RESULT_NOT_READY ? WEFT_OK : driver_status("cuEventQuery", result);
}

void event_destroy(weft_backend_device *device, weft_backend_event *event) {
    (void)DRIVER_RESULT(device, cuEventDestroy_v2, (cu_event)event);
}

weft_status event_elapsed(weft_backend_device *device, weft_backend_event *start, weft_backend_event *end,
                          double *seconds) {
    float milliseconds = 0;
    TRY(DRIVER_CALL(device, cuEventElapsedTime, &milliseconds, (cu_event)start, (cu_event)end));
    *seconds = milliseconds * 1e-3;
    return WEFT_OK;
}

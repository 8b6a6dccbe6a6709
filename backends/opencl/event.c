#include "backends/opencl/device.h"
#include "backends/opencl/slots.h"

weft_status event_record(weft_backend_device *device, weft_backend_queue *queue, uint32_t flags,
                         weft_backend_event **out) {
    (void)device;
    (void)flags;
    cl_event marker = NULL;
    weft_status status = QUEUE_SUBMIT(EnqueueMarkerWithWaitList, (cl_command_queue)queue, 0, NULL, &marker);
    if (!status)
        *out = (weft_backend_event *)marker;
    else if (marker)
        cl.ReleaseEvent(marker);
    return status;
}

weft_status event_poll(weft_backend_device *device, weft_backend_event *event, bool *done) {
    (void)device;
    cl_int state = CL_QUEUED;
    weft_status status = DRIVER_CALL(GetEventInfo, (cl_event)event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                                     sizeof state, &state, NULL);
    *done = state == CL_COMPLETE;
    /* A negative state is the error that ended the work. */
    return state < 0 ? driver_check("the work before an event", state) : status;
}

weft_status event_wait(weft_backend_device *device, weft_backend_event *event) {
    cl_event marker = (cl_event)event;
    cl_int code = cl.WaitForEvents(1, &marker);
    bool done = false;
    weft_status cause =
        code == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST ? event_poll(device, event, &done) : WEFT_OK;
    return cause ? cause : driver_check("clWaitForEvents", code);
}

static weft_status event_time(weft_backend_event *event, cl_ulong *nanoseconds) {
    return DRIVER_CALL(GetEventProfilingInfo, (cl_event)event, CL_PROFILING_COMMAND_END, sizeof *nanoseconds,
                       nanoseconds, NULL);
}

weft_status event_elapsed(weft_backend_device *device, weft_backend_event *start, weft_backend_event *end,
                          double *seconds) {
    (void)device;
    cl_ulong from = 0, to = 0;
    weft_status status = event_time(start, &from);
    if (!status)
        status = event_time(end, &to);
    if (!status)
        *seconds = (double)(int64_t)(to - from) / 1e9;
    return status;
}

/* The driver keeps an event for as long as a command needs it. */
void event_destroy(weft_backend_device *device, weft_backend_event *event) {
    (void)device;
    cl.ReleaseEvent((cl_event)event);
}

#include "backends/opencl/device.h"
#include "common/slots.h"

/* The marker follows other libraries' commands too, and the flush sends theirs on their way. */
weft_status event_record(weft_backend_device *device, weft_backend_queue *queue, uint32_t flags,
                         weft_backend_event **out) {
    (void)flags;
    cl_event marker = NULL;
    cl_int code = cl.EnqueueMarkerWithWaitList((cl_command_queue)queue, 0, NULL, &marker);
    if (code != CL_SUCCESS)
        return device_check(device, "clEnqueueMarkerWithWaitList", code);
    weft_status status = device_check(device, "clFlush", cl.Flush((cl_command_queue)queue));
    if (status)
        cl.ReleaseEvent(marker);
    else
        *out = (weft_backend_event *)marker;
    return status;
}

weft_status event_wait(weft_backend_device *device, weft_backend_event *event) {
    cl_event marker = (cl_event)event;
    cl_int code = cl.WaitForEvents(1, &marker), state = CL_COMPLETE;
    /* A command's own error says more than the marker's. */
    weft_status status = watch_check(&device->commands);
    if (code == CL_SUCCESS || status == WEFT_DEVICE_LOST)
        return status;
    execution_query(marker, &state);
    if (state < 0 || code == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
        return execution_check(state < 0 ? state : code);
    return device_check(device, "clWaitForEvents", code);
}

/* Only a wait makes the work's results visible, so one follows the query, and returns at once. */
weft_status event_poll(weft_backend_device *device, weft_backend_event *event, bool *done) {
    cl_int state = CL_QUEUED, code = execution_query((cl_event)event, &state);
    if (code != CL_SUCCESS)
        return device_check(device, "clGetEventInfo", code);
    *done = state <= CL_COMPLETE;
    return *done ? event_wait(device, event) : watch_check(&device->commands);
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

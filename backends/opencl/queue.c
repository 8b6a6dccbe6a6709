#include "backends/opencl/command.h"
#include "common/slots.h"

/* Profiling cannot be switched on later, and any event may be timed. */
weft_status queue_create(weft_backend_device *device, weft_backend_queue **out) {
    cl_int code = CL_SUCCESS;
    *out = (weft_backend_queue *)cl.CreateCommandQueue(device->context, device->id, CL_QUEUE_PROFILING_ENABLE,
                                                       &code);
    return device_check(device, "clCreateCommandQueue", code);
}

void queue_destroy(weft_backend_device *device, weft_backend_queue *queue) {
    (void)device;
    cl.ReleaseCommandQueue((cl_command_queue)queue);
}

/* Not clFinish, which tells of no failed command, and in Mesa 22's rusticl does not wait for commands that
 * were already flushed. */
weft_status queue_finish(weft_backend_device *device, weft_backend_queue *queue) {
    weft_backend_event *end = NULL;
    weft_status status = event_record(device, queue, 0, &end);
    if (!status) {
        status = event_wait(device, end);
        event_destroy(device, end);
    }
    /* The caller may be about to free what the work uses. */
    if (status)
        cl.Finish((cl_command_queue)queue);
    return status;
}

/* OpenCL does not say what becomes of a command that waits for a failed one, and it may wait for ever. */
weft_status queue_wait(const weft_call *call, weft_backend_event *event) {
    cl_event awaited = (cl_event)event;
    cl_int state = CL_QUEUED, code = execution_query(awaited, &state);
    if (code != CL_SUCCESS)
        return device_check(call->device, "clGetEventInfo", code);
    if (state < 0)
        return execution_check(state);
    command barrier;
    COMMAND_ENQUEUE(&barrier, call, EnqueueBarrierWithWaitList, 1, &awaited);
    return command_submit(&barrier);
}

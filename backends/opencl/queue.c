#include "backends/opencl/device.h"
#include "backends/opencl/slots.h"

/* Profiling cannot be switched on later, and any event may be timed. */
weft_status queue_create(weft_backend_device *device, weft_backend_queue **out) {
    cl_int code = CL_SUCCESS;
    *out = (weft_backend_queue *)cl.CreateCommandQueue(device->context, device->id, CL_QUEUE_PROFILING_ENABLE,
                                                       &code);
    return driver_check("clCreateCommandQueue", code);
}

void queue_destroy(weft_backend_device *device, weft_backend_queue *queue) {
    (void)device;
    cl.ReleaseCommandQueue((cl_command_queue)queue);
}

weft_status queue_submit(cl_command_queue queue, const char *call, cl_int code) {
    return code == CL_SUCCESS ? DRIVER_CALL(Flush, queue) : driver_check(call, code);
}

/* Not clFinish, which in Mesa 22's rusticl does not wait for commands that were already flushed. */
weft_status queue_finish(weft_backend_device *device, weft_backend_queue *queue) {
    weft_backend_event *end = NULL;
    weft_status status = event_record(device, queue, 0, &end);
    if (status) {
        /* The caller may be about to free what the work uses. */
        cl.Finish((cl_command_queue)queue);
        return status;
    }
    status = event_wait(device, end);
    event_destroy(device, end);
    return status;
}

weft_status queue_wait(const weft_call *call, weft_backend_event *event) {
    cl_event awaited = (cl_event)event;
    return QUEUE_SUBMIT(EnqueueBarrierWithWaitList, call_queue(call), 1, &awaited, NULL);
}

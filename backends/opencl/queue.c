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

weft_status queue_finish(weft_backend_device *device, weft_backend_queue *queue) {
    (void)device;
    return DRIVER_CALL(Finish, (cl_command_queue)queue);
}

weft_status queue_wait(const weft_call *call, weft_backend_event *event) {
    cl_event awaited = (cl_event)event;
    return QUEUE_SUBMIT(EnqueueBarrierWithWaitList, call_queue(call), 1, &awaited, NULL);
}

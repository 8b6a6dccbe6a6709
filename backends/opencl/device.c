#include "backends/opencl/device.h"
#include "backends/opencl/build.h"
#include "backends/opencl/discover.h"
#include "backends/opencl/module.h"
#include "backends/opencl/property.h"
#include "common/slots.h"

#include <stdatomic.h>
#include <stdlib.h>

static _Atomic(cl_context) usual_contexts[MAX_DEVICES];

cl_context device_usual_context(uint32_t ordinal) {
    return usual_contexts[ordinal];
}

static weft_status device_start(weft_backend_device *device, cl_context context, cl_device_id id) {
    const found_device *found = found_device_at(device->ordinal);
    inquiry about = {found->platform, id, CL_SUCCESS};
    device->identity = identity_describe(&about);
    if (!device->identity)
        return no_memory("a device");
    device->keeps_binaries = platform_keeps_binaries(&about);
    device->limits.compute_units = size_max(property_uint(&about, CL_DEVICE_MAX_COMPUTE_UNITS), 1);
    TRY(driver_status("a query of a device", about.code));
    TRY(DRIVER_CALL(RetainDevice, id));
    device->id = id;
    TRY(DRIVER_CALL(RetainContext, context));
    device->context = context;
    cl_int code = CL_SUCCESS;
    device->service_queue = cl.CreateCommandQueue(context, id, 0, &code);
    if (code == CL_INVALID_DEVICE)
        return host->fail(WEFT_INVALID_ARGUMENT,
                          "opencl: cl_context %p has no queue for cl_device_id %p; create the context with "
                          "that very device",
                          (void *)context, (void *)id);
    return driver_status("clCreateCommandQueue", code);
}

weft_status device_create(uint32_t ordinal, cl_context context, cl_device_id id, weft_backend_device **out) {
    const found_device *found = found_device_at(ordinal);
    if (found->limits.cpu_kernels && found->limits.loop_turns)
        return host->fail(
            WEFT_UNSUPPORTED,
            "opencl:%u ends a kernel's loops after %zu turns, and the cpu kernels need more; set "
            "WEFT_OPENCL_KERNELS to gpu",
            ordinal, found->limits.loop_turns);
    weft_backend_device *device = malloc(sizeof *device);
    if (!device)
        return no_memory("a device");
    *device = (weft_backend_device){
        .ordinal = ordinal,
        .is_cpu = found->is_cpu,
        .is_watched = !found->faults_stick,
        .limits = found->limits,
        .launch_limits = found->launch_limits,
        .commands = {.lock = PTHREAD_MUTEX_INITIALIZER},
        .build_lock = PTHREAD_MUTEX_INITIALIZER,
    };
    weft_status status = device_start(device, context, id);
    if (status)
        device_close(device);
    else
        *out = device;
    return status;
}

weft_status device_open(uint32_t ordinal, weft_backend_device **out) {
    const found_device *found = found_device_at(ordinal);
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)found->platform,
                                                0};
    cl_int code = CL_SUCCESS;
    cl_context context = cl.CreateContext(properties, 1, &found->id, NULL, NULL, &code);
    if (code != CL_SUCCESS)
        return driver_status("clCreateContext", code);
    weft_status status = device_create(ordinal, context, found->id, out);
    if (!status)
        usual_contexts[ordinal] = context;
    cl.ReleaseContext(context);
    return status;
}

void device_close(weft_backend_device *device) {
    atomic_compare_exchange_strong(&usual_contexts[device->ordinal], &(cl_context){device->context}, NULL);
    watch_release(&device->commands);
    module_cache_destroy(device);
    if (device->service_queue)
        cl.ReleaseCommandQueue(device->service_queue);
    if (device->context)
        cl.ReleaseContext(device->context);
    if (device->id)
        cl.ReleaseDevice(device->id);
    pthread_mutex_destroy(&device->build_lock);
    free(device->identity);
    free(device);
}

/* Drivers give the one code for both. A marker needs no memory, so only a dead context fails it. */
static bool device_has_faulted(weft_backend_device *device, cl_int code) {
    if (code != CL_OUT_OF_RESOURCES)
        return false;
    cl_event marker = NULL;
    code = cl.EnqueueMarkerWithWaitList(device->service_queue, 0, NULL, &marker);
    if (code == CL_SUCCESS) {
        code = cl.WaitForEvents(1, &marker);
        cl.ReleaseEvent(marker);
    }
    return code != CL_SUCCESS && code != CL_OUT_OF_HOST_MEMORY;
}

weft_status device_check(weft_backend_device *device, const char *call, cl_int code) {
    if (!device_has_faulted(device, code))
        return driver_status(call, code);
    return host->fail(WEFT_DEVICE_LOST, "opencl: %s failed with %s (%d); " REMEDY_RESTART, call,
                      driver_error_name(code), code);
}

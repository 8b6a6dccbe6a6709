#include "backends/opencl/device.h"
#include "backends/opencl/discover.h"
#include "backends/opencl/module.h"
#include "backends/opencl/property.h"
#include "backends/opencl/slots.h"

#include <stdlib.h>

static weft_status device_start(weft_backend_device *device, cl_platform_id platform) {
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform, 0};
    cl_int code = CL_SUCCESS;
    device->context = cl.CreateContext(properties, 1, &device->id, NULL, NULL, &code);
    if (code != CL_SUCCESS)
        return driver_check("clCreateContext", code);
    device->service_queue = cl.CreateCommandQueue(device->context, device->id, 0, &code);
    return driver_check("clCreateCommandQueue", code);
}

weft_status device_open(uint32_t ordinal, weft_backend_device **out) {
    const found_device *found = found_device_at(ordinal);
    if (found->limits.cpu_kernels && found->limits.loop_turns)
        return host->fail(
            WEFT_UNSUPPORTED,
            "opencl:%u ends a kernel's loops after %zu turns, and the cpu kernels need more; set "
            "WEFT_OPENCL_KERNELS to gpu",
            ordinal, found->limits.loop_turns);
    weft_backend_device *device = malloc(sizeof *device);
    if (!device)
        return memory_lack("a device");
    *device = (weft_backend_device){
        .ordinal = ordinal,
        .id = found->id,
        .is_cpu = found->is_cpu,
        .limits = found->limits,
        .launch_limits = found->launch_limits,
        .identity = identity_describe(found->platform, found->id),
        .keeps_binaries = platform_keeps_binaries(found->platform),
        .build_lock = PTHREAD_MUTEX_INITIALIZER,
    };
    weft_status status = device->identity ? device_start(device, found->platform) : memory_lack("a device");
    if (status)
        device_close(device);
    else
        *out = device;
    return status;
}

void device_close(weft_backend_device *device) {
    modules_release(device);
    if (device->service_queue)
        cl.ReleaseCommandQueue(device->service_queue);
    if (device->context)
        cl.ReleaseContext(device->context);
    pthread_mutex_destroy(&device->build_lock);
    free(device->identity);
    free(device);
}

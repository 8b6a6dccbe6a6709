#include "backends/opencl/memory.h"
#include "backends/opencl/device.h"
#include "common/slots.h"

/* In an allocation, CL_OUT_OF_RESOURCES too means that memory is short. */
static weft_status allocation_check(weft_backend_device *device, const char *call, cl_int code,
                                    size_t bytes) {
    weft_status status = device_check(device, call, code);
    if (status == WEFT_DEVICE_LOST ||
        (code != CL_OUT_OF_RESOURCES && code != CL_MEM_OBJECT_ALLOCATION_FAILURE))
        return status;
    return host->fail(WEFT_OUT_OF_MEMORY,
                      "opencl: %s failed with %s (%d) for %zu bytes; release buffers, or use smaller ones",
                      call, driver_error_name(code), code, bytes);
}

static weft_status buffer_create(weft_backend_device *device, cl_mem_flags flags, size_t bytes, cl_mem *out) {
    cl_int code = CL_SUCCESS;
    *out = cl.CreateBuffer(device->context, CL_MEM_READ_WRITE | flags, bytes, NULL, &code);
    return allocation_check(device, "clCreateBuffer", code, bytes);
}

/* A blocking write promises only that its source has been read, and this one must not land after the
 * buffer's first real use, on another queue. */
static weft_status buffer_touch(weft_backend_device *device, cl_mem buffer, size_t bytes) {
    static const char byte = 0;
    cl_event written = NULL;
    cl_int code =
        cl.EnqueueWriteBuffer(device->service_queue, buffer, CL_TRUE, 0, 1, &byte, 0, NULL, &written);
    if (code != CL_SUCCESS)
        return allocation_check(device, "clEnqueueWriteBuffer", code, bytes);
    code = execution_await(written);
    cl.ReleaseEvent(written);
    return driver_is_short(code) ? allocation_check(device, "clWaitForEvents", code, bytes)
                                 : execution_check(code);
}

/* A driver may put off allocating until first use, when it is too late to trim the pool and try again.
 * Writing one byte makes it allocate now. On a CPU that write would wait for a free core, and asking for
 * host memory has the same effect. */
weft_status memory_alloc(weft_backend_device *device, size_t bytes, weft_memory *out) {
    cl_mem buffer = NULL;
    weft_status status = buffer_create(device, device->is_cpu ? CL_MEM_ALLOC_HOST_PTR : 0, bytes, &buffer);
    if (status)
        return status;
    if (!device->is_cpu)
        status = buffer_touch(device, buffer, bytes);
    if (status)
        cl.ReleaseMemObject(buffer);
    else
        *out = (weft_memory)buffer;
    return status;
}

void memory_free(weft_backend_device *device, weft_memory memory, size_t bytes) {
    (void)device;
    (void)bytes;
    cl.ReleaseMemObject((cl_mem)memory);
}

/* OpenCL's pinned memory is a buffer in host memory that stays mapped. Only its address is ever used. */
weft_status pinned_alloc(weft_backend_device *device, size_t bytes, void **address, uintptr_t *handle) {
    cl_mem buffer = NULL;
    TRY(buffer_create(device, CL_MEM_ALLOC_HOST_PTR, bytes, &buffer));
    cl_int code = CL_SUCCESS;
    *address = cl.EnqueueMapBuffer(device->service_queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                   bytes, 0, NULL, NULL, &code);
    weft_status status = allocation_check(device, "clEnqueueMapBuffer", code, bytes);
    if (status)
        cl.ReleaseMemObject(buffer);
    else
        *handle = (uintptr_t)buffer;
    return status;
}

void pinned_free(weft_backend_device *device, void *address, uintptr_t handle) {
    cl.EnqueueUnmapMemObject(device->service_queue, (cl_mem)handle, address, 0, NULL, NULL);
    cl.Finish(device->service_queue);
    cl.ReleaseMemObject((cl_mem)handle);
}

weft_status memory_check_wrapped(weft_memory memory, memory_use use, size_t element_bytes) {
    memory_facts facts = memory_describe(memory);
    if (use == MEMORY_READ && (facts.flags & CL_MEM_WRITE_ONLY))
        return host->fail(WEFT_INVALID_ARGUMENT,
                          "opencl: a kernel would have to read cl_mem %p, which is CL_MEM_WRITE_ONLY; create "
                          "it with CL_MEM_READ_WRITE",
                          (void *)facts.handle);
    if (facts.address % element_bytes != 0)
        return host->fail(WEFT_INVALID_ARGUMENT,
                          "opencl: cl_mem %p uses host memory at %p, which is not aligned to its elements' "
                          "%zu bytes; align that memory, or create the buffer with CL_MEM_COPY_HOST_PTR",
                          (void *)facts.handle, (void *)facts.address, element_bytes);
    return WEFT_OK;
}

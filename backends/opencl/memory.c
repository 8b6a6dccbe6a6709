#include "backends/opencl/device.h"
#include "backends/opencl/slots.h"

/* Drivers hand a rectangle to copy engines whose pitches have 32 bits. */
#define MAX_RECTANGLE_PITCH ((size_t)INT32_MAX)

/* In an allocation, CL_OUT_OF_RESOURCES too means that memory is short. */
static weft_status allocation_check(const char *call, cl_int code, size_t bytes) {
    if (code != CL_OUT_OF_RESOURCES && code != CL_MEM_OBJECT_ALLOCATION_FAILURE)
        return driver_check(call, code);
    return host->fail(WEFT_OUT_OF_MEMORY,
                      "opencl: %s failed with %s (%d) for %zu bytes; release buffers, or use smaller ones",
                      call, driver_error_name(code), code, bytes);
}

static weft_status buffer_create(weft_backend_device *device, cl_mem_flags flags, size_t bytes, cl_mem *out) {
    cl_int code = CL_SUCCESS;
    *out = cl.CreateBuffer(device->context, CL_MEM_READ_WRITE | flags, bytes, NULL, &code);
    return allocation_check("clCreateBuffer", code, bytes);
}

/* A blocking write promises only that its source has been read, and this one must not land after the
 * buffer's first real use, on another queue. */
static weft_status buffer_touch(weft_backend_device *device, cl_mem buffer, size_t bytes) {
    static const char byte = 0;
    cl_event written = NULL;
    cl_int code =
        cl.EnqueueWriteBuffer(device->service_queue, buffer, CL_TRUE, 0, 1, &byte, 0, NULL, &written);
    if (code != CL_SUCCESS)
        return allocation_check("clEnqueueWriteBuffer", code, bytes);
    code = cl.WaitForEvents(1, &written);
    cl.ReleaseEvent(written);
    return allocation_check("clWaitForEvents", code, bytes);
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
    weft_status status = buffer_create(device, CL_MEM_ALLOC_HOST_PTR, bytes, &buffer);
    if (status)
        return status;
    cl_int code = CL_SUCCESS;
    *address = cl.EnqueueMapBuffer(device->service_queue, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                   bytes, 0, NULL, NULL, &code);
    status = allocation_check("clEnqueueMapBuffer", code, bytes);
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

typedef enum direction { UPLOAD, DOWNLOAD } direction;

static weft_status line_transfer(cl_command_queue queue, direction way, const weft_transfer_task *task,
                                 size_t row, size_t bytes) {
    cl_mem buffer = (cl_mem)task->memory;
    size_t offset = task->offset_bytes + row * task->memory_pitch;
    char *address = (char *)task->host + row * task->host_pitch;
    if (way == UPLOAD)
        return QUEUE_SUBMIT(EnqueueWriteBuffer, queue, buffer, CL_FALSE, offset, bytes, address, 0, NULL,
                            NULL);
    return QUEUE_SUBMIT(EnqueueReadBuffer, queue, buffer, CL_FALSE, offset, bytes, address, 0, NULL, NULL);
}

static weft_status rectangle_transfer(cl_command_queue queue, direction way, const weft_transfer_task *task,
                                      size_t rows) {
    cl_mem buffer = (cl_mem)task->memory;
    const size_t origin[3] = {task->offset_bytes, 0, 0}, host_origin[3] = {0, 0, 0};
    const size_t region[3] = {task->row_bytes, rows, 1};
    if (way == UPLOAD)
        return QUEUE_SUBMIT(EnqueueWriteBufferRect, queue, buffer, CL_FALSE, origin, host_origin, region,
                            task->memory_pitch, 0, task->host_pitch, 0, task->host, 0, NULL, NULL);
    return QUEUE_SUBMIT(EnqueueReadBufferRect, queue, buffer, CL_FALSE, origin, host_origin, region,
                        task->memory_pitch, 0, task->host_pitch, 0, task->host, 0, NULL, NULL);
}

static weft_status rows_transfer(cl_command_queue queue, direction way, const weft_transfer_task *task) {
    size_t widest = size_max(task->host_pitch, task->memory_pitch);
    if (widest == task->row_bytes)
        return line_transfer(queue, way, task, 0, task->rows * task->row_bytes);

    /* The last row goes alone, since some drivers want a whole pitch of the buffer after each row's start. */
    size_t row = task->rows > 2 && widest <= MAX_RECTANGLE_PITCH ? task->rows - 1 : 0;
    weft_status status = row > 0 ? rectangle_transfer(queue, way, task, row) : WEFT_OK;
    for (; row < task->rows && !status; row++)
        status = line_transfer(queue, way, task, row, task->row_bytes);
    return status;
}

static weft_status transfer_run(const weft_call *call, direction way, const weft_transfer_task *task) {
    weft_status status = rows_transfer(call_queue(call), way, task);
    /* Rows that were submitted before a failure must not outlive the caller's memory. */
    if (status)
        cl.Finish(call_queue(call));
    return status;
}

weft_status memory_upload(const weft_call *call, const weft_transfer_task *task) {
    return transfer_run(call, UPLOAD, task);
}

weft_status memory_download(const weft_call *call, const weft_transfer_task *task) {
    return transfer_run(call, DOWNLOAD, task);
}

/* The driver's own handles, going out and coming in. */
#include "backends/opencl/device.h"
#include "backends/opencl/memory.h"
#include "common/slots.h"

#include <stdlib.h>

uintptr_t device_native(weft_backend_device *device) {
    return (uintptr_t)device->context;
}

uintptr_t queue_native(weft_backend_device *device, weft_backend_queue *queue) {
    device->is_watched = true;
    return (uintptr_t)queue;
}

uintptr_t memory_native(weft_backend_device *device, weft_memory memory) {
    (void)device;
    return (uintptr_t)memory_describe(memory).handle;
}

/* For the first query of a handle, which the driver may not know. */
static weft_status handle_check(const char *type, uintptr_t handle, const char *call, cl_int code) {
    if (code == CL_SUCCESS || code == CL_OUT_OF_HOST_MEMORY || code == CL_OUT_OF_RESOURCES)
        return driver_status(call, code);
    return host->fail(WEFT_INVALID_ARGUMENT,
                      "opencl: %p is no %s (%s gives %s); pass one that has not been released",
                      (void *)handle, type, call, driver_error_name(code));
}

#define HANDLE_QUERY(type, handle, function, ...)                                                            \
    handle_check(#type, handle, "cl" #function, cl.function((type)(handle), __VA_ARGS__))

static weft_status root_find(uintptr_t device, cl_device_id *root) {
    weft_status status = WEFT_OK;
    for (cl_device_id parent = (cl_device_id)device; parent && !status;) {
        *root = parent;
        parent = NULL;
        cl_int code = cl.GetDeviceInfo(*root, CL_DEVICE_PARENT_DEVICE, sizeof(cl_device_id), &parent, NULL);
        /* A device from before OpenCL 1.2 does not know the query. */
        status = handle_check("cl_device_id", device, "clGetDeviceInfo",
                              code == CL_INVALID_VALUE ? CL_SUCCESS : code);
    }
    return status;
}

/* For a context of sub-devices, PoCL lists their root. */
static weft_status member_check(uintptr_t context, uintptr_t device, cl_device_id root) {
    size_t bytes = 0;
    TRY(HANDLE_QUERY(cl_context, context, GetContextInfo, CL_CONTEXT_DEVICES, 0, NULL, &bytes));
    cl_device_id *members = malloc(bytes);
    if (!members)
        return no_memory("a context's devices");
    weft_status status =
        DRIVER_CALL(GetContextInfo, (cl_context)context, CL_CONTEXT_DEVICES, bytes, members, NULL);
    bool is_member = false;
    for (size_t i = 0; i < bytes / sizeof(cl_device_id) && !status; i++)
        is_member |= members[i] == (cl_device_id)device || members[i] == root;
    free(members);
    if (status || is_member)
        return status;
    return host->fail(WEFT_INVALID_ARGUMENT,
                      "opencl: cl_device_id %p is not in cl_context %p; pass one of its CL_CONTEXT_DEVICES",
                      (void *)device, (void *)context);
}

weft_status device_find(uintptr_t context, uintptr_t device, uint32_t *ordinal, bool *is_usual) {
    if (!context || !device)
        return host->fail(WEFT_INVALID_ARGUMENT,
                          "opencl: the %s is 0; pass a cl_context and one of its cl_device_ids",
                          context ? "device" : "context");
    cl_device_id root = NULL;
    TRY(root_find(device, &root));
    TRY(member_check(context, device, root));
    for (*ordinal = 0; found_device_at(*ordinal); ++*ordinal) {
        if (found_device_at(*ordinal)->id == root) {
            *is_usual = (cl_device_id)device == root && (cl_context)context == device_usual_context(*ordinal);
            return WEFT_OK;
        }
    }
    return host->fail(
        WEFT_UNSUPPORTED,
        "opencl: cl_device_id %p is not one that Weft can use; choose one that `weft devices` lists",
        (void *)device);
}

weft_status device_wrap(uint32_t ordinal, uintptr_t context, uintptr_t device, weft_backend_device **out) {
    return device_create(ordinal, (cl_context)context, (cl_device_id)device, out);
}

static weft_status context_check(const weft_backend_device *device, const char *type, uintptr_t handle,
                                 cl_context context) {
    if (context == device->context)
        return WEFT_OK;
    return host->fail(WEFT_INVALID_ARGUMENT,
                      "opencl: %s %p belongs to another context (%p) than the device (%p); use "
                      "weft_device_wrap on that context",
                      type, (void *)handle, (void *)context, (void *)device->context);
}

weft_status queue_wrap(weft_backend_device *device, uintptr_t native, weft_backend_queue **out) {
    cl_command_queue queue = (cl_command_queue)native;
    if (!queue)
        return host->fail(WEFT_INVALID_ARGUMENT,
                          "opencl: the queue is 0, and OpenCL has no default one; pass a cl_command_queue");
    cl_context context = NULL;
    cl_device_id id = NULL;
    cl_command_queue_properties properties = 0;
    TRY(HANDLE_QUERY(cl_command_queue, native, GetCommandQueueInfo, CL_QUEUE_CONTEXT, sizeof(cl_context),
                     &context, NULL));
    TRY(context_check(device, "cl_command_queue", native, context));
    TRY(DRIVER_CALL(GetCommandQueueInfo, queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &id, NULL));
    TRY(DRIVER_CALL(GetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL));
    if (id != device->id)
        return host->fail(WEFT_INVALID_ARGUMENT,
                          "opencl: cl_command_queue %p is on another device (%p) than this one (%p); use "
                          "weft_device_wrap on that device",
                          (void *)queue, (void *)id, (void *)device->id);
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        return host->fail(WEFT_INVALID_ARGUMENT,
                          "opencl: cl_command_queue %p runs out of order; create it without "
                          "CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE",
                          (void *)queue);
    TRY(DRIVER_CALL(RetainCommandQueue, queue));
    device->is_watched = true;
    *out = (weft_backend_queue *)queue;
    return WEFT_OK;
}

#define MEMORY_QUERY(name, value)                                                                            \
    DRIVER_CALL(GetMemObjectInfo, (cl_mem)native, name, sizeof(__typeof__(value)), &(value), NULL)

static weft_status buffer_check(const weft_backend_device *device, uintptr_t native) {
    cl_context context = NULL;
    cl_mem_object_type type = 0;
    weft_status status =
        HANDLE_QUERY(cl_mem, native, GetMemObjectInfo, CL_MEM_CONTEXT, sizeof(cl_context), &context, NULL);
    if (!status)
        status = context_check(device, "cl_mem", native, context);
    if (!status)
        status = MEMORY_QUERY(CL_MEM_TYPE, type);
    if (!status && type != CL_MEM_OBJECT_BUFFER)
        return host->fail(WEFT_INVALID_ARGUMENT, "opencl: cl_mem %p is an image or a pipe; pass a buffer",
                          (void *)native);
    return status;
}

static weft_status buffer_describe(const weft_backend_device *device, uintptr_t native, size_t bytes,
                                   memory_facts *out) {
    size_t size = 0;
    cl_mem parent = NULL;
    void *address = NULL;
    *out = (memory_facts){.handle = (cl_mem)native};
    weft_status status = MEMORY_QUERY(CL_MEM_ASSOCIATED_MEMOBJECT, parent);
    if (!status)
        status = MEMORY_QUERY(CL_MEM_SIZE, size);
    if (!status)
        status = MEMORY_QUERY(CL_MEM_OFFSET, out->start);
    if (!status)
        status = MEMORY_QUERY(CL_MEM_FLAGS, out->flags);
    if (!status && (out->flags & CL_MEM_USE_HOST_PTR))
        status = MEMORY_QUERY(CL_MEM_HOST_PTR, address);
    out->whole = parent ? parent : out->handle;
    out->address = (uintptr_t)address;
    out->end = out->start + size;
    if (!status && size < bytes)
        return host->fail(WEFT_INVALID_ARGUMENT,
                          "opencl: cl_mem %p holds %zu bytes, not %zu; wrap no more than it has",
                          (void *)native, size, bytes);
    /* It need only have suited some device of the context. */
    size_t alignment = device->launch_limits.offset_alignment;
    if (!status && out->start % alignment != 0)
        return host->fail(WEFT_INVALID_ARGUMENT,
                          "opencl: sub-buffer %p starts at byte %zu, and this device needs a multiple of "
                          "%zu; wrap its parent, and take a view of that",
                          (void *)native, out->start, alignment);
    return status;
}

/* A sub-buffer keeps its parent alive. */
weft_status memory_wrap(weft_backend_device *device, uintptr_t native, size_t bytes, weft_wrapping *out) {
    memory_facts *facts = malloc(sizeof *facts);
    if (!facts)
        return no_memory("a wrapped buffer");
    weft_status status = buffer_check(device, native);
    if (!status)
        status = buffer_describe(device, native, bytes, facts);
    if (!status)
        status = DRIVER_CALL(RetainMemObject, facts->handle);
    if (status) {
        free(facts);
        return status;
    }
    out->memory = (weft_memory)facts + MEMORY_WRAPPED;
    out->flags = facts->flags & CL_MEM_READ_ONLY ? WEFT_WRAPPING_READ_ONLY : 0;
    out->whole = (weft_memory)facts->whole;
    out->start_bytes = facts->start;
    return WEFT_OK;
}

void memory_unwrap(weft_backend_device *device, weft_memory memory) {
    (void)device;
    cl.ReleaseMemObject(memory_describe(memory).handle);
    free((void *)(memory - MEMORY_WRAPPED));
}

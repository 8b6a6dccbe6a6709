/* Launches one of the user's kernels. Those take no offsets, so a view that does not start its allocation
 * becomes a sub-buffer, which the driver keeps until the launch is done. */
#include "backends/opencl/command.h"
#include "backends/opencl/memory.h"
#include "backends/opencl/program.h"
#include "common/slots.h"

#include <weft/launch.h>

static weft_status range_check(const launch_limits *limits, const weft_launch_task *task) {
    uint64_t groups = 1;
    for (int32_t axis = 0; axis < task->rank; axis++) {
        size_t items = task->groups[axis] * task->local[axis];
        if (items > limits->axis_items)
            return host->fail(
                WEFT_INVALID_ARGUMENT,
                "opencl: kernel %s has %zu work-items along axis %d, and the limit is %llu; give "
                "each work-item more to do",
                task->kernel->name, items, axis, (unsigned long long)limits->axis_items);
        if (__builtin_mul_overflow(groups, task->groups[axis], &groups) || groups > limits->groups)
            return host->fail(WEFT_INVALID_ARGUMENT,
                              "opencl: kernel %s has %zux%zux%zu groups, and the limit is %llu in all; use "
                              "larger groups, or several launches",
                              task->kernel->name, task->groups[0], task->groups[1], task->groups[2],
                              (unsigned long long)limits->groups);
    }
    return WEFT_OK;
}

static bool is_memory(const weft_argument *argument) {
    return argument->kind == WEFT_ARGUMENT_MEMORY && argument->memory;
}

/* A pooled allocation may be too large to be __constant, where the view is not. */
static bool needs_part(const weft_launch_task *task, size_t index) {
    return is_memory(&task->arguments[index]) &&
           (task->arguments[index].offset_bytes ||
            task->kernel->facts.parameters[index].kind == WEFT_PARAMETER_CONSTANT);
}

/* The argument's sub-buffer, or NULL. To use a buffer along with a part of it is undefined, and so is writing
 * through two parts that overlap: an allocation's views all become parts or none does, and equal views share
 * one. A wrapped sub-buffer cannot be cut again, so its parts are its parent's. `parts` holds those of the
 * earlier arguments. */
static weft_status part_get(const weft_launch_task *task, size_t index, cl_mem *parts) {
    const weft_argument *argument = &task->arguments[index];
    memory_facts own = memory_describe(is_memory(argument) ? argument->memory : 0);
    cl_buffer_region region = {own.start + argument->offset_bytes, argument->bytes};
    bool needed = false;
    parts[index] = NULL;
    for (size_t i = 0; i < task->argument_count && is_memory(argument); i++) {
        const weft_argument *other = &task->arguments[i];
        memory_facts theirs = memory_describe(is_memory(other) ? other->memory : 0);
        if (theirs.whole != own.whole)
            continue;
        if (i < index && parts[i] && theirs.start + other->offset_bytes == region.origin &&
            other->bytes == region.size) {
            weft_status status = DRIVER_CALL(RetainMemObject, parts[i]);
            parts[index] = status ? NULL : parts[i];
            return status;
        }
        needed |= needs_part(task, i) || theirs.handle != own.handle;
    }
    if (!needed)
        return WEFT_OK;
    cl_int code = CL_SUCCESS;
    /* With no flags it has its parent's, which may allow less than reading and writing. */
    parts[index] = cl.CreateSubBuffer(own.whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &code);
    return driver_status("clCreateSubBuffer", code);
}

static weft_status argument_set(const weft_launch_task *task, cl_uint index, cl_mem part) {
    const weft_argument *argument = &task->arguments[index];
    const weft_backend_kernel *kernel = task->kernel;
    cl_mem buffer = part || !is_memory(argument) ? part : memory_describe(argument->memory).handle;
    cl_int code = CL_SUCCESS;
    if (argument->kind == WEFT_ARGUMENT_MEMORY)
        code = cl.SetKernelArg(kernel->handle, index, sizeof(cl_mem), &buffer);
    else if (argument->kind == WEFT_ARGUMENT_VALUE)
        code = cl.SetKernelArg(kernel->handle, index, argument->bytes, argument->value);
    else /* OpenCL refuses a size of 0. */
        code = cl.SetKernelArg(kernel->handle, index, size_max(argument->bytes, 1), NULL);
    if (code == CL_INVALID_ARG_SIZE)
        return host->fail(
            WEFT_INVALID_ARGUMENT,
            "opencl: the driver refuses %zu bytes for parameter %s of kernel %s; pass the size of "
            "its type",
            argument->bytes, kernel->facts.parameters[index].name, kernel->name);
    return driver_status("clSetKernelArg", code);
}

static weft_status range_enqueue(const weft_call *call, const weft_launch_task *task) {
    const weft_backend_kernel *kernel = task->kernel;
    size_t items[3], group_size = 1;
    for (size_t axis = 0; axis < 3; axis++) {
        items[axis] = task->groups[axis] * task->local[axis];
        group_size *= task->local[axis];
    }
    command run;
    COMMAND_ENQUEUE(&run, call, EnqueueNDRangeKernel, kernel->handle, (cl_uint)task->rank, NULL, items,
                    task->local, 0, NULL);
    weft_status status = command_submit(&run);
    if (status != WEFT_DEVICE_LOST && group_size > kernel->sure_group_size &&
        (run.code == CL_INVALID_WORK_GROUP_SIZE || run.code == CL_OUT_OF_RESOURCES))
        return host->fail(WEFT_INVALID_ARGUMENT,
                          "opencl: the device cannot hold a group of %zu for kernel %s; use at most %zu",
                          group_size, kernel->name, kernel->sure_group_size);
    return status;
}

/* `parts` is NULL if no argument has one. */
static weft_status submit(const weft_call *call, const weft_launch_task *task, const cl_mem *parts) {
    weft_status status = WEFT_OK;
    pthread_mutex_lock(&task->kernel->lock);
    for (cl_uint i = 0; i < task->argument_count && !status; i++)
        status = argument_set(task, i, parts ? parts[i] : NULL);
    if (!status)
        status = range_enqueue(call, task);
    pthread_mutex_unlock(&task->kernel->lock);
    return status;
}

static weft_status submit_with_parts(const weft_call *call, const weft_launch_task *task) {
    weft_status status = WEFT_OK;
    cl_mem parts[WEFT_MAX_ARGS] = {0};
    size_t made = 0;
    while (made < task->argument_count && !status)
        status = part_get(task, made++, parts);
    if (!status)
        status = submit(call, task, parts);
    for (size_t i = 0; i < made; i++) {
        if (parts[i])
            cl.ReleaseMemObject(parts[i]);
    }
    return status;
}

/* Only a pointer to const is sure to be read, and only a built-in type's alignment is known. */
static weft_status argument_check(const weft_argument *argument, const weft_parameter *parameter) {
    return memory_check(argument->memory,
                        parameter->flags & WEFT_PARAMETER_POINTS_TO_CONST ? MEMORY_READ : MEMORY_WRITTEN,
                        size_max(type_bytes(parameter->type), 1));
}

weft_status kernel_launch(const weft_call *call, const weft_launch_task *task) {
    weft_status status = range_check(&call->device->launch_limits, task);
    bool may_need_parts = false;
    for (size_t i = 0; i < task->argument_count && !status; i++) {
        const weft_argument *argument = &task->arguments[i];
        bool is_wrapped = is_memory(argument) && (argument->memory & MEMORY_WRAPPED);
        if (is_wrapped)
            status = argument_check(argument, &task->kernel->facts.parameters[i]);
        may_need_parts |= is_wrapped || needs_part(task, i);
    }
    if (status)
        return status;
    return may_need_parts ? submit_with_parts(call, task) : submit(call, task, NULL);
}

#include "backends/opencl/launch.h"
#include "backends/opencl/tiling.h"

_Static_assert(KERNEL_MAX_RANK == WEFT_MAX_RANK, "the kernels must hold every axis");

/* Keeps each launch's ids within 31 bits, which is all that some devices have. */
#define MAX_LAUNCH_ITEMS ((size_t)1 << 30)

/* Keeps the first error, so that a run of arguments needs one check. */
typedef struct argument_list {
    cl_kernel handle;
    cl_uint next;
    cl_int code;
} argument_list;

static void argument_add(argument_list *list, size_t bytes, const void *value) {
    if (list->code == CL_SUCCESS)
        list->code = cl.SetKernelArg(list->handle, list->next++, bytes, value);
}

static void axes_add(argument_list *list, const weft_axes *axes) {
    kernel_axes layout = {.rank = axes->rank, .count = (kernel_long)axes->count};
    for (int32_t axis = 0; axis < axes->rank; axis++)
        layout.shape[axis] = (kernel_long)axes->shape[axis];
    argument_add(list, sizeof layout, &layout);
}

static void operand_add(argument_list *list, const weft_operand *operand, int32_t rank) {
    kernel_operand layout = {
        .offset = (kernel_long)operand->offset,
        .row_stride = operand->row_stride,
        .col_stride = operand->col_stride,
    };
    for (int32_t axis = 0; axis < rank; axis++)
        layout.strides[axis] = operand->strides[axis];
    cl_mem buffer = (cl_mem)operand->memory;
    argument_add(list, sizeof(cl_mem), &buffer);
    argument_add(list, sizeof layout, &layout);
}

static weft_status groups_enqueue(cl_command_queue queue, cl_kernel handle, const launch *work,
                                  size_t first_group, size_t groups) {
    argument_list list = {.handle = handle};
    kernel_long first = (kernel_long)first_group;
    argument_add(&list, sizeof first, &first);
    axes_add(&list, work->axes);
    argument_add(&list, work->plan_bytes, work->plan);
    for (size_t i = 0; i < LAUNCH_MAX_OPERANDS && work->operands[i]; i++)
        operand_add(&list, work->operands[i], work->axes->rank);
    if (work->grid.local_bytes)
        argument_add(&list, work->grid.local_bytes, NULL);
    if (list.code != CL_SUCCESS)
        return driver_check("clSetKernelArg", list.code);

    size_t items = groups * work->grid.group_size;
    return DRIVER_CALL(EnqueueNDRangeKernel, queue, handle, 1, NULL, &items, &work->grid.group_size, 0, NULL,
                       NULL);
}

weft_status launch_submit(const weft_call *call, kernel *target, const launch *work) {
    size_t most = MAX_LAUNCH_ITEMS / work->grid.group_size, groups = work->grid.groups;
    weft_status status = WEFT_OK;
    pthread_mutex_lock(&target->lock);
    for (size_t first = 0; first < groups && !status; first += most)
        status =
            groups_enqueue(call_queue(call), target->handle, work, first, size_min(most, groups - first));
    pthread_mutex_unlock(&target->lock);
    return status ? status : DRIVER_CALL(Flush, call_queue(call));
}

weft_status tiles_launch(const weft_call *call, module_key key, const weft_axes *axes,
                         const weft_operand *const *operands, size_t count) {
    kernel *tiles = NULL;
    weft_status status = module_get(call->device, key, 0, &tiles);
    if (status)
        return status;
    tiling_plan plan = tiling_choose(&tiles->limits, host->dtype_size(key.dtype), axes, operands, count);
    launch work = {plan.grid, &plan.rows, &plan.tiling, sizeof plan.tiling, {NULL}};
    for (size_t i = 0; i < count; i++)
        work.operands[i] = &plan.operands[i];
    return launch_submit(call, tiles, &work);
}

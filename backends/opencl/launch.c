#include "backends/opencl/launch.h"
#include "backends/opencl/command.h"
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

static bool operands_collide(const launch *work) {
    bool collide = false;
    for (size_t i = 1; i < LAUNCH_MAX_OPERANDS && work->operands[i]; i++) {
        for (size_t j = 0; j < i; j++)
            collide |= memories_collide(work->operands[i]->memory, work->operands[j]->memory);
    }
    return collide;
}

static void operand_add(argument_list *list, const weft_operand *operand, int32_t rank, bool in_whole,
                        size_t element_bytes) {
    memory_facts memory = memory_describe(operand->memory);
    kernel_operand layout = {
        .offset = (kernel_long)(operand->offset + (in_whole ? memory.start / element_bytes : 0)),
        .row_stride = operand->row_stride,
        .col_stride = operand->col_stride,
    };
    for (int32_t axis = 0; axis < rank; axis++)
        layout.strides[axis] = operand->strides[axis];
    argument_add(list, sizeof(cl_mem), in_whole ? &memory.whole : &memory.handle);
    argument_add(list, sizeof layout, &layout);
}

static weft_status groups_enqueue(const weft_call *call, const kernel *target, const launch *work,
                                  size_t first_group, size_t groups) {
    argument_list list = {.handle = target->handle};
    kernel_long first = (kernel_long)first_group;
    argument_add(&list, sizeof first, &first);
    axes_add(&list, work->axes);
    argument_add(&list, work->plan_bytes, work->plan);
    bool in_whole = operands_collide(work);
    for (size_t i = 0; i < LAUNCH_MAX_OPERANDS && work->operands[i]; i++)
        operand_add(&list, work->operands[i], work->axes->rank, in_whole,
                    i == 0 && work->first_bytes ? work->first_bytes : target->element_bytes);
    if (work->grid.local_bytes)
        argument_add(&list, work->grid.local_bytes, NULL);
    if (list.code != CL_SUCCESS)
        return driver_status("clSetKernelArg", list.code);

    size_t items = groups * work->grid.group_size;
    command run;
    COMMAND_ENQUEUE(&run, call, EnqueueNDRangeKernel, target->handle, 1, NULL, &items, &work->grid.group_size,
                    0, NULL);
    return command_submit(&run);
}

weft_status launch_submit(const weft_call *call, kernel *target, const launch *work) {
    size_t most = MAX_LAUNCH_ITEMS / work->grid.group_size, groups = work->grid.groups;
    weft_status status = WEFT_OK;
    pthread_mutex_lock(&target->lock);
    for (size_t first = 0; first < groups && !status; first += most)
        status = groups_enqueue(call, target, work, first, size_min(most, groups - first));
    pthread_mutex_unlock(&target->lock);
    return status;
}

weft_status tiles_launch(const weft_call *call, module_key key, size_t first_bytes, const weft_axes *axes,
                         const weft_operand *const *operands, size_t count) {
    kernel *tiles = NULL;
    TRY(module_kernel(call->device, key, 0, &tiles));
    tiling_plan plan = tiling_choose(&tiles->limits, host->dtype_size(key.dtype), axes, operands, count);
    launch work = {plan.grid, &plan.rows, &plan.tiling, sizeof plan.tiling, .first_bytes = first_bytes};
    for (size_t i = 0; i < count; i++)
        work.operands[i] = &plan.operands[i];
    return launch_submit(call, tiles, &work);
}

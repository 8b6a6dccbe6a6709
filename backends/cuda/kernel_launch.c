/* Launching a user's kernel: no lock and no allocation, once the variant that it needs is loaded. */
#include <weft/launch.h>

#include "backends/cuda/program.h"
#include "common/slots.h"

/* Only OpenCL C gets here with too many groups in y or z: the core holds the others to CUDA's limits. */
static weft_status exchange_axes(const weft_launch_task *task, size_t grid[3], int *wide) {
    *wide = grid[1] > PROGRAM_GRID_YZ_MAX ? 1 : 2;
    grid[0] = task->groups[*wide];
    grid[*wide] = task->groups[0];
    if (grid[1] <= PROGRAM_GRID_YZ_MAX && grid[2] <= PROGRAM_GRID_YZ_MAX)
        return WEFT_OK;
    return host->fail(WEFT_INVALID_ARGUMENT,
                      "%s is launched with %zu x %zu x %zu groups, and CUDA allows more than %d along one "
                      "axis only; use larger groups, or several launches",
                      task->kernel->entry->name, task->groups[0], task->groups[1], task->groups[2],
                      PROGRAM_GRID_YZ_MAX);
}

static weft_status attempt(const weft_call *call, const weft_launch_task *task) {
    weft_backend_kernel *kernel = task->kernel;
    size_t grid[3] = {task->groups[0], task->groups[1], task->groups[2]};
    int rank = kernel->program->reads_rank ? task->rank : 1, wide = 0;
    if (grid[1] > PROGRAM_GRID_YZ_MAX || grid[2] > PROGRAM_GRID_YZ_MAX)
        TRY(exchange_axes(task, grid, &wide));
    cu_function function = kernel->functions[rank - 1][wide];
    if (!function)
        TRY(kernel_variant(call->device, kernel, rank, wide, &function));

    /* The driver reads as many of these as the kernel has parameters, so not the size of extern __shared__.
     */
    void *values[WEFT_MAX_ARGS];
    uint64_t words[WEFT_MAX_ARGS], shared_bytes = 0;
    for (size_t i = 0; i < task->argument_count; i++) {
        const weft_argument *argument = &task->arguments[i];
        values[i] = &words[i];
        if (argument->kind == WEFT_ARGUMENT_MEMORY) {
            words[i] = argument->memory + argument->offset_bytes;
        } else if (argument->kind == WEFT_ARGUMENT_VALUE) {
            values[i] = (void *)argument->value;
        } else {
            words[i] = (shared_bytes + PROGRAM_LOCAL_ALIGNMENT - 1) & -(uint64_t)PROGRAM_LOCAL_ALIGNMENT;
            shared_bytes = words[i] + argument->bytes;
        }
    }
    return DRIVER_ENQUEUE(call->device, cuLaunchKernel, function, (unsigned)grid[0], (unsigned)grid[1],
                          (unsigned)grid[2], (unsigned)task->local[0], (unsigned)task->local[1],
                          (unsigned)task->local[2], (unsigned)shared_bytes, call->queue->stream, values,
                          NULL);
}

weft_status kernel_launch(const weft_call *call, const weft_launch_task *task) {
    TRY(queue_check(call->device, call->queue));
    weft_status status = attempt(call, task);
    return device_made_room(call, status) ? attempt(call, task) : status;
}

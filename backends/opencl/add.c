#include "backends/opencl/embedded.h"
#include "backends/opencl/launch.h"
#include "backends/opencl/slots.h"

enum { ADD_TILES, ADD_RUNS };

static const module_source gpu_source = {
    "add", {embedded_tile_cl, embedded_add_cl}, {[ADD_TILES] = "add_tiles", [ADD_RUNS] = "add_runs"}};
static const module_source cpu_source = {
    "add", {embedded_vector_cpu_cl, embedded_tile_cpu_cl, embedded_add_cpu_cl}, {[ADD_TILES] = "add_tiles"}};

/* A buffer starts on a boundary of the largest vector type, so the offset decides. */
static bool operand_has_runs(const weft_operand *operand) {
    return operand->strides[0] == 1 && operand->offset % TILING_ITEM_ELEMENTS == 0;
}

weft_status add_run(const weft_call *call, const weft_add_task *task) {
    bool on_cpu = call->device->limits.cpu_kernels;
    bool by_runs = !on_cpu && task->axes.rank == 1 && operand_has_runs(&task->a) &&
                   operand_has_runs(&task->b) && operand_has_runs(&task->out);
    kernel *chosen = NULL;
    module_key key = {on_cpu ? &cpu_source : &gpu_source, task->dtype, NULL};
    weft_status status = kernel_get(call->device, key, by_runs ? ADD_RUNS : ADD_TILES, &chosen);
    if (status)
        return status;

    /* One row takes the same number of groups by runs as by tiles. */
    const weft_operand *operands[] = {&task->a, &task->b, &task->out};
    tiling_plan plan =
        tiling_choose(&chosen->limits, host->dtype_size(task->dtype), &task->axes, operands, 3);
    launch work = {plan.grid,
                   &plan.rows,
                   &plan.tiling,
                   sizeof plan.tiling,
                   {&plan.operands[0], &plan.operands[1], &plan.operands[2]}};
    return kernel_launch(call, chosen, &work);
}

#include "backends/opencl/embedded.h"
#include "backends/opencl/launch.h"
#include "backends/opencl/slots.h"
#include "backends/opencl/tiling.h"

static const module_source gpu_source = {"add", {embedded_tile_cl, embedded_add_cl}, {"add_tiles"}};
static const module_source cpu_source = {
    "add", {embedded_vector_cpu_cl, embedded_tile_cpu_cl, embedded_add_cpu_cl}, {"add_tiles"}};

weft_status add_run(const weft_call *call, const weft_add_task *task) {
    kernel *tiles = NULL;
    module_key key = {call->device->limits.cpu_kernels ? &cpu_source : &gpu_source, task->dtype, NULL};
    weft_status status = module_get(call->device, key, 0, &tiles);
    if (status)
        return status;
    const weft_operand *operands[] = {&task->a, &task->b, &task->out};
    tiling_plan plan = tiling_choose(&tiles->limits, host->dtype_size(task->dtype), &task->axes, operands, 3);
    launch work = {plan.grid,
                   &plan.rows,
                   &plan.tiling,
                   sizeof plan.tiling,
                   {&plan.operands[0], &plan.operands[1], &plan.operands[2]}};
    return kernel_launch(call, tiles, &work);
}

#include "backends/opencl/embedded.h"
#include "backends/opencl/launch.h"
#include "common/slots.h"

static const module_source gpu_source = {"add", {embedded_tile_cl, embedded_add_cl}, {"add_tiles"}};
static const module_source cpu_source = {
    "add", {embedded_vector_cpu_cl, embedded_tile_cpu_cl, embedded_add_cpu_cl}, {"add_tiles"}};

weft_status add_submit(const weft_call *call, const weft_add_task *task) {
    module_key key = {call->device->limits.cpu_kernels ? &cpu_source : &gpu_source, .dtype = task->dtype};
    const weft_operand *operands[] = {&task->a, &task->b, &task->out};
    size_t bytes = host->dtype_size(task->dtype);
    weft_status status = operands_check(&task->a, &task->b, &task->out, bytes);
    return status ? status : tiles_launch(call, key, bytes, &task->axes, operands, 3);
}

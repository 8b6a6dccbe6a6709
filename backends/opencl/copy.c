#include "backends/opencl/embedded.h"
#include "backends/opencl/launch.h"
#include "backends/opencl/slots.h"

static const module_source gpu_source = {"copy", {embedded_tile_cl, embedded_copy_cl}, {"copy_tiles"}};
static const module_source cpu_source = {
    "copy", {embedded_vector_cpu_cl, embedded_tile_cpu_cl, embedded_copy_cpu_cl}, {"copy_tiles"}};

weft_status copy_submit(const weft_call *call, const weft_copy_task *task) {
    size_t bytes = task->element_bytes;
    bool on_cpu = call->device->limits.cpu_kernels;
    /* A GPU's driver copies at full speed, where a CPU's may use one core. */
    if (!on_cpu && task->axes.rank == 1 && task->from.strides[0] == 1 && task->to.strides[0] == 1)
        return QUEUE_SUBMIT(EnqueueCopyBuffer, call_queue(call), (cl_mem)task->from.memory,
                            (cl_mem)task->to.memory, task->from.offset * bytes, task->to.offset * bytes,
                            task->axes.count * bytes, 0, NULL, NULL);

    module_key key = {on_cpu ? &cpu_source : &gpu_source, .dtype = dtype_unsigned(bytes)};
    const weft_operand *operands[] = {&task->from, &task->to};
    return tiles_launch(call, key, &task->axes, operands, 2);
}

#include "backends/opencl/command.h"
#include "backends/opencl/embedded.h"
#include "backends/opencl/launch.h"
#include "common/slots.h"

static const module_source gpu_source = {"copy", {embedded_tile_cl, embedded_copy_cl}, {"copy_tiles"}};
static const module_source cpu_source = {
    "copy", {embedded_vector_cpu_cl, embedded_tile_cpu_cl, embedded_copy_cpu_cl}, {"copy_tiles"}};

static weft_status dense_submit(const weft_call *call, const weft_copy_task *task) {
    size_t bytes = task->element_bytes;
    memory_facts from = memory_describe(task->from.memory), to = memory_describe(task->to.memory);
    size_t from_at = task->from.offset * bytes, to_at = task->to.offset * bytes;
    if (memories_collide(task->from.memory, task->to.memory)) {
        from.handle = to.handle = from.whole;
        from_at += from.start;
        to_at += to.start;
    }
    command copy;
    COMMAND_ENQUEUE(&copy, call, EnqueueCopyBuffer, from.handle, to.handle, from_at, to_at,
                    task->axes.count * bytes, 0, NULL);
    return command_submit(&copy);
}

weft_status copy_submit(const weft_call *call, const weft_copy_task *task) {
    bool on_cpu = call->device->limits.cpu_kernels;
    bool is_dense = task->axes.rank == 1 && task->from.strides[0] == 1 && task->to.strides[0] == 1;
    /* A GPU's driver copies at full speed, where a CPU's may use one core. Either copies what no kernel may.
     */
    weft_status status = operands_check(&task->from, NULL, &task->to, task->element_bytes);
    if (is_dense && (!on_cpu || status))
        return dense_submit(call, task);

    module_key key = {on_cpu ? &cpu_source : &gpu_source, .dtype = dtype_unsigned(task->element_bytes)};
    const weft_operand *operands[] = {&task->from, &task->to};
    return status ? status : tiles_launch(call, key, task->element_bytes, &task->axes, operands, 2);
}

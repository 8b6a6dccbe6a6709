#include "backends/opencl/embedded.h"
#include "backends/opencl/launch.h"
#include "common/slots.h"

static const module_source gpu_source = {
    "convert", {embedded_tile_cl, embedded_conversion_cl, embedded_copy_cl}, {"copy_tiles"}};
static const module_source cpu_source = {
    "convert",
    {embedded_vector_cpu_cl, embedded_tile_cpu_cl, embedded_conversion_cl, embedded_convert_cpu_cl},
    {"convert_tiles"}};

#define PAIR(from, to) [WEFT_##from][WEFT_##to] = "-DFROM=" #from " -DTO=" #to
#define BOTH_WAYS(a, b) PAIR(a, b), PAIR(b, a)

static const char *const defines[WEFT_F64 + 1][WEFT_F64 + 1] = {
    BOTH_WAYS(F16, BF16), BOTH_WAYS(F16, F32),  BOTH_WAYS(F16, F64),
    BOTH_WAYS(BF16, F32), BOTH_WAYS(BF16, F64), BOTH_WAYS(F32, F64),
};

weft_status convert_submit(const weft_call *call, const weft_convert_task *task) {
    size_t from_bytes = host->dtype_size(task->from_dtype), bytes = host->dtype_size(task->to_dtype);
    module_key key = {call->device->limits.cpu_kernels ? &cpu_source : &gpu_source, dtype_unsigned(bytes),
                      .defines = defines[task->from_dtype][task->to_dtype]};
    const weft_operand *operands[] = {&task->from, &task->to};
    weft_status status = memory_check(task->from.memory, MEMORY_READ, from_bytes);
    if (!status)
        status = memory_check(task->to.memory, MEMORY_WRITTEN, bytes);
    return status ? status : tiles_launch(call, key, from_bytes, &task->axes, operands, 2);
}

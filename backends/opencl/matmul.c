#include "backends/opencl/matmul.h"
#include "common/slots.h"

#include <string.h>

kernel_bits scalar_bits(weft_dtype dtype, double value) {
    float narrow = (float)value;
    uint32_t narrow_bits;
    uint64_t wide_bits;
    memcpy(&narrow_bits, &narrow, sizeof narrow_bits);
    memcpy(&wide_bits, &value, sizeof wide_bits);
    return dtype == WEFT_F64 ? wide_bits : narrow_bits;
}

/* An fma in software is many times slower, and Mesa's flushes subnormals that its multiplication keeps. */
module_key product_key(const weft_backend_device *device, const weft_matmul_task *task,
                       const module_source *source, const char *defines) {
    bool unfused =
        device->limits.emulates_fma && task->dtype == WEFT_F32 && task->precision != WEFT_PRECISION_IEEE;
    return (module_key){source, task->dtype, defines, unfused};
}

kernel_product product_describe(const weft_matmul_task *task) {
    return (kernel_product){
        .m = (kernel_long)task->m,
        .n = (kernel_long)task->n,
        .k = (kernel_long)task->k,
        .k_span = (kernel_long)task->k,
        .parts = 1,
        .alpha = scalar_bits(task->dtype, task->alpha),
        .beta = scalar_bits(task->dtype, task->beta),
    };
}

bool packed_allocate(const weft_call *call, const weft_matmul_task *task, const weft_operand *input,
                     size_t elements, weft_axes *distinct, weft_operand *packed) {
    *distinct = task->axes;
    distinct->count = 1;
    *packed = (weft_operand){0};
    for (int32_t axis = distinct->rank - 1; axis >= 0; axis--) {
        if (input->strides[axis] == 0)
            distinct->shape[axis] = 1;
        else
            packed->strides[axis] = (ptrdiff_t)(distinct->count * elements);
        distinct->count *= distinct->shape[axis];
    }
    size_t bytes = 0;
    return !__builtin_mul_overflow(distinct->count, elements, &bytes) &&
           !__builtin_mul_overflow(bytes, host->dtype_size(task->dtype), &bytes) &&
           host->scratch(call, bytes, &packed->memory) == WEFT_OK;
}

weft_status matmul_submit(const weft_call *call, const weft_matmul_task *task) {
    size_t bytes = host->dtype_size(task->dtype);
    weft_status status = operands_check(&task->a, &task->b, &task->c, bytes);
    if (!status && task->beta != 0)
        status = memory_check(task->c.memory, MEMORY_READ, bytes);
    if (status)
        return status;
    return call->device->limits.cpu_kernels ? matmul_cpu_submit(call, task) : matmul_gpu_submit(call, task);
}

#include "backends/cuda/product.h"
#include "backends/cuda/slots.h"

static matmul_element element_of(weft_dtype dtype) {
    switch (dtype) {
    case WEFT_F16: return ELEMENT_F16;
    case WEFT_BF16: return ELEMENT_BF16;
    case WEFT_F32: return ELEMENT_F32;
    default: return ELEMENT_F64;
    }
}

static matmul_params describe(const weft_matmul_task *task) {
    size_t size = host->dtype_size(task->dtype);
    return (matmul_params){.axes = launch_axes(&task->axes),
                           .a = launch_operand(&task->a, size),
                           .b = launch_operand(&task->b, size),
                           .c = launch_operand(&task->c, host->dtype_size(task->c_dtype)),
                           .m = task->m,
                           .n = task->n,
                           .k = task->k,
                           .alpha = task->alpha,
                           .beta = task->beta,
                           .element = element_of(task->dtype),
                           .c_element = element_of(task->c_dtype),
                           .parts = 1,
                           .part_k = task->k};
}

weft_status matmul_submit(const weft_call *call, const weft_matmul_task *task) {
    workspace partials = {0};
    product whole = {call, describe(task), &partials};
    return plain_submit(&whole);
}

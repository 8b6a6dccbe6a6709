/* Which kernel a product goes to. */
#include "backends/cuda/matmul_pack.h"
#include "backends/cuda/slots.h"

/* Packing pays only if it is small beside the arithmetic that it speeds up. These count the multiply-adds
 * that each byte of workspace must serve, and those that pay for the extra launches. */
enum { SPLIT_WORK_PER_BYTE = 28, SPLIT_WORK_FIXED = 1 << 27, TF32_WORK_PER_BYTE = 8 };

/* Below this, plain sums are so short that their error is smaller than that of the tensor cores' rounding. */
enum { SPLIT_K_MIN = 256 };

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

/* The data-centre GPUs (A100, H100, B200): by their published rates, bf16 on tensor cores is about 15 times
 * f32 or more, and f64 has them too. On the others it is at most 4 times, and six products are a loss. */
static bool has_fast_tensor_cores(const device_limits *limits) {
    return limits->major >= 8 && limits->major <= 10 && limits->minor == 0;
}

static bool is_worth_packing(const matmul_params *p, matmul_element element, double per_byte, double fixed) {
    double work = (double)p->axes.count * (double)p->m * (double)p->n * (double)p->k;
    return work >= fixed && work >= fixed + per_byte * (double)pack_bytes(*p, element);
}

weft_status matmul_submit(const weft_call *call, const weft_matmul_task *task) {
    workspace partials = {0};
    product self = {call, describe(task), &partials};
    const matmul_params *p = &self.params;
    bool fast = has_fast_tensor_cores(&call->device->limits);
    if (call->device->tier < TIER_SM_80 || plain_is_best(&self))
        return plain_submit(&self);
    if (p->element == ELEMENT_F64)
        return fast ? dmma_submit(&self) : plain_submit(&self);
    if (p->element != ELEMENT_F32)
        return panels_submit(&self, p->element);
    if (task->precision == WEFT_PRECISION_TF32 && is_worth_packing(p, ELEMENT_F32, TF32_WORK_PER_BYTE, 0))
        return panels_submit(&self, ELEMENT_F32);
    if (task->precision == WEFT_PRECISION_DEFAULT && fast && p->k >= SPLIT_K_MIN &&
        is_worth_packing(p, ELEMENT_SPLIT, SPLIT_WORK_PER_BYTE, SPLIT_WORK_FIXED))
        return panels_submit(&self, ELEMENT_SPLIT);
    return plain_submit(&self);
}

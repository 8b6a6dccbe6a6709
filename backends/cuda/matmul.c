/* Which kernel a product goes to. */
#include "backends/cuda/matmul_pack.h"
#include "backends/cuda/slots.h"

/* Packing pays only if it is small beside the arithmetic that it speeds up. Costs are counted in the plain
 * kernel's multiply-adds. */
enum {
    SPLIT_COST_PER_BYTE = 15,     /* of workspace */
    SPLIT_COST_FIXED = 200000000, /* the extra launches */
    SPLIT_SPEED_UP = 5,           /* over a plain kernel on the middling shapes where the choice is close */
    SPLIT_TILE = 128,
    TF32_COST_PER_BYTE = 8
};

/* Below this, writing c takes most of the time, and a plain sum's error is as small. */
enum { SPLIT_K_MIN = 64 };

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

static double count_work(const matmul_params *p, uint64_t tile) {
    return (double)p->axes.count * (double)p->k * (double)(divide_up(p->m, tile) * tile) *
           (double)(divide_up(p->n, tile) * tile);
}

static bool is_worth_splitting(const product *self) {
    const matmul_params *p = &self->params;
    double saved = count_work(p, 1) - count_work(p, SPLIT_TILE) / SPLIT_SPEED_UP - SPLIT_COST_FIXED;
    return p->k >= SPLIT_K_MIN && saved > 0 &&
           saved >= SPLIT_COST_PER_BYTE * (double)pack_bytes(*self, ELEMENT_SPLIT);
}

static bool is_worth_tf32(const product *self) {
    return count_work(&self->params, 1) >= TF32_COST_PER_BYTE * (double)pack_bytes(*self, ELEMENT_F32);
}

weft_status matmul_submit(const weft_call *call, const weft_matmul_task *task) {
    workspace partials = {0};
    product self = {call, describe(task), &partials, WHOLE_NEITHER};
    const matmul_params *p = &self.params;
    bool fast = has_fast_tensor_cores(&call->device->limits);
    if (call->device->tier < TIER_SM_80 || plain_is_best(&self))
        return plain_submit(&self);
    if (p->element == ELEMENT_F64)
        return fast ? dmma_submit(&self) : plain_submit(&self);
    if (p->element != ELEMENT_F32)
        return panels_submit(&self, p->element);
    if (task->precision == WEFT_PRECISION_TF32 && is_worth_tf32(&self))
        return panels_submit(&self, ELEMENT_F32);
    if (task->precision == WEFT_PRECISION_DEFAULT && fast && is_worth_splitting(&self))
        return panels_submit(&self, ELEMENT_SPLIT);
    return plain_submit(&self);
}

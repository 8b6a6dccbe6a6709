/* Which kernel a product goes to. */
#include "backends/cuda/matmul_pack.h"
#include "common/slots.h"

/* Packing pays only if it is small beside the arithmetic that it speeds up. Costs are counted in the plain
 * kernel's multiply-adds. */
enum {
    SPLIT_COST_PER_BYTE = 15,     /* of workspace */
    SPLIT_COST_FIXED = 200000000, /* the extra launches */
    SPLIT_SPEED_UP = 5,           /* over a plain kernel on the middling shapes where the choice is close */
    TF32_COST_PER_BYTE = 8
};

/* Below this, writing c takes most of the time, and a plain sum's error is as small. */
enum { SPLIT_K_MIN = 64 };

/* Where the kernel that gathers its inputs is a choice. */
enum {
    GATHER_WORK_MIN = 40000000, /* multiply-adds, below which a plain kernel is as fast and as accurate */
    SMALL_TILE = 32,            /* of the plain kernel, which is faster for a c within it or half as high */
    STACK_COLS = 48,
    STACK_K = 64
};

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

static bool is_worth_splitting(const product *self) {
    const matmul_params *p = &self->params;
    double saved = count_work(p, 1) - count_work(p, PACKED_TILE) / SPLIT_SPEED_UP - SPLIT_COST_FIXED;
    return p->k >= SPLIT_K_MIN && saved > 0 &&
           saved >= SPLIT_COST_PER_BYTE * (double)pack_bytes(*self, ELEMENT_SPLIT);
}

static bool is_worth_tf32(const product *self) {
    return count_work(&self->params, 1) >= TF32_COST_PER_BYTE * (double)pack_bytes(*self, ELEMENT_F32);
}

static bool suits_gathering_f32(const matmul_params *p) {
    bool suits_wide_tile = p->m <= SMALL_TILE && p->b.col_stride == 1;
    return !suits_wide_tile && p->k >= SPLIT_K_MIN && shorter_side(p) > SMALL_TILE / 2 &&
           longer_side(p) > SMALL_TILE && count_work(p, SMALL_TILE) >= GATHER_WORK_MIN;
}

/* The copy engine is slow to fetch one small input again and again, for a tall stack of tiles. */
static bool is_tall_stack(const matmul_params *p) {
    return p->axes.count == 1 && p->n <= STACK_COLS && p->k <= STACK_K;
}

static weft_status submit_halves(const product *self) {
    const matmul_params *p = &self->params;
    if (gather_can_take(self) && (is_tall_stack(p) || gather_beats_packing(self, p->element)))
        return gather_submit(self);
    return panels_submit(self, p->element);
}

static weft_status submit_split(const product *self) {
    if (!gather_can_take(self))
        return is_worth_splitting(self) ? panels_submit(self, ELEMENT_SPLIT) : plain_submit(self);
    if (!suits_gathering_f32(&self->params))
        return plain_submit(self);
    return gather_beats_packing(self, ELEMENT_SPLIT) ? gather_submit(self)
                                                     : panels_submit(self, ELEMENT_SPLIT);
}

weft_status matmul_submit(const weft_call *call, const weft_matmul_task *task) {
    TRY(queue_check(call->device, call->queue));
    workspace partials = {0};
    product self = {call, describe(task), &partials, WHOLE_NEITHER, false};
    const matmul_params *p = &self.params;
    bool fast = has_fast_tensor_cores(&call->device->limits);
    if (call->device->tier < TIER_SM_80)
        return plain_submit(&self);
    self.may_be_precise = fast && p->element == ELEMENT_F32 && task->precision == WEFT_PRECISION_DEFAULT;
    if (plain_is_best(&self))
        return plain_submit(&self);
    if (p->element == ELEMENT_F64)
        return fast ? dmma_submit(&self) : plain_submit(&self);
    if (p->element != ELEMENT_F32)
        return submit_halves(&self);
    if (task->precision == WEFT_PRECISION_TF32 && is_worth_tf32(&self))
        return panels_submit(&self, ELEMENT_F32);
    if (task->precision == WEFT_PRECISION_DEFAULT && fast)
        return submit_split(&self);
    return plain_submit(&self);
}

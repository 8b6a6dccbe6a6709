/* Which plain kernel a product goes to, and which way round. */
#include "backends/cuda/matmul_plain.h"

enum {
    TINY_SIDE = 16,       /* a c within this fills too little of any tile */
    FEW_ROWS = 4,         /* that the thin kernel serves with one read of b */
    SEVERAL_ROWS = 8,     /* with two */
    SHORT_ROW_BYTES = 128 /* of a, within which a tile is mostly starting and storing */
};

/* For the kernel that holds all of k. */
enum {
    SHORT_TRAFFIC_MIN = 1 << 19, /* elements read and written, below which the call is most of the time */
    SHORT_BATCHES_MIN = 512,     /* unless it has this many, each of which another kernel may give a block */
    SHORT_K = 16,                /* within which writing c is most of it, whatever the shape */
    SHORT_TINY_K = 64,           /* for a batch with few rows */
    SHORT_SIDE = 48,             /* with a side and a k about this short, a tile is mostly idle */
    SHORT_HALF_VOLUME = 16384    /* multiply-adds of one 16-bit matrix, past which tensor cores are faster */
};

/* A short sum in f32 has so few roundings that no order of them is the best for all data, and libraries use
 * many orders. So such sums are made in f64, wherever that costs little. */
enum {
    PRECISE_WORK = 5000000, /* multiply-adds, which then take about as long as the call does */
    PRECISE_THIN_K = 32,
    PRECISE_SHORT_A = 192 /* elements, for which memory hides the arithmetic whatever n is */
};

static bool is_small_and_precise(const product *self) {
    return self->may_be_precise && count_work(&self->params, 1) <= PRECISE_WORK;
}

static bool is_short(const product *self) {
    const matmul_params *p = &self->params;
    uint64_t side = shorter_side(p);
    double traffic = count_work(p, 1) * (1 / (double)p->m + 1 / (double)p->n + 1 / (double)p->k);
    bool is_much = traffic >= SHORT_TRAFFIC_MIN || p->axes.count >= SHORT_BATCHES_MIN;
    if (side < FEW_ROWS || !is_much || !short_can_take(self))
        return false;
    if (p->element != ELEMENT_F32)
        return p->m * p->n <= SHORT_HALF_VOLUME / p->k;
    /* Past these, the kernels that share out k are more accurate, or else faster in f64. */
    uint64_t batched_k = is_small_and_precise(self) ? PRECISE_THIN_K : SHORT_TINY_K;
    if (p->m <= TINY_SIDE)
        return p->k <= (p->axes.count > 1 ? batched_k : SHORT_K);
    return p->k <= SHORT_K || (side <= SHORT_SIDE && side * p->k <= (uint64_t)SHORT_SIDE * SHORT_SIDE);
}

static bool is_tiny(const matmul_params *p) {
    return p->m <= TINY_SIDE && p->n <= TINY_SIDE;
}

/* A tall stack of tiny products that share b, with whole packs to read. */
static bool is_stack(const matmul_params *p) {
    uint64_t pack = PACK_BYTES / element_bytes(p->element);
    return p->n <= TINY_SIDE && p->k <= SHORT_ROW_BYTES / PACK_BYTES * pack && p->a.col_stride == 1 &&
           (p->n | p->k) % pack == 0;
}

/* Whether an input's lines are aligned packs, so that tensor cores can read a 16-bit one where it lies. */
static bool needs_no_packing(const matmul_params *p, const kernel_operand *input, uint64_t rows,
                             uint64_t cols) {
    size_t pack = PACK_BYTES / element_bytes(p->element);
    return has_aligned_lines(p, input, input->col_stride, input->row_stride, rows, pack) ||
           has_aligned_lines(p, input, input->row_stride, input->col_stride, cols, pack);
}

/* However long k is, reading each row of a twice costs less than turning it on its way into a tile. */
static bool is_narrow(const matmul_params *p) {
    return p->element == ELEMENT_F32 && p->n == SEVERAL_ROWS && p->a.col_stride == 1 &&
           p->b.col_stride == 1 && needs_no_packing(p, &p->a, p->m, p->k) &&
           needs_no_packing(p, &p->b, p->k, p->n);
}

bool plain_is_best(const product *self) {
    const matmul_params *p = &self->params;
    uint64_t side = shorter_side(p);
    if (side == 1 || is_short(self))
        return true;
    /* Hopper's tensor cores take 16-bit inputs however they lie, and outrun multiply-adds even when mostly
     * idle. */
    if (p->element <= ELEMENT_BF16 && gather_can_take(self))
        return longer_side(p) <= SEVERAL_ROWS ||
               (is_stack(p) && p->k <= SEVERAL_ROWS && p->n <= SEVERAL_ROWS);
    if (side <= FEW_ROWS || is_tiny(p) || is_stack(p))
        return true;
    if (side > SEVERAL_ROWS || p->element == ELEMENT_F64)
        return false;
    /* Packing would move more bytes than the product itself. */
    return p->element == ELEMENT_F32 || !needs_no_packing(p, &p->a, p->m, p->k) ||
           !needs_no_packing(p, &p->b, p->k, p->n);
}

static weft_status submit_short(const product *self) {
    const matmul_params *p = &self->params;
    bool is_cheap =
        p->m <= TINY_SIDE && (p->n <= TINY_SIDE || p->axes.count == 1 || p->m * p->k <= PRECISE_SHORT_A);
    return short_submit(self, self->may_be_precise && is_cheap);
}

static weft_status submit_thin(const product *self) {
    return thin_submit(self, is_small_and_precise(self) ||
                                 (self->may_be_precise && self->params.k <= PRECISE_THIN_K));
}

static weft_status submit_oriented(const product *self) {
    const matmul_params *p = &self->params;
    /* Only f32 has a tile of few rows, which is slow to turn a b that runs along k. */
    bool has_tile = p->element == ELEMENT_F32 && !thin_reads_packs_of_k(p);
    bool thin = is_tiny(p) || p->m <= (has_tile ? FEW_ROWS : SEVERAL_ROWS);
    return thin || is_small_and_precise(self) ? submit_thin(self) : tiled_submit(self);
}

weft_status plain_submit(const product *self) {
    const matmul_params *p = &self->params;
    if (is_short(self))
        return submit_short(self);
    if (p->n > TINY_SIDE || is_tiny(p))
        return submit_oriented(self);
    if (is_stack(p) || is_narrow(p))
        return submit_thin(self);
    product wide = *self;
    wide.params = product_mirrored(&self->params);
    return submit_oriented(&wide);
}

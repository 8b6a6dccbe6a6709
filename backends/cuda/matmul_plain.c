/* Which plain kernel a product goes to, and which way round. */
#include "backends/cuda/matmul_plain.h"

enum {
    TINY_SIDE = 16,       /* a c within this fills too little of any tile */
    FEW_ROWS = 4,         /* that the thin kernel serves with one read of b */
    SEVERAL_ROWS = 8,     /* with two */
    SHORT_ROW_BYTES = 128 /* of a, within which a tile is mostly starting and storing */
};

static bool is_tiny(const matmul_params *p) {
    return p->m <= TINY_SIDE && p->n <= TINY_SIDE;
}

/* A tall stack of tiny products that share b, with whole packs to read. */
static bool is_stack(const matmul_params *p) {
    uint64_t pack = PACK_BYTES / element_bytes(p->element);
    return p->n <= TINY_SIDE && p->k <= SHORT_ROW_BYTES / PACK_BYTES * pack && p->a.col_stride == 1 &&
           (p->n | p->k) % pack == 0;
}

/* Whether tensor cores can read a 16-bit input where it lies. */
static bool needs_no_packing(const matmul_params *p, const kernel_operand *input, uint64_t rows,
                             uint64_t cols) {
    size_t pack = PACK_BYTES / element_bytes(p->element);
    return has_aligned_lines(p, input, input->col_stride, input->row_stride, rows, pack) ||
           has_aligned_lines(p, input, input->row_stride, input->col_stride, cols, pack);
}

bool plain_is_best(const product *self) {
    const matmul_params *p = &self->params;
    uint64_t side = lesser(p->m, p->n);
    if (side <= FEW_ROWS || is_tiny(p) || is_stack(p))
        return true;
    if (side > SEVERAL_ROWS || p->element == ELEMENT_F64)
        return false;
    /* Packing would move more bytes than the product itself. */
    return p->element == ELEMENT_F32 || !needs_no_packing(p, &p->a, p->m, p->k) ||
           !needs_no_packing(p, &p->b, p->k, p->n);
}

static weft_status submit_oriented(const product *self) {
    const matmul_params *p = &self->params;
    /* Only f32 has a tile of few rows. */
    bool thin = is_tiny(p) || p->m <= (p->element == ELEMENT_F32 ? FEW_ROWS : SEVERAL_ROWS);
    return thin ? thin_submit(self) : tiled_submit(self);
}

weft_status plain_submit(const product *self) {
    const matmul_params *p = &self->params;
    if (p->n > TINY_SIDE || is_tiny(p))
        return submit_oriented(self);
    if (is_stack(p))
        return thin_submit(self);
    product wide = *self;
    wide.params = product_mirrored(&self->params);
    return submit_oriented(&wide);
}

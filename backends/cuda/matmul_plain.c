#include "backends/cuda/matmul_plain.h"

enum {
    TINY_SIDE = 16,  /* a c within this fills too little of any tile */
    FEW_ROWS = 4,    /* that the thin kernel serves with one read of b */
    SEVERAL_ROWS = 8 /* with two, the second from the cache */
};

static kernel_operand transposed(kernel_operand operand) {
    int64_t row_stride = operand.row_stride;
    operand.row_stride = operand.col_stride;
    operand.col_stride = row_stride;
    return operand;
}

/* The same product as c' = b' a'. */
static product mirrored(product self) {
    matmul_params *p = &self.params;
    kernel_operand a = p->a;
    uint64_t m = p->m;
    p->a = transposed(p->b);
    p->b = transposed(a);
    p->c = transposed(p->c);
    p->m = p->n;
    p->n = m;
    return self;
}

static bool is_tiny(const matmul_params *p) {
    return p->m <= TINY_SIDE && p->n <= TINY_SIDE;
}

bool plain_is_best(const product *self) {
    const matmul_params *p = &self->params;
    return is_tiny(p) || lesser(p->m, p->n) < SEVERAL_ROWS;
}

static weft_status submit_oriented(const product *self) {
    const matmul_params *p = &self->params;
    /* Only f32 has a tile of few rows. */
    bool thin = is_tiny(p) || p->m <= (p->element == ELEMENT_F32 ? FEW_ROWS : SEVERAL_ROWS);
    return thin ? thin_submit(self) : tiled_submit(self);
}

weft_status plain_submit(const product *self) {
    if (self->params.n > TINY_SIDE || is_tiny(&self->params))
        return submit_oriented(self);
    product wide = mirrored(*self);
    return submit_oriented(&wide);
}

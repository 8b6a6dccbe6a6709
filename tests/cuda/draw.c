#include "draw.h"

#include "layout.h"
#include "random.h"

enum {
    DEEP_BYTES = 640 /* of k */,
    DEEP_SCAN = 1 << 23,
    PRODUCTS_PER_ELEMENT = 16 /* that cost a sanitizer as much */
};

static const weft_dtype reals[] = {WEFT_F16, WEFT_BF16, WEFT_F32, WEFT_F64};

/* Whole packs lead to other kernels than odd lengths do. */
static size_t draw_length(size_t limit, size_t granule) {
    return (random_size(limit) + granule - 1) / granule * granule;
}

static weft_view draw_matrix(weft_dtype dtype, size_t rows, size_t cols) {
    return layout_matrix(dtype, rows, cols, random_one_in(2), random_one_in(8), random_one_in(8));
}

static draw draw_elementwise(draw_kind kind) {
    static const weft_dtype copied[] = {WEFT_U8, WEFT_F16, WEFT_U32, WEFT_U64};
    static const weft_dtype added[] = {WEFT_U32, WEFT_U64, WEFT_F32, WEFT_F64};
    weft_dtype dtype = kind == DRAW_COPY  ? RANDOM_ITEM(copied)
                       : kind == DRAW_ADD ? RANDOM_ITEM(added)
                                          : RANDOM_ITEM(reals);
    size_t granule = random_one_in(2) ? 16 : 1, rows = draw_length(700, granule),
           cols = draw_length(700, granule);
    draw self = {.kind = kind, .view_count = kind == DRAW_ADD ? 3 : 2, .is_deep = rows * cols > 4000};
    self.views[0] = layout_matrix(dtype, rows, cols, false, random_one_in(3) ? granule : 0, random_one_in(8));
    for (int i = 1; i < self.view_count; i++)
        self.views[i] = draw_matrix(kind == DRAW_CONVERT ? RANDOM_ITEM(reals) : dtype, rows, cols);
    if (kind == DRAW_COPY && random_one_in(4))
        self.views[1].strides[0] = self.views[1].strides[1] = 0;
    return self;
}

static draw draw_rows(draw_kind kind) {
    static const weft_dtype types[] = {WEFT_U32, WEFT_U64, WEFT_F32, WEFT_F64};
    weft_dtype dtype = RANDOM_ITEM(types);
    size_t cols = draw_length(2 * (size_t)DEEP_SCAN, 1),
           rows = cols > 9000 ? random_size(2) : random_size(300);
    draw self = {.kind = kind, .view_count = 2, .op = random_one_in(2) ? WEFT_SUM : WEFT_MIN};
    self.views[0] = kind == DRAW_SCAN ? draw_matrix(dtype, rows, cols) : layout_vector(dtype, rows, 0);
    self.views[1] = draw_matrix(dtype, rows, cols);
    /* The operators share their code, so one is enough to go round the ring. */
    self.is_deep =
        rows * cols > (dtype == WEFT_F32 && self.op == WEFT_SUM && cols > 1 << 20 ? DEEP_SCAN : 40000);
    return self;
}

static draw draw_product(void) {
    static const weft_precision precisions[] = {WEFT_PRECISION_DEFAULT, WEFT_PRECISION_IEEE,
                                                WEFT_PRECISION_TF32};
    weft_dtype dtype = RANDOM_ITEM(reals);
    size_t granule = random_one_in(3) ? 1 : 8, floor = random_one_in(2) ? 0 : 256;
    size_t m = draw_length(5000, granule) + floor, n = draw_length(5000, granule) + floor;
    size_t k = draw_length(3000, granule) + floor / 4;
    m = random_one_in(12) ? 1 : m;
    draw self = {.kind = DRAW_MATMUL, .view_count = 3, .precision = RANDOM_ITEM(precisions)};
    self.beta = random_one_in(4);
    self.views[0] =
        layout_matrix(dtype != WEFT_F64 && random_one_in(2) ? WEFT_F32 : dtype, m, n, false, 0, 0);
    self.views[1] = draw_matrix(dtype, m, k);
    self.views[2] = draw_matrix(dtype, k, n);
    size_t batch = m * n < 4096 && (m + n) * k < 20000 && random_one_in(2) ? random_size(1000) : 1;
    for (int i = 0; i < self.view_count; i++)
        self.views[i] = layout_insert_axis(self.views[i], 0, batch, (ptrdiff_t)layout_end(&self.views[i]));
    self.cost = (double)(batch * m * n) * (double)k / PRODUCTS_PER_ELEMENT;
    self.is_deep = k * weft_dtype_size(dtype) >= DEEP_BYTES;
    return self;
}

draw draw_call(uint64_t number) {
    random_seed(number, "call");
    draw_kind kind = random_one_in(4) ? (draw_kind)random_below(DRAW_MATMUL) : DRAW_MATMUL;
    draw self = kind == DRAW_MATMUL ? draw_product()
                : kind >= DRAW_SCAN ? draw_rows(kind)
                                    : draw_elementwise(kind);
    for (int i = 0; i < self.view_count; i++)
        self.cost += (double)layout_count(&self.views[i]);
    return self;
}

weft_status draw_submit(weft_queue *queue, const draw *self) {
    const weft_view *views = self->views;
    switch (self->kind) {
    case DRAW_COPY: return weft_copy(queue, views[1], views[0]);
    case DRAW_CONVERT: return weft_convert(queue, views[1], views[0]);
    case DRAW_ADD: return weft_add(queue, views[1], views[2], views[0]);
    case DRAW_SCAN: return weft_scan(queue, self->op, WEFT_INCLUSIVE, views[1], views[0]);
    case DRAW_REDUCE: return weft_reduce(queue, self->op, views[1], views[0]);
    default: return weft_gemm(queue, 1, views[1], views[2], self->beta, views[0], self->precision);
    }
}

/* Products for which packing would cost more than it saves. Each reads its operands where they lie, sums all
 * of k, and only then applies alpha and beta. */
#ifndef KERNELS_CPU_MATMUL_DIRECT_H
#define KERNELS_CPU_MATMUL_DIRECT_H

#include "kernels/cpu/combine.h"
#include "kernels/cpu/matmul_tile.h"

enum { TINY_ROWS = 4, DOT_COLS = 4 };

/* The col_strides of b and c are passed apart, so that they can be constants. */
INLINE void matmul_tiny_one(const tile *work, ptrdiff_t b_stride, ptrdiff_t c_stride) {
    vector zero = vector_splat(0);
    for (size_t col = 0; col < work->cols; col += LANES) {
        size_t count = size_min(LANES, work->cols - col);
        for (size_t row = 0; row < work->rows; row += TINY_ROWS) {
            vector sums[TINY_ROWS] = {zero, zero, zero, zero};
            for (size_t step = 0; step < work->depth; step++) {
                vector b_row = vector_gather(element_at(work->b, step, col), b_stride, count, zero);
                UNROLL for (size_t i = 0; i < TINY_ROWS; i++) {
                    element a_value = *element_at(work->a, size_min(row + i, work->rows - 1), step);
                    sums[i] = vector_fma(vector_splat(a_value), b_row, sums[i]);
                }
            }
            UNROLL for (size_t i = 0; i < TINY_ROWS; i++) if (row + i < work->rows)
                tile_finish(work, row + i, col, count, c_stride, sums[i]);
        }
    }
}

static void matmul_tiny(const matmul_block *first, const matmul_series *series) {
    tile work = {
        .rows = first->m,
        .cols = first->n,
        .depth = first->k,
        .a = first->a,
        .b = first->b,
        .c = first->c,
        .alpha = (element)first->alpha,
        .beta = (element)first->beta,
    };
    for (ptrdiff_t i = 0; i < (ptrdiff_t)series->count; i++) {
        work.a.data = (element *)first->a.data + i * series->a_stride;
        work.b.data = (element *)first->b.data + i * series->b_stride;
        work.c.data = (element *)first->c.data + i * series->c_stride;
        if (work.b.col_stride == 1 && work.c.col_stride == 1)
            matmul_tiny_one(&work, 1, 1);
        else
            matmul_tiny_one(&work, work.b.col_stride, work.c.col_stride);
    }
}

INLINE void matmul_store(const matmul_block *block, size_t row, size_t col, element sum) {
    element *c = element_at(block->c, row, col), product = (element)block->alpha * sum;
    *c = block->beta != 0 ? product + (element)block->beta * *c : product;
}

/* `cols` is a constant. */
INLINE void matmul_dots_as(const matmul_block *block, size_t row, size_t col, size_t cols) {
    const element *a = element_at(block->a, row, 0), *b[DOT_COLS];
    vector sums[DOT_COLS], zero = vector_splat(0);
    UNROLL for (size_t j = 0; j < cols; j++) {
        b[j] = element_at(block->b, 0, col + j);
        sums[j] = zero;
    }
    size_t k = block->k, at = 0;
    for (; k - at >= LANES; at += LANES)
        UNROLL for (size_t j = 0; j < cols; j++) sums[j] =
            vector_fma(vector_load(a + at), vector_load(b[j] + at), sums[j]);
    UNROLL for (size_t j = 0; j < cols; j++) {
        if (at < k)
            sums[j] = vector_fma(vector_gather(a + at, 1, k - at, zero),
                                 vector_gather(b[j] + at, 1, k - at, zero), sums[j]);
        matmul_store(block, row, col + j, vector_total(WEFT_SUM, sums[j]));
    }
}

/* With few rows in a, transposing b would cost more than the product, so the vectors run along k instead. */
static void matmul_dots(const matmul_block *block) {
    size_t col = 0;
    for (; block->n - col >= DOT_COLS; col += DOT_COLS)
        for (size_t row = 0; row < block->m; row++)
            matmul_dots_as(block, row, col, DOT_COLS);
    for (; col < block->n; col++)
        for (size_t row = 0; row < block->m; row++)
            matmul_dots_as(block, row, col, 1);
}

static void matmul_join(const matmul_block *block) {
    tile work = {.c = block->c, .alpha = (element)block->alpha, .beta = (element)block->beta};
    for (size_t row = 0; row < block->m; row++) {
        for (size_t col = 0; col < block->n; col += LANES) {
            const element *first = (const element *)block->sums + row * block->n + col;
            size_t count = size_min(LANES, block->n - col);
            vector zero = vector_splat(0), sum = zero;
            for (size_t part = 0; part < block->k; part++)
                sum += vector_gather(first + part * block->m * block->n, 1, count, zero);
            tile_finish(&work, row, col, count, work.c.col_stride, sum);
        }
    }
}

#if !VECTOR_HAS_FMA
static void matmul_emulated(const matmul_block *block) {
    for (size_t row = 0; row < block->m; row++) {
        for (size_t col = 0; col < block->n; col++) {
            element sum = 0;
            for (size_t at = 0; at < block->k; at++)
                sum =
                    BY_WIDTH(fmaf, fma)(*element_at(block->a, row, at), *element_at(block->b, at, col), sum);
            matmul_store(block, row, col, sum);
        }
    }
}
#endif

#endif

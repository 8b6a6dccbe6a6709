/* One tile of a product, held in registers: for each step of k, a row of b is loaded as vectors and each
 * element of a's column is broadcast against it. Every lane of every tile shape does the same operations in
 * the same order, so an element's bits do not depend on the tile that it falls in. */
#ifndef KERNELS_CPU_MATMUL_TILE_H
#define KERNELS_CPU_MATMUL_TILE_H

#include "kernels/cpu/vector.h"

#define TILE_VECTORS ((size_t)VECTOR_REGISTERS / 8)
#define TILE_COLS (TILE_VECTORS * LANES)

/* c = alpha (earlier + a b) + beta c. The col_strides of a, b and earlier are 1, and b's rows can be read in
 * whole vectors. */
typedef struct tile {
    size_t rows, cols, depth;
    plane a, b, c;
    plane earlier; /* its data is NULL if there is nothing to add; it may be c */
    element alpha, beta;
    /* If not NULL, a whole tile fetches its own c while it computes, and `ahead_lines` cache lines from here
     * in each of the rows of another strip of a. */
    const void *ahead;
    size_t ahead_lines;
} tile;

INLINE void tile_finish(const tile *work, size_t row, size_t col, size_t count, ptrdiff_t c_stride,
                        vector sum) {
    vector zero = vector_splat(0), alpha = vector_splat(work->alpha);
    element *c = element_at((plane){work->c.data, work->c.row_stride, c_stride}, row, col);
    if (work->earlier.data)
        sum += vector_gather(element_at(work->earlier, row, 0) + col, 1, count, zero);
    if (work->beta != 0)
        sum = vector_fma(alpha, sum, work->beta * vector_gather(c, c_stride, count, zero));
    else
        sum *= alpha;
    vector_scatter(c, c_stride, count, sum);
}

OUTLINE void tile_finish_ragged(const tile *shared, vector sums[MATMUL_TILE_ROWS][TILE_VECTORS]) {
    tile work = *shared;
    for (size_t col = 0; col < work.cols; col += LANES)
        for (size_t row = 0; row < work.rows; row++)
            tile_finish(&work, row, col, size_min(LANES, work.cols - col), work.c.col_stride,
                        sums[row][col / LANES]);
}

INLINE void tile_steps(size_t rows, size_t vectors, vector sums[MATMUL_TILE_ROWS][TILE_VECTORS],
                       const element *a[MATMUL_TILE_ROWS], plane b, size_t step, size_t end) {
    uintptr_t b_at = (uintptr_t)element_at(b, step, 0), b_step = (uintptr_t)b.row_stride * sizeof(element);
    UNROLL_FOUR_TIMES for (; step < end; step++, b_at += b_step) {
        vector b_row[TILE_VECTORS];
        UNROLL for (size_t j = 0; j < vectors; j++) b_row[j] = vector_load((const element *)b_at + j * LANES);
        UNROLL for (size_t i = 0; i < rows; i++) {
            vector a_value = vector_splat(a[i][step]);
            UNROLL for (size_t j = 0; j < vectors; j++) sums[i][j] =
                vector_fma(a_value, b_row[j], sums[i][j]);
        }
    }
}

/* `rows` and `vectors` are constants that cover the tile. Surplus rows repeat the last, and are dropped. */
INLINE void tile_multiply_as(const tile *work, size_t rows, size_t vectors) {
    vector sums[MATMUL_TILE_ROWS][TILE_VECTORS];
    const element *a[MATMUL_TILE_ROWS];
    UNROLL for (size_t i = 0; i < rows; i++) {
        a[i] = element_at(work->a, size_min(i, work->rows - 1), 0);
        UNROLL for (size_t j = 0; j < vectors; j++) sums[i][j] = vector_splat(0);
    }

    size_t step = 0;
    if (rows == MATMUL_TILE_ROWS && work->ahead) {
        /* A row at a time, since a burst of prefetches would take every fill buffer and stall the loads of b.
         */
        NO_UNROLL for (size_t i = 0; i < rows; i++, step += work->depth / 8) {
            ptrdiff_t row_bytes = (ptrdiff_t)(i * sizeof(element));
            UNROLL for (size_t at = 0; at < vectors * sizeof(vector); at += CACHE_LINE_BYTES)
                line_prefetch(work->c.data, row_bytes * work->c.row_stride + (ptrdiff_t)at);
            NO_UNROLL for (size_t line = 0; line < work->ahead_lines; line++) line_prefetch(
                work->ahead, row_bytes * work->a.row_stride + (ptrdiff_t)line * CACHE_LINE_BYTES);
            tile_steps(rows, vectors, sums, a, work->b, step, step + work->depth / 8);
        }
    }
    tile_steps(rows, vectors, sums, a, work->b, step, work->depth);

    if (vectors == TILE_VECTORS && work->rows == rows && work->cols == TILE_COLS && work->c.col_stride == 1) {
        tile whole = *work;
        UNROLL for (size_t i = 0; i < rows; i++) UNROLL for (size_t j = 0; j < vectors; j++)
            tile_finish(&whole, i, j * LANES, LANES, 1, sums[i][j]);
    } else {
        /* A copy, because `sums` stays in registers only while its address is never taken. */
        vector spilled[MATMUL_TILE_ROWS][TILE_VECTORS];
        UNROLL for (size_t i = 0; i < rows; i++) UNROLL for (size_t j = 0; j < vectors; j++) spilled[i][j] =
            sums[i][j];
        tile_finish_ragged(work, spilled);
    }
}

INLINE void tile_multiply_rows(const tile *work, size_t rows) {
    if (work->cols <= LANES)
        tile_multiply_as(work, rows, 1);
    else if (TILE_VECTORS > 2 && work->cols <= 2 * LANES)
        tile_multiply_as(work, rows, 2);
    else if (TILE_VECTORS > 3 && work->cols <= 3 * LANES)
        tile_multiply_as(work, rows, size_min(3, TILE_VECTORS));
    else
        tile_multiply_as(work, rows, TILE_VECTORS);
}

OUTLINE void tile_multiply(const tile *work) {
    if (work->rows > 4)
        tile_multiply_rows(work, MATMUL_TILE_ROWS);
    else if (work->rows > 2)
        tile_multiply_rows(work, 4);
    else if (work->rows > 1)
        tile_multiply_rows(work, 2);
    else
        tile_multiply_rows(work, 1);
}

#endif

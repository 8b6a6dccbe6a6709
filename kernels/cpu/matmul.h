/* One block of c = alpha a b + beta c. For each `depth` of k, that slab of b is packed into panels one tile
 * wide, which stay in the L2 cache while strips of a, one tile high, pass over them. A dense a is read where
 * it lies. The slabs' products are added in order, in c or in `sums`; alpha and beta come in only with the
 * last, so that alpha multiplies the finished product. */
#ifndef KERNELS_CPU_MATMUL_H
#define KERNELS_CPU_MATMUL_H

#include "kernels/cpu/matmul_tile.h"

enum { PACK_ROWS_AHEAD = 4 };

/* The panel for columns from `col` starts at packed + col x depth. Its rows are padded with zeros to whole
 * vectors. */
static void matmul_pack_b(plane b, size_t depth, size_t cols, element *packed) {
    size_t whole = cols / LANES * LANES;
    if (b.col_stride != 1) {
        for (size_t col = 0; col < cols; col += TILE_COLS) {
            plane panel = {packed + col * depth, TILE_COLS, 1};
            size_t width = size_min(TILE_COLS, cols - col);
            for (size_t step = 0; width % LANES && step < depth; step++)
                vector_store(element_at(panel, step, whole - col), vector_splat(0));
            copy_plane(sizeof(element), depth, width, plane_from(b, 0, col, sizeof(element)), panel, false);
        }
        return;
    }
    for (size_t step = 0; step < depth; step++) {
        const element *from = element_at(b, step, 0);
        for (size_t col = 0; col < cols; col += LANES) {
            element *to = packed + col / TILE_COLS * TILE_COLS * depth + step * TILE_COLS + col % TILE_COLS;
            line_prefetch(from + col, PACK_ROWS_AHEAD * b.row_stride * (ptrdiff_t)sizeof(element));
            vector_store(to,
                         vector_gather(from + col, 1, col < whole ? LANES : cols - whole, vector_splat(0)));
        }
    }
}

/* `slab` is a tile in all but size. Columns before `packed_from` are read from b itself. */
INLINE void matmul_slab(const matmul_block *block, const tile *slab, size_t packed_from) {
    tile work = *slab;
    /* The tiles of a strip share out the fetching of the next. */
    bool fetches = slab->depth >= 32 && slab->rows >= 4 * (size_t)MATMUL_TILE_ROWS;
    if (fetches && !block->packed_a)
        work.ahead_lines = size_divide_up(slab->depth, size_divide_up(slab->cols, TILE_COLS) * LINE_ELEMENTS);
    plane packed_a = {block->packed_a, (ptrdiff_t)slab->depth, 1};

    for (size_t row = 0; row < slab->rows; row += MATMUL_TILE_ROWS) {
        work.rows = size_min(MATMUL_TILE_ROWS, slab->rows - row);
        work.a = plane_from(slab->a, row, 0, sizeof(element));
        if (packed_a.data) {
            if (row % MATMUL_PACKED_ROWS == 0)
                copy_plane(sizeof(element), size_min(MATMUL_PACKED_ROWS, slab->rows - row), slab->depth,
                           work.a, packed_a, false);
            work.a = plane_from(packed_a, row % MATMUL_PACKED_ROWS, 0, sizeof(element));
        }
        uintptr_t ahead =
            (uintptr_t)work.a.data + (uintptr_t)work.a.row_stride * MATMUL_TILE_ROWS * sizeof(element);

        for (size_t col = 0; col < slab->cols;
             col += TILE_COLS, ahead += work.ahead_lines * CACHE_LINE_BYTES) {
            work.cols = size_min(TILE_COLS, slab->cols - col);
            if (col < packed_from)
                work.b = plane_from(slab->b, 0, col, sizeof(element));
            else
                work.b =
                    (plane){(element *)block->packed_b + (col - packed_from) * slab->depth, TILE_COLS, 1};
            work.c.data = element_at(slab->c, row, col);
            if (slab->earlier.data)
                work.earlier.data = element_at(slab->earlier, row, col);
            work.ahead = fetches ? (const void *)ahead : NULL;
            tile_multiply(&work);
        }
    }
}

static void matmul_tiles(const matmul_block *block) {
    size_t n = block->n;
    size_t packed_from = !block->b_in_place ? 0 : n % LANES ? n / TILE_COLS * TILE_COLS : n;
    plane sums = block->sums ? (plane){block->sums, (ptrdiff_t)size_round_up(n, TILE_COLS), 1} : block->c;

    for (size_t at = 0; at < block->k; at += block->depth) {
        bool last = block->k - at <= block->depth;
        tile slab = {
            .rows = block->m,
            .cols = n,
            .depth = last ? block->k - at : block->depth,
            .a = plane_from(block->a, 0, at, sizeof(element)),
            .b = plane_from(block->b, at, 0, sizeof(element)),
            .c = last ? block->c : sums,
            .earlier = at ? sums : (plane){0},
            .alpha = last ? (element)block->alpha : 1,
            .beta = last ? (element)block->beta : 0,
        };
        if (packed_from < n)
            matmul_pack_b(plane_from(slab.b, 0, packed_from, sizeof(element)), slab.depth, n - packed_from,
                          block->packed_b);
        matmul_slab(block, &slab, packed_from);
    }
}

#endif

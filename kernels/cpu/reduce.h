/* Reduction of rows. Along a row it is a binary tree of vectors: leaves of REDUCE_LEAF vectors go onto a
 * stack on which equal subtrees merge, as a binary counter carries. So a sum's error grows as log n, with
 * no compensation to spoil an Inf. Across rows, each lane keeps a tally of its own row. Either order
 * follows from an element's index alone, never from its address. */
#ifndef KERNELS_CPU_REDUCE_H
#define KERNELS_CPU_REDUCE_H

#include "kernels/cpu/combine.h"

enum { REDUCE_LEAF = 8 };

/* The leaf's vectors start `gap` elements apart. */
INLINE vector reduce_leaf(weft_op op, const element *in, ptrdiff_t stride, size_t gap) {
    vector parts[REDUCE_LEAF];
    UNROLL for (size_t i = 0; i < REDUCE_LEAF; i++) parts[i] =
        vector_gather(in + (ptrdiff_t)(i * gap) * stride, stride, LANES, vector_neutral(op));
    UNROLL for (size_t i = 0; i < REDUCE_LEAF / 2; i++) parts[i] =
        vector_combine(op, parts[2 * i], parts[2 * i + 1]);
    return vector_combine(op, vector_combine(op, parts[0], parts[1]), vector_combine(op, parts[2], parts[3]));
}

INLINE element reduce_row(weft_op op, const element *in, ptrdiff_t stride, size_t length) {
    vector stack[64], neutral = vector_neutral(op);
    size_t leaves = length / (REDUCE_LEAF * LANES), at = leaves * REDUCE_LEAF * LANES, height = 0;
    /* A long row is read as REDUCE_LEAF stretches abreast, which keeps more of it on its way from memory. */
    bool abreast = leaves * sizeof(vector) >= PAGE_BYTES / 2;
    size_t gap = abreast ? leaves * LANES : LANES, step = abreast ? LANES : REDUCE_LEAF * LANES;
    for (size_t leaf = 0; leaf < leaves; leaf++) {
        vector subtree = reduce_leaf(op, in + (ptrdiff_t)(leaf * step) * stride, stride, gap);
        for (size_t carries = leaf; height && carries % 2; carries /= 2)
            subtree = vector_combine(op, stack[--height], subtree);
        stack[height++] = subtree;
    }

    vector total = neutral;
    for (; length - at >= LANES; at += LANES)
        total = vector_combine(op, total, vector_gather(in + (ptrdiff_t)at * stride, stride, LANES, neutral));
    if (at < length)
        total = vector_combine(op, total,
                               vector_gather(in + (ptrdiff_t)at * stride, stride, length - at, neutral));
    while (height)
        total = vector_combine(op, stack[--height], total);
    return vector_total(op, total);
}

INLINE void reduce_rows_by(weft_op op, reduce_block block) {
    if (block.length <= SHORT_ROW) {
        for (size_t row = 0; row < block.rows; row++) {
            element total = *element_at(block.in, row, 0);
            for (size_t at = 1; at < block.length; at++)
                total = element_combine(op, total, *element_at(block.in, row, at));
            *element_at(block.out, row, 0) = total;
        }
    } else if (block.in.col_stride == 1) {
        for (size_t row = 0; row < block.rows; row++) {
            line_prefetch(element_at(block.in, row, 0), PAGE_BYTES);
            *element_at(block.out, row, 0) = reduce_row(op, element_at(block.in, row, 0), 1, block.length);
        }
    } else {
        for (size_t row = 0; row < block.rows; row++)
            *element_at(block.out, row, 0) =
                reduce_row(op, element_at(block.in, row, 0), block.in.col_stride, block.length);
    }
}

static void reduce_rows(const reduce_block *block) {
    WITH_OP(block->op, reduce_rows_by, *block);
}

/* Takes `steps` elements of each of `rows` rows, which are at most one vector. */
INLINE tally reduce_steps(weft_op op, tally total, plane in, size_t rows, size_t steps) {
    NO_UNROLL for (size_t at = 0; at < steps; at++) total.low = vector_combine(
        op, total.low, vector_gather(element_at(in, 0, at), in.row_stride, rows, vector_neutral(op)));
    return tally_settle(op, total);
}

INLINE void reduce_columns_by(weft_op op, reduce_block block) {
    tally totals[COLUMN_PANEL_BYTES / sizeof(vector)];
    for (size_t at = 0; at < block.length; at += TALLY_TERMS) {
        size_t steps = size_min(TALLY_TERMS, block.length - at);
        for (size_t row = 0; row < block.rows; row += LANES) {
            size_t rows = size_min(LANES, block.rows - row);
            plane in = plane_from(block.in, row, at, sizeof(element));
            tally total = at ? totals[row / LANES] : tally_start(op, vector_neutral(op));
            if (rows == LANES && in.row_stride == 1)
                total = reduce_steps(op, total, (plane){in.data, 1, in.col_stride}, LANES, steps);
            else
                total = reduce_steps(op, total, in, rows, steps);
            totals[row / LANES] = total;
            if (at + steps == block.length)
                vector_scatter(element_at(block.out, row, 0), block.out.row_stride, rows,
                               tally_read(op, total, total.low));
        }
    }
}

static void reduce_columns(const reduce_block *block) {
    WITH_OP(block->op, reduce_columns_by, *block);
}

#endif

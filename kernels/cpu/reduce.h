/* Reduction along rows, by a binary tree of vectors: leaves of REDUCE_LEAF vectors go onto a stack on which
 * equal subtrees merge, as a binary counter carries. So a sum's error grows as log n, with no compensation
 * to spoil an Inf. The order follows from an element's index and the layout, never from its address. */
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

/* Fetches each stretch from a little past `at`. Past their ends come those of what follows the row. */
INLINE void reduce_fetch(const element *in, size_t gap, size_t at) {
    at += STREAM_AHEAD_BYTES / sizeof(element);
    if (at >= gap)
        at += (REDUCE_LEAF - 1) * gap;
    UNROLL for (size_t i = 0; i < REDUCE_LEAF; i++)
        line_prefetch_near(in, (ptrdiff_t)((at + i * gap) * sizeof(element)));
}

/* A long row is read as REDUCE_LEAF stretches abreast, which keeps more of it on its way from memory. */
INLINE bool reduce_is_abreast(size_t length) {
    return length * sizeof(element) >= REDUCE_LEAF * PAGE_BYTES / 2;
}

/* What is too short for a leaf, as one vector. */
INLINE vector reduce_rest(weft_op op, const element *in, ptrdiff_t stride, size_t count) {
    vector neutral = vector_neutral(op), total = neutral;
    size_t at = 0;
    NO_UNROLL for (; count - at >= LANES; at += LANES) total =
        vector_combine(op, total, vector_gather(in + (ptrdiff_t)at * stride, stride, LANES, neutral));
    if (at < count)
        total = vector_combine(op, total,
                               vector_gather(in + (ptrdiff_t)at * stride, stride, count - at, neutral));
    return total;
}

/* `ahead` is NULL unless the row is dense and worth fetching. */
INLINE element reduce_row(weft_op op, const element *in, ptrdiff_t stride, size_t length, lookahead *ahead) {
    vector stack[64];
    size_t leaves = length / (REDUCE_LEAF * LANES), at = leaves * REDUCE_LEAF * LANES, height = 0;
    bool abreast = reduce_is_abreast(length);
    size_t gap = abreast ? leaves * LANES : LANES, step = abreast ? LANES : REDUCE_LEAF * LANES;
    for (size_t leaf = 0; leaf < leaves; leaf++) {
        if (ahead && !abreast)
            lookahead_pass(ahead, REDUCE_LEAF * sizeof(vector));
        else if (ahead && leaf * LANES % LINE_ELEMENTS == 0)
            reduce_fetch(in, gap, leaf * LANES);
        vector subtree = reduce_leaf(op, in + (ptrdiff_t)(leaf * step) * stride, stride, gap);
        for (size_t carries = leaf; height && carries % 2; carries /= 2)
            subtree = vector_combine(op, stack[--height], subtree);
        stack[height++] = subtree;
    }

    if (ahead)
        lookahead_pass(ahead, (length - at) * sizeof(element));
    vector total = reduce_rest(op, in + (ptrdiff_t)at * stride, stride, length - at);
    while (height)
        total = vector_combine(op, stack[--height], total);
    return vector_total(op, total);
}

#define LANE_PAIRED(lane, second) (2 * (lane) + (second))

/* Combines neighbouring lanes until `count` vectors have become one. That is a power of two. */
INLINE vector reduce_pairs(weft_op op, vector parts[LANES], size_t count) {
    for (; count > 1; count /= 2)
        for (size_t i = 0; i < count / 2; i++)
            parts[i] = vector_combine(op, VECTOR_SHUFFLE(parts[2 * i], parts[2 * i + 1], LANE_PAIRED, 0),
                                      VECTOR_SHUFFLE(parts[2 * i], parts[2 * i + 1], LANE_PAIRED, 1));
    return parts[0];
}

/* Dense rows of up to two vectors, LANES at a time, so that they share the steps across the lanes. */
INLINE void reduce_narrow_rows(weft_op op, const reduce_block *block, lookahead ahead) {
    size_t length = block->length;
    bool packed = rows_share_vectors(block->in, length);
    for (size_t row = 0; row < block->rows; row += LANES) {
        size_t rows = size_min(LANES, block->rows - row);
        const element *in = element_at(block->in, row, 0);
        vector parts[LANES], totals;
        lookahead_pass(&ahead, rows * length * sizeof(element));
        if (packed && rows == LANES) {
            parts[0] = vector_load(in);
            NO_UNROLL for (size_t i = 1; i < length; i++) parts[i] = vector_load(in + i * LANES);
            totals = reduce_pairs(op, parts, length);
        } else {
            NO_UNROLL for (size_t i = 0; i < LANES; i++) parts[i] =
                reduce_rest(op, in + (ptrdiff_t)size_min(i, rows - 1) * block->in.row_stride, 1, length);
            totals = reduce_pairs(op, parts, LANES);
        }
        vector_scatter(element_at(block->out, row, 0), block->out.row_stride, rows, totals);
    }
}

INLINE void reduce_rows_by(weft_op op, reduce_block block) {
    bool dense = block.in.col_stride == 1;
    lookahead ahead = {0};
    if (block.fetch && !reduce_is_abreast(block.length))
        ahead = lookahead_over(block.in, block.rows, block.length, sizeof(element));
    if (dense && block.length <= 2 * LANES &&
        (block.length > SHORT_ROW || rows_share_vectors(block.in, block.length))) {
        reduce_narrow_rows(op, &block, ahead);
    } else if (block.length <= SHORT_ROW) {
        for (size_t row = 0; row < block.rows; row++) {
            element total = *element_at(block.in, row, 0);
            for (size_t at = 1; at < block.length; at++)
                total = element_combine(op, total, *element_at(block.in, row, at));
            *element_at(block.out, row, 0) = total;
        }
    } else if (dense && block.fetch) {
        for (size_t row = 0; row < block.rows; row++)
            *element_at(block.out, row, 0) =
                reduce_row(op, element_at(block.in, row, 0), 1, block.length, &ahead);
    } else if (dense) {
        for (size_t row = 0; row < block.rows; row++)
            *element_at(block.out, row, 0) =
                reduce_row(op, element_at(block.in, row, 0), 1, block.length, NULL);
    } else {
        for (size_t row = 0; row < block.rows; row++)
            *element_at(block.out, row, 0) =
                reduce_row(op, element_at(block.in, row, 0), block.in.col_stride, block.length, NULL);
    }
}

static void reduce_rows(const reduce_block *block) {
    WITH_OP(block->op, reduce_rows_by, *block);
}

#endif

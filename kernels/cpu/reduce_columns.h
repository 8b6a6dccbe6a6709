/* Reduction of rows that lie side by side. Each lane keeps a tally of its own row, so a sum does not drift,
 * and its order follows from the layout alone. */
#ifndef KERNELS_CPU_REDUCE_COLUMNS_H
#define KERNELS_CPU_REDUCE_COLUMNS_H

#include "kernels/cpu/combine.h"

enum { FOLDED_ELEMENTS = 128 };

/* Takes `steps` elements of each of `rows` rows, which are at most one vector. */
INLINE tally reduce_steps(weft_op op, tally total, plane in, size_t rows, size_t steps) {
    NO_UNROLL for (size_t at = 0; at < steps; at++) total.low = vector_combine(
        op, total.low, vector_gather(element_at(in, 0, at), in.row_stride, rows, vector_neutral(op)));
    return tally_settle(op, total);
}

INLINE void reduce_columns_by(weft_op op, reduce_block block) {
    tally totals[COLUMN_PANEL_BYTES / sizeof(vector)];
    lookahead ahead = {0};
    if (block.fetch)
        ahead = lookahead_over(plane_transpose(block.in), block.length, block.rows, sizeof(element));
    for (size_t at = 0; at < block.length; at += TALLY_TERMS) {
        size_t steps = size_min(TALLY_TERMS, block.length - at);
        for (size_t row = 0; row < block.rows; row += LANES) {
            size_t rows = size_min(LANES, block.rows - row);
            plane in = plane_from(block.in, row, at, sizeof(element));
            lookahead_pass(&ahead, steps * rows * sizeof(element));
            tally total = at ? totals[row / LANES] : tally_start(op, vector_neutral(op));
            if (rows == LANES && in.row_stride == 1)
                total = reduce_steps(op, total, (plane){in.data, 1, in.col_stride}, LANES, steps);
            else if (in.row_stride == 1)
                total = reduce_steps(op, total, (plane){in.data, 1, in.col_stride}, rows, steps);
            else
                total = reduce_steps(op, total, in, rows, steps);
            totals[row / LANES] = total;
            if (at + steps == block.length)
                vector_scatter(element_at(block.out, row, 0), block.out.row_stride, rows,
                               tally_read(op, total, total.low));
        }
    }
}

OUTLINE void reduce_panel(const reduce_block *block) {
    WITH_OP(block->op, reduce_columns_by, *block);
}

/* A few interleaved rows, as in a list of points, would leave most lanes idle. So `fold` steps are taken as
 * one step of that many more rows, whose totals are then reduced with the steps that were left over. */
static void reduce_columns(const reduce_block *block) {
    element totals[2 * FOLDED_ELEMENTS];
    size_t rows = block->rows, fold = FOLDED_ELEMENTS / rows;
    if (fold < 2 || block->length < 2 * fold ||
        !plane_is_one_run(plane_transpose(block->in), block->length, rows)) {
        reduce_panel(block);
        return;
    }
    size_t wide = fold * rows, steps = block->length / fold, rest = block->length % fold;
    reduce_panel(&(reduce_block){
        block->op, wide, steps, {block->in.data, 1, (ptrdiff_t)wide}, {totals, 1, 0}, block->fetch});
    memcpy(totals + wide, element_at(block->in, 0, steps * fold), rest * rows * sizeof(element));
    reduce_panel(
        &(reduce_block){block->op, rows, fold + rest, {totals, 1, (ptrdiff_t)rows}, block->out, false});
}

#endif

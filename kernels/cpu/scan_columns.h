/* Scan of rows that lie side by side. Each lane keeps a tally of its own row. Each element is read before it
 * is written, so `out` may be `in`. */
#ifndef KERNELS_CPU_SCAN_COLUMNS_H
#define KERNELS_CPU_SCAN_COLUMNS_H

#include "kernels/cpu/scan.h"

/* Takes `steps` elements of each of `rows` rows, which are at most one vector. */
INLINE tally scan_steps(weft_op op, bool exclusive, tally total, plane in, plane out, size_t rows,
                        size_t steps) {
    NO_UNROLL for (size_t at = 0; at < steps; at++) {
        vector before = total.low;
        vector value = vector_gather(element_at(in, 0, at), in.row_stride, rows, vector_neutral(op));
        total.low = vector_combine(op, before, value);
        vector_scatter(element_at(out, 0, at), out.row_stride, rows,
                       tally_read(op, total, exclusive ? before : total.low));
    }
    return tally_settle(op, total);
}

INLINE void scan_columns_by(weft_op op, scan_block block) {
    tally totals[COLUMN_PANEL_BYTES / sizeof(vector)];
    bool exclusive = block.kind == WEFT_EXCLUSIVE;
    lookahead in_ahead = {0}, out_ahead = {0};
    if (block.fetch) {
        in_ahead = lookahead_over(plane_transpose(block.in), block.length, block.rows, sizeof(element));
        out_ahead = lookahead_over(plane_transpose(block.out), block.length, block.rows, sizeof(element));
    }
    for (size_t at = 0; at < block.length; at += TALLY_TERMS) {
        size_t steps = size_min(TALLY_TERMS, block.length - at);
        for (size_t row = 0; row < block.rows; row += LANES) {
            size_t rows = size_min(LANES, block.rows - row);
            plane in = plane_from(block.in, row, at, sizeof(element));
            plane out = plane_from(block.out, row, at, sizeof(element));
            lookahead_pass(&in_ahead, steps * rows * sizeof(element));
            lookahead_pass(&out_ahead, steps * rows * sizeof(element));
            tally total = at ? totals[row / LANES] : scan_start(op, exclusive);
            if (rows == LANES && in.row_stride == 1 && out.row_stride == 1)
                total = scan_steps(op, exclusive, total, (plane){in.data, 1, in.col_stride},
                                   (plane){out.data, 1, out.col_stride}, LANES, steps);
            else if (in.row_stride == 1 && out.row_stride == 1)
                total = scan_steps(op, exclusive, total, (plane){in.data, 1, in.col_stride},
                                   (plane){out.data, 1, out.col_stride}, rows, steps);
            else
                total = scan_steps(op, exclusive, total, in, out, rows, steps);
            totals[row / LANES] = total;
        }
    }
}

static void scan_columns(const scan_block *block) {
    WITH_OP(block->op, scan_columns_by, *block);
}

#endif

/* Scan of rows. Along a row, each vector is scanned within itself in log2(LANES) steps and joined to a tally
 * of all before it. Across rows, each lane keeps a tally of its own row. The tally keeps a float sum from
 * drifting, and the order follows from an element's index alone, never from its address. Each element is read
 * before it is written, so `out` may be `in`. */
#ifndef KERNELS_CPU_SCAN_H
#define KERNELS_CPU_SCAN_H

#include "kernels/cpu/combine.h"

/* Sklansky's step: in each run of 2 x half lanes, the upper half takes in the last lane of the lower. */
#define LANE_BELOW_HALF(lane, half) ((lane) & (half) ? (lane) / (half) * (half)-1 : (int)LANES + (lane))
#define LANE_BEFORE(lane, unused) ((lane) ? (lane)-1 : (int)LANES)
#define LANE_LAST(lane, unused) (LANES - 1)

INLINE vector vector_scan(weft_op op, vector value) {
    vector neutral = vector_neutral(op);
    value = vector_combine(op, VECTOR_SHUFFLE(value, neutral, LANE_BELOW_HALF, 1), value);
    if (LANES > 2)
        value = vector_combine(op, VECTOR_SHUFFLE(value, neutral, LANE_BELOW_HALF, 2), value);
    if (LANES > 4)
        value = vector_combine(op, VECTOR_SHUFFLE(value, neutral, LANE_BELOW_HALF, 4), value);
    if (LANES > 8)
        value = vector_combine(op, VECTOR_SHUFFLE(value, neutral, LANE_BELOW_HALF, 8), value);
    return value;
}

/* The results for a row's next vector. All lanes of the tally are alike. */
INLINE vector scan_next(weft_op op, bool exclusive, tally *total, vector value) {
    vector scanned = vector_scan(op, value), low = vector_combine(op, total->low, scanned);
    if (exclusive)
        low = VECTOR_SHUFFLE(low, total->low, LANE_BEFORE, 0);
    total->low = vector_combine(op, total->low, VECTOR_SHUFFLE(scanned, scanned, LANE_LAST, 0));
    return tally_read(op, *total, low);
}

INLINE tally scan_start(weft_op op, bool exclusive) {
    return tally_start(op, exclusive ? vector_splat(element_identity(op)) : vector_neutral(op));
}

INLINE vector any_element_splat(const any_element *from) {
    element value;
    memcpy(&value, from, sizeof value);
    return vector_splat(value);
}

INLINE tally scan_carry_load(const scan_carry *carry) {
    return (tally){any_element_splat(&carry->high), any_element_splat(&carry->low)};
}

static void scan_carry_add(weft_op op, scan_carry *carry, const any_element *total, bool first) {
    tally sum = first ? scan_start(op, false) : scan_carry_load(carry);
    sum.low = vector_combine(op, sum.low, any_element_splat(total));
    sum = tally_settle(op, sum);
    element high = sum.high[0], low = sum.low[0];
    memcpy(&carry->high, &high, sizeof high);
    memcpy(&carry->low, &low, sizeof low);
}

INLINE void scan_row(weft_op op, const scan_block *block, size_t row, ptrdiff_t in_stride,
                     ptrdiff_t out_stride) {
    const element *in = element_at(block->in, row, 0);
    element *out = element_at(block->out, row, 0);
    bool exclusive = block->kind == WEFT_EXCLUSIVE, dense = in_stride == 1 && out_stride == 1;
    bool stream = dense && block->stream && (uintptr_t)out % CHUNK_BYTES == 0;
    uintptr_t ahead = block->ahead ? (uintptr_t)block->ahead : (uintptr_t)in + PAGE_BYTES;
    tally total = block->carry ? scan_carry_load(block->carry) : scan_start(op, exclusive);
    vector neutral = vector_neutral(op);

    size_t at = 0;
    for (; block->length - at >= LANES; at += LANES) {
        if (dense)
            line_prefetch((const void *)ahead, (ptrdiff_t)(at * sizeof(element)));
        vector value = vector_gather(in + (ptrdiff_t)at * in_stride, in_stride, LANES, neutral);
        value = scan_next(op, exclusive, &total, value);
        if (stream)
            vector_stream(out + at, value);
        else
            vector_scatter(out + (ptrdiff_t)at * out_stride, out_stride, LANES, value);
        if (at / LANES % TALLY_TERMS == TALLY_TERMS - 1)
            total = tally_settle(op, total);
    }
    if (at < block->length) {
        size_t count = block->length - at;
        vector value = vector_gather(in + (ptrdiff_t)at * in_stride, in_stride, count, neutral);
        vector_scatter(out + (ptrdiff_t)at * out_stride, out_stride, count,
                       scan_next(op, exclusive, &total, value));
    }
}

INLINE void scan_short_row(weft_op op, const scan_block *block, size_t row) {
    bool exclusive = block->kind == WEFT_EXCLUSIVE;
    element total = *element_at(block->in, row, 0);
    *element_at(block->out, row, 0) = exclusive ? element_identity(op) : total;
    for (size_t at = 1; at < block->length; at++) {
        element next = element_combine(op, total, *element_at(block->in, row, at));
        *element_at(block->out, row, at) = exclusive ? total : next;
        total = next;
    }
}

INLINE void scan_rows_by(weft_op op, scan_block block) {
    if (block.length <= SHORT_ROW && !block.carry) {
        for (size_t row = 0; row < block.rows; row++)
            scan_short_row(op, &block, row);
    } else if (block.in.col_stride == 1 && block.out.col_stride == 1) {
        for (size_t row = 0; row < block.rows; row++)
            scan_row(op, &block, row, 1, 1);
    } else {
        for (size_t row = 0; row < block.rows; row++)
            scan_row(op, &block, row, block.in.col_stride, block.out.col_stride);
    }
}

static void scan_rows(const scan_block *block) {
    WITH_OP(block->op, scan_rows_by, *block);
    if (block->stream)
        stream_end();
}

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
    for (size_t at = 0; at < block.length; at += TALLY_TERMS) {
        size_t steps = size_min(TALLY_TERMS, block.length - at);
        for (size_t row = 0; row < block.rows; row += LANES) {
            size_t rows = size_min(LANES, block.rows - row);
            plane in = plane_from(block.in, row, at, sizeof(element));
            plane out = plane_from(block.out, row, at, sizeof(element));
            tally total = at ? totals[row / LANES] : scan_start(op, exclusive);
            if (rows == LANES && in.row_stride == 1 && out.row_stride == 1)
                total = scan_steps(op, exclusive, total, (plane){in.data, 1, in.col_stride},
                                   (plane){out.data, 1, out.col_stride}, LANES, steps);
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

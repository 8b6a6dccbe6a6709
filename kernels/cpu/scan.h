/* Scan along rows. Each vector is scanned within itself in log2(LANES) steps and joined to a tally of all
 * before it. The tally keeps a float sum from drifting, and the order follows from an element's index and the
 * layout, never from its address. Each element is read before it is written, so `out` may be `in`. */
#ifndef KERNELS_CPU_SCAN_H
#define KERNELS_CPU_SCAN_H

#include "kernels/cpu/combine.h"
#include "kernels/cpu/outlet.h"

/* Sklansky's step: in each run of 2 x half lanes, the upper half takes in the last lane of the lower. */
#define LANE_BELOW_HALF(lane, half) ((lane) & (half) ? (lane) / (half) * (half)-1 : (int)LANES + (lane))
#define LANE_BEFORE(lane, unused) ((lane) ? (lane)-1 : (int)LANES)
#define LANE_INDEX(lane, unused) (lane)
#define LANE_LAST(lane, unused) (LANES - 1)

/* Scans each run of `length` lanes, which is a power of two. */
INLINE vector vector_scan(weft_op op, vector value, size_t length) {
    vector neutral = vector_neutral(op);
    if (length > 1)
        value = vector_combine(op, VECTOR_SHUFFLE(value, neutral, LANE_BELOW_HALF, 1), value);
    if (LANES > 2 && length > 2)
        value = vector_combine(op, VECTOR_SHUFFLE(value, neutral, LANE_BELOW_HALF, 2), value);
    if (LANES > 4 && length > 4)
        value = vector_combine(op, VECTOR_SHUFFLE(value, neutral, LANE_BELOW_HALF, 4), value);
    if (LANES > 8 && length > 8)
        value = vector_combine(op, VECTOR_SHUFFLE(value, neutral, LANE_BELOW_HALF, 8), value);
    return value;
}

/* The results for a row's next vector. All lanes of the tally are alike. */
INLINE vector scan_next(weft_op op, bool exclusive, tally *total, vector value) {
    vector scanned = vector_scan(op, value, LANES), low = vector_combine(op, total->low, scanned);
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

/* Where a walk along rows has got to. */
typedef struct scan_walk {
    tally total;
    lookahead ahead;
    bool exclusive, stream;
    bool fetches_by_row;
} scan_walk;

INLINE void scan_vector(weft_op op, scan_walk *walk, plane in, plane out, size_t at, size_t count) {
    vector value = vector_gather(element_at(in, 0, at), in.col_stride, count, vector_neutral(op));
    value = scan_next(op, walk->exclusive, &walk->total, value);
    if (walk->stream && count == LANES)
        vector_stream(element_at(out, 0, at), value);
    else
        vector_scatter(element_at(out, 0, at), out.col_stride, count, value);
}

/* The next `count` elements of a row. All but its last span hold a multiple of TALLY_TERMS vectors. */
INLINE void scan_span(weft_op op, scan_walk *walk, const element *from, ptrdiff_t in_stride, element *to,
                      ptrdiff_t out_stride, size_t count) {
    plane in = {(element *)from, 0, in_stride}, out = {to, 0, out_stride};
    size_t at = 0;
    for (; count - at >= TALLY_TERMS * LANES; walk->total = tally_settle(op, walk->total)) {
        lookahead_pass(&walk->ahead, TALLY_TERMS * sizeof(vector));
        NO_UNROLL for (size_t term = 0; term < TALLY_TERMS; term++, at += LANES)
            scan_vector(op, walk, in, out, at, LANES);
    }
    lookahead_pass(&walk->ahead, (count - at) * sizeof(element));
    NO_UNROLL for (; count - at >= LANES; at += LANES) scan_vector(op, walk, in, out, at, LANES);
    if (at < count)
        scan_vector(op, walk, in, out, at, count - at);
}

/* For an output that streams, but whose vectors do not lie on whole cache lines. */
INLINE void scan_rows_staged(weft_op op, const scan_block *block, scan_walk walk) {
    outlet_stage stage;
    outlet out = {.stage = &stage};
    tally start = walk.total;
    for (size_t row = 0; row < block->rows; row++, walk.total = start) {
        if (walk.fetches_by_row)
            walk.ahead = lookahead_from_row(block->in, row, block->length, sizeof(element));
        for (size_t at = 0; at < block->length; at += SPAN_BYTES / sizeof(element)) {
            size_t count = size_min(SPAN_BYTES / sizeof(element), block->length - at);
            scan_span(op, &walk, element_at(block->in, row, 0) + at, 1,
                      outlet_span(&out, element_at(block->out, row, 0) + at, count * sizeof(element)), 1,
                      count);
        }
    }
    outlet_flush(&out);
}

/* For rows that share vectors, which need no tally. */
INLINE void scan_packed_rows(weft_op op, const scan_block *block, scan_walk walk) {
    const element *in = block->in.data;
    element *out = block->out.data;
    size_t length = block->length, count = block->rows * length;
    bool stream = block->stream && (uintptr_t)out % sizeof(vector) == 0;
    vector_bits starts =
        (vector_bits)(((vector_bits){EACH_LANE(LANE_INDEX, 0)} & (element_bits)(length - 1)) == 0);
    for (size_t at = 0; at < count; at += LANES) {
        size_t lanes = size_min(LANES, count - at);
        lookahead_pass(&walk.ahead, sizeof(vector));
        vector value = vector_scan(op, vector_gather(in + at, 1, lanes, vector_neutral(op)), length);
        if (walk.exclusive)
            value = vector_select(starts, walk.total.low, VECTOR_SHUFFLE(value, value, LANE_BEFORE, 0));
        if (stream && lanes == LANES)
            vector_stream(out + at, value);
        else
            vector_scatter(out + at, 1, lanes, value);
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
    bool exclusive = block.kind == WEFT_EXCLUSIVE;
    tally start = block.carry ? scan_carry_load(block.carry) : scan_start(op, exclusive);
    scan_walk walk = {.exclusive = exclusive, .total = start};
    if (block.fetch)
        walk.ahead = block.ahead ? (lookahead){.base = block.ahead}
                                 : lookahead_over(block.in, block.rows, block.length, sizeof(element));
    if (!block.carry && rows_share_vectors(block.in, block.length) &&
        rows_share_vectors(block.out, block.length)) {
        scan_packed_rows(op, &block, walk);
    } else if (block.length <= SHORT_ROW && !block.carry) {
        for (size_t row = 0; row < block.rows; row++)
            scan_short_row(op, &block, row);
    } else if (block.in.col_stride == 1 && block.out.col_stride == 1) {
        walk.fetches_by_row =
            block.fetch && !walk.ahead.base && block.length * sizeof(element) >= STREAM_ROUND_BYTES;
        walk.stream =
            block.stream && plane_is_whole_lines(block.out, block.rows, block.length, sizeof(element));
        if (block.stream && !walk.stream && outlet_suits(block.out, block.length, sizeof(element))) {
            scan_rows_staged(op, &block, walk);
            return;
        }
        for (size_t row = 0; row < block.rows; row++, walk.total = start) {
            if (walk.fetches_by_row)
                walk.ahead = lookahead_from_row(block.in, row, block.length, sizeof(element));
            scan_span(op, &walk, element_at(block.in, row, 0), 1, element_at(block.out, row, 0), 1,
                      block.length);
        }
    } else {
        for (size_t row = 0; row < block.rows; row++, walk.total = start)
            scan_span(op, &walk, element_at(block.in, row, 0), block.in.col_stride,
                      element_at(block.out, row, 0), block.out.col_stride, block.length);
    }
}

static void scan_rows(const scan_block *block) {
    WITH_OP(block->op, scan_rows_by, *block);
    if (block->stream)
        stream_end();
}

#endif

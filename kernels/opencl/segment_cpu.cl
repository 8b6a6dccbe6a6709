/* How scan and reduce share out their rows on a CPU. A work-item takes one segment of one row, with its
 * vectors along the row. For short rows and for the columns of a matrix it takes the same segment of a
 * band of rows, neighbours on the innermost axis, with one row to each lane. */

typedef struct segment {
    long row, rows, part, start, length;
} segment;

INLINE segment segment_find(long first_group, const kernel_axes *axes, const kernel_split *split, long band) {
    long number = group_number(first_group), line = axes->shape[axes->rank - 1];
    segment mine;
    mine.part = digit_take(&number, split->parts);
    mine.start = mine.part * split->span;
    mine.length = long_min(split->span, split->length - mine.start);
    long first = digit_take(&number, divide_up(line, band)) * band;
    mine.row = number * line + first;
    mine.rows = long_min(band, line - first);
    return mine;
}

INLINE long segment_at(const segment *mine, const kernel_operand *operand, const kernel_axes *axes) {
    return operand_at(operand, axes, mine->row) + mine->start * operand->col_stride;
}

/* The segment's own element, in an operand that has one for each. */
INLINE long segment_slot(const segment *mine, const kernel_operand *operand, const kernel_axes *axes) {
    return operand_at(operand, axes, mine->row) + mine->part * operand->col_stride;
}

/* From one row of a band to the next. */
INLINE long band_stride(const kernel_operand *operand, const kernel_axes *axes) {
    return operand->strides[axes->rank - 1];
}

/* The vector that begins at element `first` of `count`, with IDENTITY past the end. */
INLINE vector values_load(global const element *in, long stride, long first, long count, kernel_bits flip) {
    return value_flip(vector_gather(in + first * stride, stride, count - first, identity_stored(flip)), flip);
}

INLINE void values_store(global element *out, long stride, long first, long count, vector values,
                         const kernel_split *split) {
    vector_scatter(out + first * stride, stride, count - first, value_flip(values, split->flip),
                   split->streams);
}

/* An inclusive scan of the lanes (Hillis and Steele's). */
INLINE vector lanes_scan(vector x) {
    vector none = (vector)IDENTITY;
    x = combine((vector)(none.s0, x.s012, x.s3456, x.s789abcde), x);
    x = combine((vector)(none.s01, x.s01, x.s2345, x.s6789abcd), x);
    x = combine((vector)(none.s0123, x.s0123, x.s456789ab), x);
    return combine((vector)(none.lo, x.lo), x);
}

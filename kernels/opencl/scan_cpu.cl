/* Scan for CPUs. Where a row has several segments, earlier launches have put into `starts` the total of all
 * that precedes each one, so no work-item waits for another. An element is read and later written by the
 * same work-item, so `in` may be `out`. */

#define STEP (CPU_STEP_VECTORS * LANES)

INLINE vector lanes_last(vector x) {
    return (vector)x.sf;
}

/* Moves every lane up by one, taking in the last lane of `before`. */
INLINE vector lanes_shift(vector before, vector x) {
    return (vector)(before.sf, x.s012, x.s3456, x.s789abcde);
}

/* Scans up to STEP of `count` elements. Every result is a balanced tree on top of the carry. */
INLINE void step_scan(running *carry, global const element *in, long in_stride, global element *out,
                      long out_stride, long count, const kernel_split *split) {
    vector x[CPU_STEP_VECTORS];
    UNROLL for (int i = 0; i < CPU_STEP_VECTORS; i++) {
        vector_prefetch(in + i * LANES);
        x[i] = lanes_scan(values_load(in, in_stride, i * LANES, count, split->flip));
    }
    x[1] = combine(lanes_last(x[0]), x[1]);
    x[3] = combine(lanes_last(x[2]), x[3]);
    x[2] = combine(lanes_last(x[1]), x[2]);
    x[3] = combine(lanes_last(x[1]), x[3]);
    UNROLL for (int i = 0; i < CPU_STEP_VECTORS; i++) {
        vector own = split->exclusive ? lanes_shift(i > 0 ? x[i - 1] : (vector)IDENTITY, x[i]) : x[i];
        values_store(out, out_stride, i * LANES, count, combine(carry->total, own), split);
    }
    running_add(carry, lanes_last(x[3]));
}

kernel void scan_segments(long first_group, kernel_axes axes, kernel_split split, global const element *in,
                          kernel_operand in_layout, global element *out, kernel_operand out_layout,
                          global const element *starts, kernel_operand starts_layout) {
    segment mine = segment_find(first_group, &axes, &split, 1);
    in += segment_at(&mine, &in_layout, &axes);
    out += segment_at(&mine, &out_layout, &axes);

    running carry; /* the same in every lane */
    running_start(&carry, (vector)IDENTITY);
    if (split.parts > 1) {
        element start = starts[segment_slot(&mine, &starts_layout, &axes)];
        running_start(&carry, value_flip((vector)start, split.flip));
    }

    /* The first loop is the second with constants, so that its steps have no checks. */
    long done = 0;
    if (in_layout.col_stride == 1 && out_layout.col_stride == 1) {
        for (; done + STEP <= mine.length; done += STEP)
            step_scan(&carry, in + done, 1, out + done, 1, STEP, &split);
    }
    for (; done < mine.length; done += STEP) {
        step_scan(&carry, in + done * in_layout.col_stride, in_layout.col_stride,
                  out + done * out_layout.col_stride, out_layout.col_stride, mine.length - done, &split);
    }
    stream_finish(split.streams);
}

kernel void scan_bands(long first_group, kernel_axes axes, kernel_split split, global const element *in,
                       kernel_operand in_layout, global element *out, kernel_operand out_layout,
                       global const element *starts, kernel_operand starts_layout) {
    segment mine = segment_find(first_group, &axes, &split, CPU_BAND);
    in += segment_at(&mine, &in_layout, &axes);
    out += segment_at(&mine, &out_layout, &axes);
    starts += segment_slot(&mine, &starts_layout, &axes);
    long in_stride = band_stride(&in_layout, &axes), out_stride = band_stride(&out_layout, &axes);
    int vectors = divide_up(mine.rows, LANES);

    running carries[CPU_BAND / LANES];
    long started = split.parts > 1 ? mine.rows : 0;
    for (int i = 0; i < vectors; i++) {
        running_start(&carries[i], values_load(starts, band_stride(&starts_layout, &axes), i * LANES, started,
                                               split.flip));
    }
    for (long col = 0; col < mine.length; col++, in += in_layout.col_stride, out += out_layout.col_stride) {
        for (int i = 0; i < vectors; i++) {
            vector before = carries[i].total;
            running_add(&carries[i], values_load(in, in_stride, i * LANES, mine.rows, split.flip));
            values_store(out, out_stride, i * LANES, mine.rows, split.exclusive ? before : carries[i].total,
                         &split);
        }
    }
    stream_finish(split.streams);
}

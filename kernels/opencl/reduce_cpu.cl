/* Reduce for CPUs: one result for each segment. Work-items never communicate: where a row has several
 * segments, a later launch reduces their results. */

/* Memory delivers several streams faster than one, so a dense segment is read in pieces, side by side. */
#define PIECES 8

INLINE vector four_combine(const vector *x) {
    return combine(combine(x[0], x[1]), combine(x[2], x[3]));
}

kernel void reduce_segments(long first_group, kernel_axes axes, kernel_split split, global const element *in,
                            kernel_operand in_layout, global element *out, kernel_operand out_layout) {
    segment mine = segment_find(first_group, &axes, &split, 1);
    in += segment_at(&mine, &in_layout, &axes);

    running sum;
    running_start(&sum, (vector)IDENTITY);
    long piece = in_layout.col_stride == 1 ? mine.length / (PIECES * LANES) * LANES : 0;
    for (long done = 0; done < piece; done += LANES) {
        vector x[PIECES];
        UNROLL for (int i = 0; i < PIECES; i++) {
            x[i] = value_flip(VECTOR_LOAD(global, in + i * piece + done), split.flip);
        }
        running_add(&sum, combine(four_combine(x), four_combine(x + 4)));
    }
    for (long done = PIECES * piece; done < mine.length; done += LANES)
        running_add(&sum, values_load(in, in_layout.col_stride, done, mine.length, split.flip));
    out[segment_slot(&mine, &out_layout, &axes)] = value_flip(lanes_scan(sum.total), split.flip).sf;
}

kernel void reduce_bands(long first_group, kernel_axes axes, kernel_split split, global const element *in,
                         kernel_operand in_layout, global element *out, kernel_operand out_layout) {
    segment mine = segment_find(first_group, &axes, &split, CPU_BAND);
    in += segment_at(&mine, &in_layout, &axes);
    out += segment_slot(&mine, &out_layout, &axes);
    long in_stride = band_stride(&in_layout, &axes), out_stride = band_stride(&out_layout, &axes);
    int vectors = divide_up(mine.rows, LANES);

    running sums[CPU_BAND / LANES];
    for (int i = 0; i < vectors; i++)
        running_start(&sums[i], (vector)IDENTITY);
    for (long col = 0; col < mine.length; col++, in += in_layout.col_stride) {
        for (int i = 0; i < vectors; i++)
            running_add(&sums[i], values_load(in, in_stride, i * LANES, mine.rows, split.flip));
    }
    for (int i = 0; i < vectors; i++)
        values_store(out, out_stride, i * LANES, mine.rows, sums[i].total, &split);
}

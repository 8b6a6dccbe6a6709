/* Scan for GPUs. Where a row has several segments, earlier launches have put into `starts` the total of all
 * that precedes each one, so no group waits for another. */

kernel void scan_segments(long first_group, kernel_axes axes, kernel_split split, global const element *in,
                          kernel_operand in_layout, global element *out, kernel_operand out_layout,
                          global const element *starts, kernel_operand starts_layout, local element *totals) {
    segment mine = segment_find(first_group, &axes, &split);
    element start = IDENTITY;
    if (split.parts > 1 && mine.length > 0)
        start = value_flip(starts[segment_slot(&mine, &starts_layout, &axes)], split.flip);
    segment_scan(&mine, start, in + segment_at(&mine, &in_layout, &axes), in_layout.col_stride,
                 out + segment_at(&mine, &out_layout, &axes), out_layout.col_stride, &split, totals);
}

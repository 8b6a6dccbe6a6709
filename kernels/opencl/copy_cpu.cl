/* Strided copy for CPUs. Each element belongs to one work-item, and the operands share no byte, so nothing
 * needs ordering. */

INLINE void row_copy(global const element *from, long from_stride, global element *to, long to_stride,
                     long cols, bool streams) {
    long col = 0;
    for (long head = row_head(to, to_stride, cols, streams); col < head; col++)
        to[col * to_stride] = from[col * from_stride];
    for (; col + LANES <= cols; col += LANES)
        vector_store(to + col, row_load(from, from_stride, col), streams);
    for (; col < cols; col++)
        to[col * to_stride] = from[col * from_stride];
}

kernel void copy_tiles(long first_group, kernel_axes axes, kernel_tiling tiling, global const element *from,
                       kernel_operand from_layout, global element *to, kernel_operand to_layout) {
    share mine = share_find(first_group, &axes, &tiling);
    for (long row = mine.first_row; row < mine.end_row; row++) {
        row_copy(from + share_at(&mine, row, &from_layout, &axes), from_layout.col_stride,
                 to + share_at(&mine, row, &to_layout, &axes), to_layout.col_stride, mine.cols,
                 tiling.streams);
    }
    stream_finish(tiling.streams);
}

/* Add for CPUs. Each element belongs to one work-item, which reads it before writing it, so an input may
 * be the output. */

/* Memory delivers more streams faster, up to about six, so a streamed row goes in pieces, side by side. */
#define PIECES 2

INLINE void row_add(global const element *a, long a_stride, global const element *b, long b_stride,
                    global element *out, long out_stride, long cols, bool streams) {
    long col = 0;
    for (long head = row_head(out, out_stride, cols, streams); col < head; col++)
        out[col * out_stride] = a[col * a_stride] + b[col * b_stride];
    long piece = streams ? (cols - col) / (PIECES * LANES) * LANES : 0;
    for (long done = 0; done < piece; done += LANES) {
        UNROLL for (int i = 0; i < PIECES; i++) {
            long at = col + i * piece + done;
            vector_store(out + at, row_load(a, a_stride, at) + row_load(b, b_stride, at), true);
        }
    }
    for (col += PIECES * piece; col + LANES <= cols; col += LANES)
        vector_store(out + col, row_load(a, a_stride, col) + row_load(b, b_stride, col), streams);
    for (; col < cols; col++)
        out[col * out_stride] = a[col * a_stride] + b[col * b_stride];
}

kernel void add_tiles(long first_group, kernel_axes axes, kernel_tiling tiling, global const element *a,
                      kernel_operand a_layout, global const element *b, kernel_operand b_layout,
                      global element *out, kernel_operand out_layout) {
    share mine = share_find(first_group, &axes, &tiling);
    for (long row = mine.first_row; row < mine.end_row; row++) {
        row_add(a + share_at(&mine, row, &a_layout, &axes), a_layout.col_stride,
                b + share_at(&mine, row, &b_layout, &axes), b_layout.col_stride,
                out + share_at(&mine, row, &out_layout, &axes), out_layout.col_stride, mine.cols,
                tiling.streams);
    }
    stream_finish(tiling.streams);
}

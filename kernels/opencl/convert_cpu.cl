/* Conversion for CPUs, a vector at a time whatever the strides. Each element belongs to one work-item, and
 * the operands share no byte, so nothing needs ordering. */

/* As vector_gather, for the source's type. */
INLINE sources sources_gather(global const source *from, long stride, long count) {
    if (stride == 1 && count >= LANES) {
#ifdef __x86_64__
        typedef sources __attribute__((aligned(sizeof(source)))) unaligned_sources;
        return *(global const unaligned_sources *)from;
#else
        return EACH(vload)(0, from);
#endif
    }
    source lanes[LANES];
    for (long i = 0; i < LANES; i++)
        lanes[i] = i < count ? from[i * stride] : 0;
    return EACH(vload)(0, lanes);
}

INLINE void row_convert(global const source *from, long from_stride, global element *to, long to_stride,
                        long cols, bool streams) {
    long col = to_stride == 1 ? row_head(to, 1, cols, streams) : 0;
    if (col > 0)
        vector_scatter(to, 1, col, converted(sources_gather(from, from_stride, col)), false);
    if (from_stride == 1 && to_stride == 1) {
        for (; col + LANES <= cols; col += LANES) {
            vector_prefetch((global const element *)(from + col));
            vector_store(to + col, converted(sources_gather(from + col, 1, LANES)), streams);
        }
    }
    for (; col < cols; col += LANES)
        vector_scatter(to + col * to_stride, to_stride, cols - col,
                       converted(sources_gather(from + col * from_stride, from_stride, cols - col)), streams);
}

kernel void convert_tiles(long first_group, kernel_axes axes, kernel_tiling tiling, global const source *from,
                          kernel_operand from_layout, global element *to, kernel_operand to_layout) {
    share mine = share_find(first_group, &axes, &tiling);
    for (long row = mine.first_row; row < mine.end_row; row++) {
        row_convert(from + share_at(&mine, row, &from_layout, &axes), from_layout.col_stride,
                    to + share_at(&mine, row, &to_layout, &axes), to_layout.col_stride, mine.cols,
                    tiling.streams);
    }
    stream_finish(tiling.streams);
}

/* Add for GPUs. Each element belongs to one work-item, which reads it before writing it, so an input may
 * be the output. */

typedef JOIN(ELEMENT, TILING_ITEM_ELEMENTS) run;

/* One dense row, with every operand's offset a multiple of a run. */
kernel void add_runs(long first_group, kernel_axes axes, kernel_tiling tiling, global const element *a,
                     kernel_operand a_layout, global const element *b, kernel_operand b_layout,
                     global element *out, kernel_operand out_layout) {
    long col = item_number(first_group) * TILING_ITEM_ELEMENTS;
    a += a_layout.offset;
    b += b_layout.offset;
    out += out_layout.offset;
    if (col + TILING_ITEM_ELEMENTS <= tiling.cols) {
        *(global run *)(out + col) = *(global const run *)(a + col) + *(global const run *)(b + col);
        return;
    }
    for (; col < tiling.cols; col++)
        out[col] = a[col] + b[col];
}

kernel void add_tiles(long first_group, kernel_axes axes, kernel_tiling tiling, global const element *a,
                      kernel_operand a_layout, global const element *b, kernel_operand b_layout,
                      global element *out, kernel_operand out_layout) {
    share mine = share_find(first_group, &axes, &tiling);
    if (mine.reach <= 0)
        return;
    a += share_at(&mine, &a_layout, &axes);
    b += share_at(&mine, &b_layout, &axes);
    out += share_at(&mine, &out_layout, &axes);

    element sums[TILING_ITEM_ELEMENTS];
    UNROLL for (int i = 0; i < TILING_ITEM_ELEMENTS; i++) {
        long col = i * mine.lanes;
        sums[i] = col < mine.reach ? a[col * a_layout.col_stride] + b[col * b_layout.col_stride] : 0;
    }
    UNROLL for (int i = 0; i < TILING_ITEM_ELEMENTS; i++) {
        long col = i * mine.lanes;
        if (col < mine.reach)
            out[col * out_layout.col_stride] = sums[i];
    }
}

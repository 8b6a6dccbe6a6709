/* Add for GPUs. Each element belongs to one work-item, which reads it before writing it, so an input may
 * be the output. All of an item's loads come before its stores, so that they are in flight together. */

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

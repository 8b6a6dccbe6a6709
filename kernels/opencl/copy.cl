/* Strided copy for GPUs, which after conversion.cl converts too. Each element belongs to one work-item, and
 * the operands share no byte, so nothing needs ordering. All of an item's loads come before its stores, so
 * that they are in flight together. */

#ifndef SOURCE
typedef element source;
#define converted(value) (value)
#endif

kernel void copy_tiles(long first_group, kernel_axes axes, kernel_tiling tiling, global const source *from,
                       kernel_operand from_layout, global element *to, kernel_operand to_layout) {
    share mine = share_find(first_group, &axes, &tiling);
    if (mine.reach <= 0)
        return;
    from += share_at(&mine, &from_layout, &axes);
    to += share_at(&mine, &to_layout, &axes);

    source values[TILING_ITEM_ELEMENTS];
    UNROLL for (int i = 0; i < TILING_ITEM_ELEMENTS; i++) {
        long col = i * mine.lanes;
        values[i] = col < mine.reach ? from[col * from_layout.col_stride] : 0;
    }
    UNROLL for (int i = 0; i < TILING_ITEM_ELEMENTS; i++) {
        long col = i * mine.lanes;
        if (col < mine.reach)
            to[col * to_layout.col_stride] = converted(values[i]);
    }
}

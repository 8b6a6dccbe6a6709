/* How copy and add share out their elements on a CPU: one tile to a work-item. Where an input is
 * transposed, the tile is so narrow that its columns are a few streams through memory. */

typedef struct share {
    long first_row, end_row, col, cols;
} share;

INLINE share share_find(long first_group, const kernel_axes *axes, const kernel_tiling *tiling) {
    long tile = group_number(first_group);
    share mine;
    mine.col = digit_take(&tile, tiling->tiles_across) * tiling->tile_cols;
    mine.cols = long_min(tiling->tile_cols, tiling->cols - mine.col);
    mine.first_row = tile * tiling->tile_rows;
    mine.end_row = long_min(mine.first_row + tiling->tile_rows, axes->count);
    return mine;
}

INLINE long share_at(const share *mine, long row, const kernel_operand *operand, const kernel_axes *axes) {
    return operand_at(operand, axes, row) + mine->col * operand->col_stride;
}

/* Where a row's whole vectors start: on a vector boundary if they stream, and never if `out` has gaps. */
INLINE long row_head(global const element *out, long stride, long cols, bool streams) {
    if (stride != 1)
        return cols;
    return streams && cols >= 4 * LANES ? -(size_t)out % sizeof(vector) / sizeof(element) : 0;
}

INLINE vector row_load(global const element *row, long stride, long col) {
    if (stride == 0)
        return (vector)*row;
    if (stride == 1)
        vector_prefetch(row + col);
    return vector_gather(row + col * stride, stride, LANES, 0);
}

/* How copy and add share out their elements on a CPU: one tile to a work-item. Where an input is
 * transposed, the tile is small enough for its columns to stay in cache. */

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

/* Whether whole vectors can be read along a row, which is then dense or one element repeated. */
INLINE bool stride_is_plain(long stride) {
    return stride == 0 || stride == 1;
}

INLINE vector plain_load(global const element *row, long stride, long col) {
    return stride ? VECTOR_LOAD(global, row + col) : (vector)*row;
}

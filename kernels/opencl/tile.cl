/* How copy and add share out their elements on a GPU. A group takes one tile, and a work-item a few
 * elements of one of its rows, `lanes` apart, so that neighbouring items touch neighbouring memory. Where
 * an input is transposed the tile is square, and the cache serves its columns. */

typedef struct share {
    long row, col, lanes;
    long reach; /* the item's i-th element exists if i * lanes < reach */
} share;

INLINE share share_find(long first_group, const kernel_axes *axes, const kernel_tiling *tiling) {
    long tile = group_number(first_group), across = tile;
    if (axes->count > tiling->tile_rows)
        across = digit_take(&tile, tiling->tiles_across);
    else
        tile = 0;
    uint id = get_local_id(0), lanes = 1u << tiling->lane_bits;
    share mine;
    mine.row = tile * tiling->tile_rows + (id >> tiling->lane_bits);
    mine.col = across * tiling->tile_cols + (id & (lanes - 1));
    mine.lanes = lanes;
    mine.reach = mine.row < axes->count ? tiling->cols - mine.col : 0;
    return mine;
}

INLINE long share_at(const share *mine, const kernel_operand *operand, const kernel_axes *axes) {
    return operand_at(operand, axes, mine->row) + mine->col * operand->col_stride;
}

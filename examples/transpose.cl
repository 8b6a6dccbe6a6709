/* Each group moves one tile through local memory, so that it both reads and writes along rows. The barrier
 * orders the tile's writes before its reads. The host defines TILE. */
__kernel void transpose(__global const float *in, __global float *out, uint rows, uint cols) {
    __local float tile[TILE][TILE + 1]; /* the spare column spreads a column over the memory's banks */
    size_t x = get_local_id(0), y = get_local_id(1);
    size_t left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;

    if (top + y < rows && left + x < cols)
        tile[y][x] = in[(top + y) * cols + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (left + y < cols && top + x < rows)
        out[(left + y) * rows + top + x] = tile[x][y];
}

/* The sum of each pixel's 3 x 3 neighbourhood, with zeros past the edges. A group first loads its tile and a
 * border into local memory, and the barrier orders that before the sums. The host defines TILE. */
__kernel void blur(__global const float *in, __global float *out, __local float *tile, uint width) {
    const int side = TILE + 2;
    int x = get_local_id(0), y = get_local_id(1);
    for (int at = y * TILE + x; at < side * side; at += TILE * TILE) {
        size_t column = get_group_id(0) * TILE + at % side - 1, row = get_group_id(1) * TILE + at / side - 1;
        tile[at] = column < width && row < get_global_size(1) ? in[row * width + column] : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    float sum = 0;
    for (int near = 0; near < 9; near++)
        sum += tile[(y + near / 3) * side + x + near % 3];
    out[get_global_id(1) * width + get_global_id(0)] = sum;
}

/* Local memory and barriers. A square group's side is at most TILE, and a line's length at most LINE. */
#define TILE 8
#define LINE 32

__kernel void transpose(__global const float *in, __global float *out, uint rows, uint cols) {
    __local float tile[TILE][TILE + 1];
    uint x = get_local_id(0), y = get_local_id(1), side = get_local_size(0);
    uint left = get_group_id(0) * side, top = get_group_id(1) * side;
    if (top + y < rows && left + x < cols)
        tile[y][x] = in[(top + y) * cols + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (left + y < cols && top + x < rows)
        out[(left + y) * rows + top + x] = tile[x][y];
}

static inline float element(const global float *matrix, int rows, int cols, int row, int col) {
    return row < rows && col < cols ? matrix[row * cols + col] : 0.0f;
}

kernel void multiply(int m, int n, int k, const global float *a, const global float *b, global float *c) {
    local float a_tile[TILE][TILE], b_tile[TILE][TILE];
    int x = get_local_id(0), y = get_local_id(1), side = get_local_size(0);
    int col = get_global_id(0), row = get_global_id(1);
    float sum = 0.0f;
    for (int start = 0; start < k; start += side) {
        a_tile[y][x] = element(a, m, k, row, start + x);
        b_tile[y][x] = element(b, k, n, start + y, col);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int j = 0; j < side; j++)
            sum = mad(a_tile[y][j], b_tile[j][x], sum);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < m && col < n)
        c[row * n + col] = sum;
}

void fold(__local long *sums, size_t lane, size_t distance) {
    sums[lane] += sums[lane + distance];
}

/* Four reductions at once, in arrays that would corrupt each other if they overlapped. A group's size is a
 * power of two. */
__kernel void summarise(__global const int4 *in, __local uchar *parities, __local int4 *maxima,
                        __global long *out, __local short *minima) {
    __local long sums[LINE];
    size_t lane = get_local_id(0);
    int4 value = in[get_global_id(0)];
    parities[lane] = (uchar)value.x;
    maxima[lane] = value;
    minima[lane] = (short)value.y;
    sums[lane] = value.z;
    for (size_t distance = get_local_size(0) / 2; distance > 0; distance /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < distance) {
            parities[lane] ^= parities[lane + distance];
            maxima[lane] = max(maxima[lane], maxima[lane + distance]);
            minima[lane] = min(minima[lane], minima[lane + distance]);
            fold(sums, lane, distance);
        }
    }
    if (lane == 0)
        vstore4((long4)(parities[0], maxima[0].w, minima[0], sums[0]), get_group_id(0), out);
}

/* Each group gathers `length` even-numbered elements, squares them, and stores them in reverse. */
__kernel void gather_squares(__global const uint *in, __global uint *out, uint length, __local uint *staged,
                             __local uint *squares) {
    size_t start = get_group_id(0) * length;
    prefetch(in + 2 * start, length);
    event_t copied = async_work_group_strided_copy(staged, in + 2 * start, length, 2, 0);
    wait_group_events(1, &copied);
    for (size_t j = get_local_id(0); j < length; j += get_local_size(0))
        squares[length - 1 - j] = staged[j] * staged[j];
    barrier(CLK_LOCAL_MEM_FENCE);
    copied = async_work_group_copy(out + start, squares, length, 0);
    wait_group_events(1, &copied);
}

/* Turns each 2x2 block half round. */
__kernel __attribute__((reqd_work_group_size(2, 2, 1))) void turn_blocks(__global uint *cells) {
    __local uint block[4];
    size_t at = get_global_id(1) * get_global_size(0) + get_global_id(0);
    size_t lane = get_local_id(1) * 2 + get_local_id(0);
    block[lane] = cells[at];
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    cells[at] = block[3 - lane];
}

/* Copies inputs of any layout and alignment into aligned rows, and splits f32 into planes on the way.
 *
 * A block reads a tile along whichever axis is closer together in the source, and after one barrier writes
 * it a pack at a time. */
#include "matmul_pack.h"
#include "split.cuh"

constexpr int LINES = BLOCK_THREADS / PACK_TILE, ITEMS = PACK_TILE / LINES;

using Tile = uint32_t[PACK_TILE][PACK_TILE + 1];

/* This block's tile of one job. */
struct Place {
    uint64_t matrix, row, col;
    int rows, cols;

    DEVICE Place(const pack_job &job, uint32_t block) {
        uint32_t across = (job.cols + PACK_TILE - 1) / PACK_TILE,
                 down = (job.rows + PACK_TILE - 1) / PACK_TILE;
        col = block % across * PACK_TILE;
        row = block / across % down * PACK_TILE;
        matrix = block / across / down;
        rows = min(job.rows - row, uint64_t{PACK_TILE});
        cols = min(job.cols - col, uint64_t{PACK_TILE});
    }
};

/* Past the source's edges the tile gets zeros. `values` are this thread's share. */
template <class Bits>
DEVICE void read_tile(const pack_job &job, const Place &place, Tile &tile, uint32_t (&values)[ITEMS]) {
    const Bits *from =
        global<Bits>(job.from.address) + place.row * job.from.row_stride + place.col * job.from.col_stride;
    for_coordinates(job.axes, place.matrix,
                    [&](int axis, int64_t at) { from += at * job.from.strides[axis]; });
    bool turns = llabs(job.from.row_stride) < llabs(job.from.col_stride);
    int along = threadIdx.x % PACK_TILE, line = threadIdx.x / PACK_TILE;
    int64_t line_stride = turns ? job.from.col_stride : job.from.row_stride;
    int lines = along >= (turns ? place.rows : place.cols) ? 0 : turns ? place.cols : place.rows;
    from += along * (turns ? job.from.row_stride : job.from.col_stride) + line * line_stride;
#pragma unroll
    for (int i = 0; i < ITEMS; i++, from += LINES * line_stride)
        values[i] = line + i * LINES < lines ? *from : 0;

    uint32_t *to = turns ? &tile[along][line] : &tile[line][along];
#pragma unroll
    for (int i = 0; i < ITEMS; i++, to += turns ? LINES : LINES * (PACK_TILE + 1))
        *to = values[i];
}

/* Calls write(values, target) for each of this thread's packs that holds an element. */
template <class T, int PLANES, class Write>
DEVICE void write_tile(const pack_job &job, const Place &place, const Tile &tile, Write write) {
    constexpr int N = Pack<T>::size, ACROSS = PACK_TILE / N, DOWN = BLOCK_THREADS / ACROSS;
    int col = threadIdx.x % ACROSS * N;
    T *corner = global<T>(job.to) + (place.matrix * PLANES * job.rows + place.row) * job.pitch + place.col;
#pragma unroll
    for (int i = 0; i < PACK_TILE / DOWN; i++) {
        int row = threadIdx.x / ACROSS + i * DOWN;
        if (row < place.rows && col < place.cols)
            write(&tile[row][col], corner + row * job.pitch + col);
    }
}

template <class Bits>
DEVICE void pack(const pack_params &p) {
    __shared__ Tile tile;
    int input = blockIdx.x >= p.jobs[0].blocks;
    const pack_job &job = p.jobs[input];
    Place place(job, blockIdx.x - (input ? p.jobs[0].blocks : 0));
    uint32_t values[ITEMS];
    read_tile<Bits>(job, place, tile, values);
    __syncthreads();
    write_tile<Bits, 1>(job, place, tile, [](const uint32_t *from, Bits *to) {
        Pack<Bits> packed;
        for (int i = 0; i < Pack<Bits>::size; i++)
            packed.at[i] = from[i];
        pack_at(to) = packed;
    });
}

KERNEL(BLOCK_THREADS) matmul_pack_split(const pack_params p) {
    __shared__ Tile tile;
    __shared__ uint2 of_warp[BLOCK_THREADS / WARP];
    int input = blockIdx.x >= p.jobs[0].blocks;
    const pack_job &job = p.jobs[input];
    Place place(job, blockIdx.x - (input ? p.jobs[0].blocks : 0));
    uint32_t values[ITEMS];
    read_tile<uint32_t>(job, place, tile, values);
    Range seen;
    for (uint32_t bits : values)
        seen.include(bits);
    uint2 range = seen.of_warp();
    if (threadIdx.x % WARP == 0)
        of_warp[threadIdx.x / WARP] = range;
    __syncthreads();

    write_tile<uint16_t, SPLIT_PLANES>(job, place, tile, [&](const uint32_t *from, uint16_t *to) {
        Pack<uint32_t> planes[SPLIT_PLANES];
        for (int i = 0; i < Pack<uint32_t>::size; i++) {
            float first = __uint_as_float(from[2 * i]), second = __uint_as_float(from[2 * i + 1]);
            for (Pack<uint32_t> &plane : planes)
                plane.at[i] = take_plane(first, second);
        }
        for (int plane = 0; plane < SPLIT_PLANES; plane++)
            pack_at(reinterpret_cast<uint32_t *>(to + plane * job.rows * job.pitch)) = planes[plane];
    });

    if (threadIdx.x < 2) {
        uint32_t most = 0;
        for (uint2 each : of_warp)
            most = max(most, threadIdx.x == 0 ? each.x : each.y);
        record_range(p.state, input, threadIdx.x, p.tag, most);
    }
}

KERNEL(BLOCK_THREADS) matmul_pack_2(const pack_params p) {
    pack<uint16_t>(p);
}

KERNEL(BLOCK_THREADS) matmul_pack_4(const pack_params p) {
    pack<uint32_t>(p);
}

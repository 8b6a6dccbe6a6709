/* c = alpha a b + beta c on tensor cores, by mma.sync.
 *
 * A block owns a tile of c and one part of k, and each warp a piece of the tile in registers, summed in the
 * order of k. Slabs of a and b pass through a ring of stages in shared memory. One barrier for each slab is
 * enough: a thread reaches it with its own copies of that slab landed and its reads of the one before done,
 * so after it the new slab may be read and the old one overwritten. */
#pragma once

#include "matmul_mma.h"
#include "matmul_mma_finish.cuh"
#include "matmul_mma_warp.cuh"

template <class Element, int PLANE_COUNT, int ROWS, int COLS, int WARP_ROWS, int WARP_COLS, int DEPTH_BYTES,
          int STAGE_COUNT, int BLOCKS_PER_UNIT>
struct Tiling {
    using T = Element;
    using Sum = decltype(widen(T{}));
    static constexpr int M = ROWS, N = COLS, WARP_M = WARP_ROWS, WARP_N = WARP_COLS, PLANES = PLANE_COUNT;
    static constexpr int DEPTH = DEPTH_BYTES / sizeof(T), STEPS = DEPTH_BYTES / STEP_BYTES;
    static constexpr int THREADS = M / WARP_M * (N / WARP_N) * WARP, BLOCKS = BLOCKS_PER_UNIT;
    static constexpr int STAGES = STAGE_COUNT, A_BYTES = PLANES * M * DEPTH_BYTES;
    static constexpr int STAGE_BYTES = PLANES * (M + N) * DEPTH_BYTES, SHARED_BYTES = STAGES * STAGE_BYTES;
    static_assert(SHARED_BYTES <= MMA_SHARED_BYTES_MAX, "the ring must fit on every GPU");

    static constexpr int DOWN = WARP_M / MMA_ROWS, ACROSS = WARP_N / MMA_COLS;
    using Sums = Sum[DOWN][ACROSS][4];

    static DEVICE int warp_row() {
        return threadIdx.x / WARP / (N / WARP_N) * WARP_M;
    }

    static DEVICE int warp_col() {
        return threadIdx.x / WARP % (N / WARP_N) * WARP_N;
    }
};

/* Afterwards the ring is free for other uses. */
template <class Tile, class A, class B, class Warp, class T = typename Tile::T>
DEVICE void accumulate(Warp &warp, const Source<T> &a, const Source<T> &b, int64_t k, char *ring) {
    constexpr int STAGES = Tile::STAGES, LAST_STAGE = (STAGES - 1) * Tile::STAGE_BYTES;
    /* Copies are spread over the turns, unless the very next barrier awaits them. */
    constexpr int SHARES = STAGES > 2 ? Warp::TURNS : Warp::TURNS / 2;
    SlabLoader<A, Tile::PLANES, Tile::THREADS> load_a(a);
    SlabLoader<B, Tile::PLANES, Tile::THREADS> load_b(b);

    /* From here on, k is what no copy has been started for. Slabs past its end are all zeros. */
    auto start_copies = [&](int stage, int share) {
        int depth = min(k, int64_t{Tile::DEPTH});
        load_a.template start<SHARES>(shared_address(ring) + stage, depth, share);
        load_b.template start<SHARES>(shared_address(ring) + stage + Tile::A_BYTES, depth, share);
        if (share == SHARES - 1) {
            async_close_group();
            k -= Tile::DEPTH;
        }
    };
#pragma unroll 1
    for (int stage = 0; stage < LAST_STAGE; stage += Tile::STAGE_BYTES)
#pragma unroll
        for (int share = 0; share < SHARES; share++)
            start_copies(stage, share);

    int reading = 0, writing = LAST_STAGE;
#pragma unroll 1
    while (k > -(STAGES - 1) * Tile::DEPTH) {
        async_await<STAGES - 2>();
        __syncthreads();
#pragma unroll
        for (int turn = 0; turn < Warp::TURNS; turn++) {
            warp.take_turn(ring + reading, ring + reading + Tile::A_BYTES, turn);
            if (turn < SHARES)
                start_copies(writing, turn);
        }
        writing = reading;
        reading = reading == LAST_STAGE ? 0 : reading + Tile::STAGE_BYTES;
    }
    warp.drain();
    async_await<0>();
    __syncthreads();
}

template <class Tile, bool A_ALONG_K, bool B_ALONG_K>
DEVICE void matmul(const matmul_params &p) {
    using T = typename Tile::T;
    using A = Slab<T, Tile::M, Tile::DEPTH, A_ALONG_K>;
    using B = Slab<T, Tile::N, Tile::DEPTH, B_ALONG_K>;
    extern __shared__ __align__(BANK_ROW_BYTES) char ring[];
    if (is_other_paths_turn(p))
        return;

    /* Blocks that run together go down a band of tile rows first, so that they share a and b in L2. */
    constexpr uint64_t BAND = 16;
    uint64_t down = (p.m + Tile::M - 1) / Tile::M, across = (p.n + Tile::N - 1) / Tile::N;
    uint64_t block = p.first_block + blockIdx.x, layer = block / (down * across);
    uint64_t batch = layer / p.parts, part = layer - batch * p.parts;
    uint64_t tile = block - layer * down * across, band = tile / (BAND * across);
    uint64_t in_band = tile - band * BAND * across, height = min(BAND, down - band * BAND);
    int64_t row = (band * BAND + in_band % height) * Tile::M, col = in_band / height * Tile::N;
    int rows = min(p.m - row, uint64_t{Tile::M}), cols = min(p.n - col, uint64_t{Tile::N});
    int64_t first_k = part * p.part_k;

    Source<T> a = {global<T>(p.a.address) + row * p.a.row_stride + first_k * p.a.col_stride, p.a.row_stride,
                   p.a.col_stride, p.a_plane_stride, rows};
    Source<T> b = {global<T>(p.b.address) + col * p.b.col_stride + first_k * p.b.row_stride, p.b.col_stride,
                   p.b.row_stride, p.b_plane_stride, cols};
    int64_t c = part * p.c_part_stride + row * p.c.row_stride + col * p.c.col_stride;
    for_coordinates(p.axes, batch, [&](int axis, int64_t at) {
        a.corner += at * p.a.strides[axis];
        b.corner += at * p.b.strides[axis];
        c += at * p.c.strides[axis];
    });

    std::conditional_t<Tile::PLANES == 1, DirectWarp<Tile, A, B>, SplitWarp<Tile, A, B>> warp;
    accumulate<Tile, A, B>(warp, a, b, min(p.part_k, p.k - first_k), ring);
    finish<Tile>(p, c, rows, cols, warp.sums, ring);
}

#define MMA_KERNEL(name, Tile, A_ALONG_K, B_ALONG_K)                                                         \
    KERNEL(Tile::THREADS, Tile::BLOCKS) name(const matmul_params p) {                                        \
        matmul<Tile, A_ALONG_K, B_ALONG_K>(p);                                                               \
    }

/* Named for the index along which a, and then b, is contiguous. */
#define MMA_KERNELS(stem, Tile)                                                                              \
    MMA_KERNEL(stem##_kk, Tile, true, true)                                                                  \
    MMA_KERNEL(stem##_kn, Tile, true, false)                                                                 \
    MMA_KERNEL(stem##_mk, Tile, false, true)                                                                 \
    MMA_KERNEL(stem##_mn, Tile, false, false)

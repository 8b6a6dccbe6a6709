/* c = alpha a b + beta c by fused multiply-adds, each element summed in the order of k.
 *
 * A block owns a tile of c, and each thread a grid of small squares of it in registers. Slabs of a and b
 * pass through a ring of STAGES in shared memory. One barrier for each slab is enough: a thread reaches it
 * with its own copies for the next slab landed and its last reads of this slab in registers, so after it
 * the next slab may be read and this one overwritten. */
#pragma once

#include "matmul_load.cuh"
#include "matmul_plain.h"
#include "product.cuh"

template <class Element, int TILE_ROWS, int TILE_COLS, int THREAD_ROWS, int THREAD_COLS, int SLAB_DEPTH,
          int BLOCKS_PER_UNIT>
struct Tiling {
    using T = Element;
    static constexpr int M = TILE_ROWS, N = TILE_COLS, TM = THREAD_ROWS, TN = THREAD_COLS;
    static constexpr int DEPTH = HAS_ASYNC_COPY ? SLAB_DEPTH : MATMUL_BASELINE_DEPTH, STAGES = MATMUL_STAGES;
    static constexpr int PACK = Pack<T>::size, THREADS = M / TM * (N / TN), BLOCKS = BLOCKS_PER_UNIT;
    /* A warp's lanes form a grid that makes its part of the tile as square as can be. */
    static constexpr int LANES_M = TM < TN ? 8 : 4, LANES_N = WARP / LANES_M, WARPS_N = N / (TN * LANES_N);
    static constexpr int A_PITCH = slab_pitch<T, M>, B_PITCH = slab_pitch<T, N>;
    static constexpr int A_SLAB = DEPTH * A_PITCH, STAGE = A_SLAB + DEPTH * B_PITCH;

    /* Lanes 1 apart share their columns and lanes 2 apart their rows, or the reverse. Shared memory
     * serves such a pair with one access. */
    static DEVICE int2 first_square() {
        int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
        int of_eight = lane / 2 % 8, of_four = lane / 16 * 2 + lane % 2;
        return {warp % WARPS_N * TN * LANES_N + (LANES_N == 8 ? of_eight : of_four) * PACK,
                warp / WARPS_N * TM * LANES_M + (LANES_M == 8 ? of_eight : of_four) * PACK};
    }
};

/* One thread's share of a and b for one k. */
template <class Tile, class T = typename Tile::T>
struct Fragment {
    Pack<T> a[Tile::TM / Tile::PACK], b[Tile::TN / Tile::PACK];

    DEVICE void read(T *stage, int2 square, int k) {
#pragma unroll
        for (int i = 0; i < Tile::TM / Tile::PACK; i++)
            a[i] = pack_at(stage + k * Tile::A_PITCH + square.y + i * Tile::LANES_M * Tile::PACK);
#pragma unroll
        for (int j = 0; j < Tile::TN / Tile::PACK; j++)
            b[j] =
                pack_at(stage + Tile::A_SLAB + k * Tile::B_PITCH + square.x + j * Tile::LANES_N * Tile::PACK);
    }

    /* Back and forth, so that each multiply-add shares an operand with the one before it. */
    DEVICE void multiply_into(T (&sums)[Tile::TM][Tile::TN]) const {
#pragma unroll
        for (int j = 0; j < Tile::TN; j++) {
#pragma unroll
            for (int step = 0; step < Tile::TM; step++) {
                int i = j % 2 ? Tile::TM - 1 - step : step;
                sums[i][j] = fma(a[i / Tile::PACK].at[i % Tile::PACK], b[j / Tile::PACK].at[j % Tile::PACK],
                                 sums[i][j]);
            }
        }
    }
};

template <class Tile, class LoadA, class LoadB, class T = typename Tile::T>
DEVICE void accumulate(T (&sums)[Tile::TM][Tile::TN], const Source<T> &a, const Source<T> &b, int64_t k) {
    constexpr int DEPTH = Tile::DEPTH, STAGES = Tile::STAGES;
    extern __shared__ uint4 shared[];
    T *ring = reinterpret_cast<T *>(shared);
    int padding = -k & (DEPTH - 1);
    int64_t slabs = (k + padding) / DEPTH;
    LoadA load_a(a, padding);
    LoadB load_b(b, padding);
#pragma unroll
    for (int slab = 0; slab < STAGES - 1; slab++) {
        if (slab < slabs) {
            T *stage = ring + slab * Tile::STAGE;
            load_a.start(stage, slab == 0 ? padding : 0);
            load_b.start(stage + Tile::A_SLAB, slab == 0 ? padding : 0);
            load_a.land(stage);
            load_b.land(stage + Tile::A_SLAB);
        }
        async_close_group();
    }
    async_await<STAGES - 2>();
    __syncthreads();

    int2 square = Tile::first_square();
    int reading = 0, writing = (STAGES - 1) * Tile::STAGE;
    Fragment<Tile> fragments[2];
    fragments[0].read(ring, square, 0);
#pragma unroll 1
    for (; slabs > 0; slabs--) {
#pragma unroll
        for (int step = 0; step < DEPTH; step++) {
            if (step == DEPTH - 1) {
                load_a.land(ring + writing);
                load_b.land(ring + writing + Tile::A_SLAB);
                async_await<STAGES - 2>();
                __syncthreads();
                writing = reading;
                reading = reading == (STAGES - 1) * Tile::STAGE ? 0 : reading + Tile::STAGE;
            }
            fragments[(step + 1) % 2].read(ring + reading, square, (step + 1) % DEPTH);
            if (step == 0) {
                if (slabs >= STAGES) {
                    load_a.start(ring + writing, 0);
                    load_b.start(ring + writing + Tile::A_SLAB, 0);
                }
                async_close_group();
            }
            fragments[step % 2].multiply_into(sums);
        }
    }
}

/* Up to a pack of one row of c, `left` elements from the tile's edge. */
template <class T>
DEVICE void finish_pack(T *c, int64_t stride, int left, bool packed, const T *sums, T alpha, T beta) {
    constexpr int N = Pack<T>::size;
    if (packed) {
        Pack<T> values;
        if (beta != 0)
            values = pack_at(c);
        for (int i = 0; i < N; i++)
            values.at[i] = beta != 0 ? fma(beta, values.at[i], alpha * sums[i]) : alpha * sums[i];
        pack_at(c) = values;
    } else {
        for (int i = 0; i < N; i++)
            if (i < left)
                c[i * stride] = beta != 0 ? fma(beta, c[i * stride], alpha * sums[i]) : alpha * sums[i];
    }
}

template <class Tile, bool PACKED, class T = typename Tile::T>
DEVICE void finish(const matmul_params &p, T *corner, int rows, int cols,
                   const T (&sums)[Tile::TM][Tile::TN]) {
    int2 square = Tile::first_square();
    int64_t stride = PACKED ? 1 : p.c.col_stride;
#pragma unroll
    for (int i = 0; i < Tile::TM; i++) {
        int row = square.y + i / Tile::PACK * Tile::LANES_M * Tile::PACK + i % Tile::PACK;
#pragma unroll
        for (int j = 0; j < Tile::TN; j += Tile::PACK) {
            int col = square.x + j * Tile::LANES_N;
            if (row < rows && col < cols)
                finish_pack<T>(corner + row * p.c.row_stride + col * stride, stride, cols - col, PACKED,
                               &sums[i][j], p.alpha, p.beta);
        }
    }
}

template <class Tile, template <class, int, int, int> class LoadA,
          template <class, int, int, int> class LoadB>
DEVICE void matmul(const matmul_params &p) {
    using T = typename Tile::T;
    if (is_other_paths_turn(p))
        return;
    /* Blocks that run together go down a band of tile rows first, so that they share a and b in L2. */
    constexpr uint64_t BAND = 8;
    uint64_t down = (p.m + Tile::M - 1) / Tile::M, across = (p.n + Tile::N - 1) / Tile::N;
    uint64_t block = p.first_block + blockIdx.x, batch = block / (down * across);
    uint64_t tile = block - batch * down * across, band = tile / (BAND * across);
    uint64_t in_band = tile - band * BAND * across, height = min(BAND, down - band * BAND);
    int64_t row = (band * BAND + in_band % height) * Tile::M, col = in_band / height * Tile::N;
    int rows = min(p.m - row, uint64_t{Tile::M}), cols = min(p.n - col, uint64_t{Tile::N});

    Source<T> a = {global<T>(p.a.address) + row * p.a.row_stride, p.a.row_stride, p.a.col_stride, rows};
    Source<T> b = {global<T>(p.b.address) + col * p.b.col_stride, p.b.col_stride, p.b.row_stride, cols};
    T *c = global<T>(p.c.address) + row * p.c.row_stride + col * p.c.col_stride;
    for_coordinates(p.axes, batch, [&](int axis, int64_t at) {
        a.corner += at * p.a.strides[axis];
        b.corner += at * p.b.strides[axis];
        c += at * p.c.strides[axis];
    });

    T sums[Tile::TM][Tile::TN] = {};
    accumulate<Tile, LoadA<T, Tile::M, Tile::DEPTH, Tile::THREADS>,
               LoadB<T, Tile::N, Tile::DEPTH, Tile::THREADS>>(sums, a, b, p.k);
    if (p.c.col_stride == 1 && p.c.row_stride % Tile::PACK == 0 && cols % Tile::PACK == 0 &&
        is_pack_aligned(c))
        finish<Tile, true>(p, c, rows, cols, sums);
    else
        finish<Tile, false>(p, c, rows, cols, sums);
}

/* Named for how a and b are loaded. */
#define MATMUL_KERNEL(name, Tile, LoadA, LoadB)                                                              \
    KERNEL(Tile::THREADS, Tile::BLOCKS) name(const matmul_params p) {                                        \
        matmul<Tile, LoadA, LoadB>(p);                                                                       \
    }

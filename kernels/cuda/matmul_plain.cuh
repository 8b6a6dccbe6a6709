/* c = alpha a b + beta c by fused multiply-adds, each element summed in an order that the shape fixes.
 *
 * A block owns a tile of c, and each thread a grid of small squares of it in registers. Slabs of a and b
 * pass through a ring of stages in shared memory. One barrier for each slab is enough: a thread reaches it
 * with its own copies for the next slab landed and its last reads of this slab in registers, so after it
 * the next slab may be read and this one overwritten. In a smaller tile, several slices of threads take
 * turns along k, which keeps the multiprocessor busy and the sums short. */
#pragma once

#include "matmul_plain.h"
#include "matmul_plain_load.cuh"
#include "matmul_plain_store.cuh"

template <class Input, int TILE_ROWS, int TILE_COLS, int THREAD_ROWS, int THREAD_COLS, int K_SLICES,
          int SLAB_DEPTH, int BLOCKS_PER_UNIT, int CHAIN_LENGTH>
struct Tiling {
    using In = Input;
    using T = sum_of<In>;
    static constexpr int M = TILE_ROWS, N = TILE_COLS, TM = THREAD_ROWS, TN = THREAD_COLS, SLICES = K_SLICES;
    static constexpr int DEPTH = HAS_ASYNC_COPY ? SLAB_DEPTH : SLAB_DEPTH / PLAIN_BASELINE_DIVISOR;
    static constexpr int SLICE_THREADS = M / TM * (N / TN), THREADS = SLICES * SLICE_THREADS;
    static constexpr int PACK = Pack<T>::size, BLOCKS = BLOCKS_PER_UNIT, CHAIN = CHAIN_LENGTH;
    static constexpr int LANES_M = 4, LANES_N = WARP / LANES_M, WARPS_N = N / (TN * LANES_N);
    static constexpr int A_PITCH = slab_pitch<T, M>, B_PITCH = slab_pitch<T, N>;
    static constexpr int A_SLAB = DEPTH * A_PITCH, STAGE = A_SLAB + DEPTH * B_PITCH;

    static DEVICE int slice() {
        return SLICES == 1 ? 0 : threadIdx.x / SLICE_THREADS;
    }

    /* Lanes 1 apart share their columns and lanes 2 apart their rows. Shared memory serves such a pair
     * with one access. */
    static DEVICE int2 first_square() {
        int lane = threadIdx.x % WARP, warp = threadIdx.x % SLICE_THREADS / WARP;
        return {warp % WARPS_N * TN * LANES_N + lane / 2 % 8 * PACK,
                warp / WARPS_N * TM * LANES_M + (lane / 16 * 2 + lane % 2) * PACK};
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
        for (int i = 0; i < Tile::TM; i++) {
#pragma unroll
            for (int step = 0; step < Tile::TN; step++) {
                int j = i % 2 ? Tile::TN - 1 - step : step;
                sums[i][j] = fma(a[i / Tile::PACK].at[i % Tile::PACK], b[j / Tile::PACK].at[j % Tile::PACK],
                                 sums[i][j]);
            }
        }
    }
};

template <class T, int ROWS, int COLS>
DEVICE void move_sums(T (&to)[ROWS][COLS], T (&from)[ROWS][COLS]) {
#pragma unroll
    for (int i = 0; i < ROWS * COLS; i++) {
        to[i / COLS][i % COLS] += from[i / COLS][i % COLS];
        from[i / COLS][i % COLS] = 0;
    }
}

template <class Tile, class LoadA, class LoadB, class In, class T>
DEVICE void accumulate(T (&sums)[Tile::TM][Tile::TN], T *ring, const Source<In> &a, const Source<In> &b,
                       int64_t k) {
    constexpr int DEPTH = Tile::DEPTH, STAGES = PLAIN_STAGES, STEPS = DEPTH / Tile::SLICES;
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
    square.x += Tile::slice() * Tile::B_PITCH;
    square.y += Tile::slice() * Tile::A_PITCH;
    T earlier[Tile::TM][Tile::TN] = {};
    int reading = 0, writing = (STAGES - 1) * Tile::STAGE;
    Fragment<Tile> fragments[2];
    fragments[0].read(ring, square, 0);
#pragma unroll 1
    for (; slabs > 0; slabs--) {
#pragma unroll
        for (int step = 0; step < STEPS; step++) {
            if (step == STEPS - 1) {
                load_a.land(ring + writing);
                load_b.land(ring + writing + Tile::A_SLAB);
                async_await<STAGES - 2>();
                __syncthreads();
                writing = reading;
                reading = reading == (STAGES - 1) * Tile::STAGE ? 0 : reading + Tile::STAGE;
            }
            fragments[(step + 1) % 2].read(ring + reading, square, (step + 1) % STEPS * Tile::SLICES);
            if (step == 0) {
                if (slabs >= STAGES) {
                    load_a.start(ring + writing, 0);
                    load_b.start(ring + writing + Tile::A_SLAB, 0);
                }
                async_close_group();
            }
            fragments[step % 2].multiply_into(sums);
        }
        if (Tile::CHAIN > 0 && (slabs & (Tile::CHAIN / STEPS - 1)) == 0)
            move_sums(earlier, sums);
    }
    if (Tile::CHAIN > 0)
        move_sums(sums, earlier);
}

template <class Tile, template <class, int, int, int> class LoadA,
          template <class, int, int, int> class LoadB>
DEVICE void matmul(const matmul_params &p) {
    using In = typename Tile::In;
    using T = typename Tile::T;
    if (is_other_paths_turn(p))
        return;
    /* Blocks that run together go down a band of tile rows first, so that they share a and b in L2. */
    constexpr uint64_t BAND = 8;
    uint64_t down = (p.m + Tile::M - 1) / Tile::M, across = (p.n + Tile::N - 1) / Tile::N;
    uint64_t block = p.first_block + blockIdx.x, matrix = quotient(block, down * across);
    uint64_t tile = block - matrix * down * across, band = quotient(tile, BAND * across);
    uint64_t in_band = tile - band * BAND * across, height = min(BAND, down - band * BAND);
    uint64_t column = height == BAND ? in_band / BAND : quotient(in_band, height),
             batch = quotient(matrix, p.parts);
    int64_t row = (band * BAND + in_band - column * height) * Tile::M, col = column * Tile::N;
    int rows = min(p.m - row, uint64_t{Tile::M}), cols = min(p.n - col, uint64_t{Tile::N});

    Corner<In> corner(p, batch, matrix - batch * p.parts, row, col);
    extern __shared__ uint4 shared[];
    T sums[Tile::TM][Tile::TN] = {}, *ring = reinterpret_cast<T *>(shared);
    accumulate<Tile, LoadA<In, Tile::M, Tile::DEPTH, Tile::THREADS>,
               LoadB<In, Tile::N, Tile::DEPTH, Tile::THREADS>>(
        sums, ring, Source<In>{corner.a, p.a.row_stride, p.a.col_stride, rows},
        Source<In>{corner.b, p.b.col_stride, p.b.row_stride, cols}, corner.k);
    Store<Tile>{p, ring, corner.c, rows, cols}.finish(sums);
}

#define PLAIN_KERNEL(name, Tile, LoadA, LoadB)                                                               \
    KERNEL(Tile::THREADS, Tile::BLOCKS) name(const matmul_params p) {                                        \
        matmul<Tile, LoadA, LoadB>(p);                                                                       \
    }

/* A tiling's kernels, named for how a and b are loaded. */
#if HAS_ASYNC_COPY
#define PLAIN_KERNELS(stem, Tile)                                                                            \
    PLAIN_KERNEL(stem##_elements_elements, Tile, ElementLoader, ElementLoader)                               \
    PLAIN_KERNEL(stem##_elements_packs, Tile, ElementLoader, PackLoader)                                     \
    PLAIN_KERNEL(stem##_packs_elements, Tile, PackLoader, ElementLoader)                                     \
    PLAIN_KERNEL(stem##_packs_packs, Tile, PackLoader, PackLoader)
#else
#define PLAIN_KERNELS(stem, Tile) PLAIN_KERNEL(stem##_elements_elements, Tile, ElementLoader, ElementLoader)
#endif

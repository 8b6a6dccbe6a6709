/* Moving a tile's sums from registers to c.
 *
 * They go through shared memory, where the slices are added in a fixed tree and neighbouring lanes get
 * neighbouring elements. Each pass takes one row of every thread's squares, between two barriers. */
#pragma once

#include "combine.cuh"
#include "product.cuh"

template <class Tile, class T = typename Tile::T>
struct Store {
    static constexpr int PACK = Tile::PACK, PASSES = Tile::TM / PACK, PITCH = Tile::B_PITCH;
    static constexpr int ROWS = Tile::M / PASSES, WARP_ROWS = Tile::LANES_M * PACK; /* in a pass */
    const matmul_params &p;
    T *staged;
    int64_t corner;
    int rows, cols;

    static DEVICE int row_in_tile(unsigned staged_row, int pass) {
        return (staged_row / WARP_ROWS * PASSES + pass) * WARP_ROWS + staged_row % WARP_ROWS;
    }

    /* A pack needs adjacent registers, as b's do. Swapping each pair of columns leaves every sum in the other
     * register bank from the b that feeds it, so that a multiply-add reads both in one cycle. */
    DEVICE void stage(const T (*sums)[Tile::TN]) const {
        int2 square = Tile::first_square();
        int row = Tile::slice() * ROWS + square.y / (PASSES * WARP_ROWS) * WARP_ROWS + square.y % WARP_ROWS;
#pragma unroll
        for (int i = 0; i < PACK; i++) {
#pragma unroll
            for (int j = 0; j < Tile::TN; j += PACK) {
                Pack<T> pack;
                for (int e = 0; e < PACK; e++)
                    pack.at[e] = sums[i][j + (e ^ 1)];
                pack_at(staged + (row + i) * PITCH + square.x + j * Tile::LANES_N) = pack;
            }
        }
    }

    DEVICE void write_packs(int pass) const {
        constexpr int ACROSS = Tile::N / PACK, DOWN = Tile::THREADS / ACROSS, COUNT = ROWS / DOWN;
        static_assert(COUNT * DOWN == ROWS);
        int first = threadIdx.x / ACROSS, col = threadIdx.x % ACROSS * PACK;
        if (col >= cols)
            return;
        T *c = global<T>(p.c.address) + corner + col, alpha = p.alpha, beta = p.beta;
        Pack<T> values[COUNT];
        if (beta != 0) {
#pragma unroll
            for (int i = 0; i < COUNT; i++)
                if (int row = row_in_tile(first + i * DOWN, pass); row < rows)
                    values[i] = pack_at(c + row * p.c.row_stride);
        }
#pragma unroll
        for (int i = 0; i < COUNT; i++) {
            T terms[PACK][Tile::SLICES];
            for (int slice = 0; slice < Tile::SLICES; slice++) {
                Pack<T> pack = pack_at(staged + (slice * ROWS + first + i * DOWN) * PITCH + col);
                for (int e = 0; e < PACK; e++)
                    terms[e][slice] = pack.at[e ^ 1];
            }
            for (int e = 0; e < PACK; e++)
                finish_element(&values[i].at[e], tree_total<Sum<T>, Tile::SLICES>(terms[e]), alpha, beta);
            if (int row = row_in_tile(first + i * DOWN, pass); row < rows)
                pack_at(c + row * p.c.row_stride) = values[i];
        }
    }

    DEVICE void write_elements(int pass) const {
        bool by_columns = p.c.row_stride == 1;
#pragma unroll 1
        for (unsigned i = threadIdx.x; i < ROWS * Tile::N; i += Tile::THREADS) {
            int staged_row = by_columns ? i % ROWS : i / Tile::N, col = by_columns ? i / ROWS : i % Tile::N;
            T terms[Tile::SLICES];
            for (int slice = 0; slice < Tile::SLICES; slice++)
                terms[slice] = staged[(slice * ROWS + staged_row) * PITCH + (col ^ 1)];
            if (int row = row_in_tile(staged_row, pass); row < rows && col < cols)
                finish_element(p, corner + row * p.c.row_stride + col * p.c.col_stride,
                               tree_total<Sum<T>, Tile::SLICES>(terms));
        }
    }

    DEVICE void finish(const T (&sums)[Tile::TM][Tile::TN]) const {
        bool packed = p.c_element >= ELEMENT_F32 && p.c.col_stride == 1 && p.c.row_stride % PACK == 0 &&
                      cols % PACK == 0 && is_pack_aligned(global<T>(p.c.address) + corner);
#pragma unroll 1
        for (int pass = 0; pass < PASSES; pass++) {
            __syncthreads();
#pragma unroll
            for (int each = 0; each < PASSES; each++)
                if (each == pass)
                    stage(sums + each * PACK);
            __syncthreads();
            if (packed)
                write_packs(pass);
            else
                write_elements(pass);
        }
    }
};

/* From a warp's sums to c. They pass through a patch of shared memory of the warp's own, 16 rows at a time,
 * so that neighbouring lanes write neighbouring elements. */
#pragma once

#include "matmul_mma_ops.cuh"
#include "product.cuh"

template <class T, int COUNT>
struct alignas(COUNT * sizeof(T)) Run {
    T at[COUNT];
};

template <class Sum, int COLS>
struct Patch {
    static constexpr int PACK = Pack<Sum>::size;
    Sum at[MMA_ROWS][COLS + MMA_COLS]; /* the padding puts neighbouring rows in different banks */

    DEVICE void fill(const Sum (&sums)[COLS / MMA_COLS][4]) {
        int lane = threadIdx.x % WARP;
#pragma unroll
        for (int j = 0; j < COLS / MMA_COLS; j++)
            for (int half = 0; half < 2; half++)
                reinterpret_cast<Run<Sum, 2> &>(
                    at[half * MMA_ROWS / 2 + lane / 4][j * MMA_COLS + lane % 4 * 2]) = {
                    sums[j][2 * half], sums[j][2 * half + 1]};
    }

    template <class C>
    DEVICE void finish_runs(const matmul_params &p, int64_t corner, int rows, int cols) {
        constexpr int ACROSS = COLS / PACK, DOWN = WARP / ACROSS;
        int first_row = threadIdx.x % WARP / ACROSS, col = threadIdx.x % ACROSS * PACK;
        Sum alpha = p.alpha, beta = p.beta;
        C *c = global<C>(p.c.address) + corner + first_row * p.c.row_stride + col;
#pragma unroll 2
        for (int row = first_row; row < rows && col < cols; row += DOWN, c += DOWN * p.c.row_stride) {
            Pack<Sum> sums = pack_at(&at[row][col]);
            Run<C, PACK> run = {};
            if (beta != 0)
                run = *reinterpret_cast<Run<C, PACK> *>(c);
            for (int i = 0; i < PACK; i++)
                finish_element(&run.at[i], sums.at[i], alpha, beta);
            *reinterpret_cast<Run<C, PACK> *>(c) = run;
        }
    }

    DEVICE void finish_runs(const matmul_params &p, int64_t corner, int rows, int cols) {
        if (sizeof(Sum) == sizeof(double) || p.c_element == ELEMENT_F32)
            finish_runs<Sum>(p, corner, rows, cols);
        else if constexpr (sizeof(Sum) == sizeof(float))
            p.c_element == ELEMENT_BF16 ? finish_runs<bf16>(p, corner, rows, cols)
                                        : finish_runs<f16>(p, corner, rows, cols);
    }

    DEVICE void finish_elements(const matmul_params &p, int64_t corner, int rows, int cols) {
#pragma unroll 1
        for (unsigned i = threadIdx.x % WARP; i < rows * COLS; i += WARP) {
            int row = i / COLS, col = i % COLS;
            if (col < cols)
                finish_element(p, corner + row * p.c.row_stride + col * p.c.col_stride, at[row][col]);
        }
    }

    /* Whether the rows divide into aligned runs of as many elements as a pack has sums. */
    static DEVICE bool has_runs(const matmul_params &p, int64_t corner, int cols) {
        int size = p.c_element == ELEMENT_F16 || p.c_element == ELEMENT_BF16 ? sizeof(f16) : sizeof(Sum);
        return p.c.col_stride == 1 && (p.c.row_stride | cols) % PACK == 0 &&
               ((p.c.address + corner * size) & (PACK * size - 1)) == 0;
    }
};

/* `corner` is the offset in c of the block's tile, of which rows by cols exist. */
template <class Tile>
DEVICE void finish(const matmul_params &p, int64_t corner, int rows, int cols,
                   const typename Tile::Sums &sums, char *shared) {
    using WarpPatch = Patch<typename Tile::Sum, Tile::WARP_N>;
    static_assert(Tile::THREADS / WARP * sizeof(WarpPatch) <= Tile::SHARED_BYTES,
                  "the patches reuse the ring");
    WarpPatch &patch = reinterpret_cast<WarpPatch *>(shared)[threadIdx.x / WARP];
    corner += Tile::warp_row() * p.c.row_stride + Tile::warp_col() * p.c.col_stride;
    rows = min(rows - Tile::warp_row(), Tile::WARP_M);
    cols = min(cols - Tile::warp_col(), Tile::WARP_N);
    bool has_runs = WarpPatch::has_runs(p, corner, cols);
#pragma unroll 1
    for (int turn = 0; rows > 0; turn++, rows -= MMA_ROWS, corner += MMA_ROWS * p.c.row_stride) {
        /* Registers can be indexed only by constants. */
#pragma unroll
        for (int i = 0; i < Tile::DOWN; i++)
            if (i == turn)
                patch.fill(sums[i]);
        __syncwarp();
        if (has_runs)
            patch.finish_runs(p, corner, min(rows, MMA_ROWS), cols);
        else
            patch.finish_elements(p, corner, min(rows, MMA_ROWS), cols);
        __syncwarp();
    }
}

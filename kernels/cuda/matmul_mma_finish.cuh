/* From a warp's sums to c. A whole, aligned piece with beta 0 goes straight from the registers. Any other
 * passes through a patch of shared memory of the warp's own, 16 rows at a time, which lets a short loop
 * serve every shape with neighbouring lanes writing neighbouring elements. */
#pragma once

#include <type_traits>

#include "matmul_mma_ops.cuh"
#include "product.cuh"

template <class T, int COUNT>
struct alignas(COUNT * sizeof(T)) Run {
    T at[COUNT];
};

/* What is left of a warp's piece of c: rows by cols, from the element at offset `corner`. */
template <class Sum>
struct Target {
    uint64_t address;
    int64_t corner, row_stride, col_stride;
    int rows, cols;
    Sum alpha, beta;

    /* Whether the rows divide into aligned runs of as many elements as a pack has sums. */
    DEVICE bool has_runs(int element_bytes) const {
        uint32_t first = address / element_bytes + corner;
        return col_stride == 1 && ((first | row_stride | cols) & (Pack<Sum>::size - 1)) == 0;
    }
};

/* Each store fills a 32-byte sector, or more, in each of 8 rows. */
template <class C, class Sum, int DOWN, int ACROSS>
DEVICE void store_whole(const Target<Sum> &target, const Sum (&sums)[DOWN][ACROSS][4]) {
    int lane = threadIdx.x % WARP;
    C *c = global<C>(target.address) + target.corner + lane / 4 * target.row_stride;
#pragma unroll
    for (int i = 0; i < 2 * DOWN; i++, c += MMA_ROWS / 2 * target.row_stride) {
        auto scaled = [&](int j, int which) { return target.alpha * sums[i / 2][j][i % 2 * 2 + which]; };
        if constexpr (std::is_same_v<C, Sum>) {
#pragma unroll
            for (int j = 0; j < ACROSS; j++)
                reinterpret_cast<Run<C, 2> *>(c + j * MMA_COLS)[lane % 4] = {scaled(j, 0), scaled(j, 1)};
        } else {
            /* Neighbours trade pairs: the even lane writes both of the left block's, the odd one the right's.
             */
            bool odd = lane % 2;
#pragma unroll
            for (int j = 0; j < ACROSS; j += 2) {
                uint32_t left = narrow_pair<C>(scaled(j, 0), scaled(j, 1));
                uint32_t right = narrow_pair<C>(scaled(j + 1, 0), scaled(j + 1, 1));
                uint32_t traded = __shfl_xor_sync(~0U, odd ? left : right, 1);
                reinterpret_cast<uint2 *>(c + j * MMA_COLS)[odd * 2 + lane / 2 % 2] = {odd ? traded : left,
                                                                                       odd ? right : traded};
            }
        }
    }
}

template <class Sum, int COLS>
struct Patch {
    static constexpr int BATCH = 4;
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

    /* A lane finishes a few runs, DOWN rows apart, with all their loads in flight together. The arithmetic
     * is finish_element's. */
    template <class C, int COUNT, int DOWN>
    DEVICE void finish_batch(C *c, const Target<Sum> &target, int row, int col) const {
        Run<Sum, COUNT> sums[BATCH];
        Run<C, COUNT> *runs[BATCH], values[BATCH] = {};
        for (int i = 0; i < BATCH; i++) {
            runs[i] = reinterpret_cast<Run<C, COUNT> *>(c + i * DOWN * target.row_stride);
            sums[i] = reinterpret_cast<const Run<Sum, COUNT> &>(at[row + i * DOWN][col]);
            for (Sum &sum : sums[i].at)
                sum *= target.alpha;
        }
        if (target.beta != 0) {
            for (int i = 0; i < BATCH; i++)
                if (row + i * DOWN < target.rows)
                    values[i] = *runs[i];
            for (int i = 0; i < BATCH; i++)
                for (int j = 0; j < COUNT; j++)
                    sums[i].at[j] = fma(target.beta, widen(values[i].at[j]), sums[i].at[j]);
        }
        for (int i = 0; i < BATCH; i++) {
            for (int j = 0; j < COUNT; j++)
                values[i].at[j] = narrow<C>(sums[i].at[j]);
            if (row + i * DOWN < target.rows)
                *runs[i] = values[i];
        }
    }

    template <class C, int COUNT>
    DEVICE void finish_runs(const Target<Sum> &target) const {
        constexpr int ACROSS = COLS / COUNT < WARP ? COLS / COUNT : WARP, DOWN = WARP / ACROSS;
        static_assert(MMA_ROWS % (BATCH * DOWN) == 0, "a batch must stay inside the patch");
        int lane = threadIdx.x % WARP;
#pragma unroll 1
        for (int col = lane % ACROSS * COUNT; col < target.cols; col += ACROSS * COUNT) {
            C *c = global<C>(target.address) + target.corner + lane / ACROSS * target.row_stride +
                   col * (COUNT > 1 ? 1 : target.col_stride);
#pragma unroll 1
            for (int row = lane / ACROSS; row < min(target.rows, MMA_ROWS); row += BATCH * DOWN) {
                finish_batch<C, COUNT, DOWN>(c, target, row, col);
                c += BATCH * DOWN * target.row_stride;
            }
        }
    }

    template <class C>
    DEVICE void finish(const Target<Sum> &target) const {
        if (target.has_runs(sizeof(C)))
            finish_runs<C, Pack<Sum>::size>(target);
        else
            finish_runs<C, 1>(target);
    }
};

/* `corner` is the offset in c of the block's tile, of which rows by cols exist. */
template <class Tile>
DEVICE void finish(const matmul_params &p, int64_t corner, int rows, int cols,
                   const typename Tile::Sums &sums, char *shared) {
    using Sum = typename Tile::Sum;
    using WarpPatch = Patch<Sum, Tile::WARP_N>;
    static_assert(Tile::THREADS / WARP * sizeof(WarpPatch) <= Tile::SHARED_BYTES,
                  "the patches reuse the ring");
    /* c holds sums, or else the inputs' own 16-bit type. */
    constexpr bool MAY_NARROW = sizeof(typename Tile::T) * Tile::PLANES < sizeof(Sum);
    using Narrow = std::conditional_t<MAY_NARROW, typename Tile::T, Sum>;
    bool narrows = MAY_NARROW && p.c_element != ELEMENT_F32;
    WarpPatch &patch = reinterpret_cast<WarpPatch *>(shared)[threadIdx.x / WARP];
    Target<Sum> target = {p.c.address,
                          corner + Tile::warp_row() * p.c.row_stride + Tile::warp_col() * p.c.col_stride,
                          p.c.row_stride,
                          p.c.col_stride,
                          min(rows - Tile::warp_row(), Tile::WARP_M),
                          min(cols - Tile::warp_col(), Tile::WARP_N),
                          static_cast<Sum>(p.alpha),
                          static_cast<Sum>(p.beta)};
    if (target.beta == 0 && target.rows == Tile::WARP_M && target.cols == Tile::WARP_N &&
        (narrows ? target.has_runs(sizeof(Narrow)) : target.has_runs(sizeof(Sum))))
        return narrows ? store_whole<Narrow>(target, sums) : store_whole<Sum>(target, sums);
#pragma unroll 1
    for (int turn = 0; target.rows > 0; turn++) {
        /* Registers can be indexed only by constants. */
#pragma unroll
        for (int i = 0; i < Tile::DOWN; i++)
            if (i == turn)
                patch.fill(sums[i]);
        __syncwarp();
        if (narrows)
            patch.template finish<Narrow>(target);
        else
            patch.template finish<Sum>(target);
        __syncwarp();
        target.rows -= MMA_ROWS;
        target.corner += MMA_ROWS * target.row_stride;
    }
}

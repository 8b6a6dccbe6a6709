/* Products that memory bounds: a has few rows, or the matrices are tiny. Nothing is staged, since little is
 * read twice, and the cache serves that.
 *
 * The batches of c are cut into small patches, and a block takes a run of them. The threads of a patch are
 * its slices, which take turns along k, each summing into registers. Shuffles add the slices of a warp, and
 * after the one barrier the warps' totals are added from shared memory, both in a fixed order. Rows and
 * columns past c's edge repeat its last, and nobody stores them. T is the type of the sums. */
#pragma once

#include "combine.cuh"
#include "matmul_input.cuh"
#include "matmul_precise.cuh"
#include "matmul_thin.h"

template <class In, class T, thin_access ACCESS, int PATCH_ROWS, int PATCH_COLS, int STEPS>
struct Patch {
    static constexpr bool IS_PRECISE = sizeof(T) > sizeof(sum_of<In>);
    static constexpr bool IS_WIDE = ACCESS == THIN_PACKS_OF_N || ACCESS == THIN_PACKS_OF_BOTH;
    static constexpr int PACK = Pack<In>::size, ROWS = PATCH_ROWS, COLS = IS_WIDE ? PACK : PATCH_COLS;
    static constexpr int K_RUN = ACCESS == THIN_PACKS_OF_K || ACCESS == THIN_PACKS_OF_BOTH ? PACK : 1;
    /* A step reads b in runs: along its rows if the patch is a pack wide, and otherwise down its columns. */
    static constexpr int B_RUNS = IS_WIDE ? K_RUN : COLS, B_RUN = IS_WIDE ? COLS : K_RUN;
    T sums[ROWS * COLS] = {};
    RangeWatch watch;

    struct Step {
        Run<In, K_RUN> a[ROWS];
        Run<In, B_RUN> b[B_RUNS];

        DEVICE void multiply_into(T *sums) const {
#pragma unroll
            for (int k = 0; k < K_RUN; k++)
#pragma unroll
                for (int i = 0; i < ROWS * COLS; i++)
                    sums[i] = fma(T{a[i / COLS][k]}, T{IS_WIDE ? b[k][i % COLS] : b[i % COLS][k]}, sums[i]);
        }

        DEVICE void show(RangeWatch &watch) const {
#pragma unroll
            for (int i = 0; i < ROWS * K_RUN; i++)
                watch.see_factor(a[i / K_RUN][i % K_RUN]);
#pragma unroll
            for (int i = 0; i < B_RUNS * B_RUN; i++)
                watch.see_factor(b[i / B_RUN][i % B_RUN]);
        }
    };

    /* A round is summed from zero, for a smaller error, unless the inputs are far coarser than the sums. */
    DEVICE void add_round(const Step (&steps)[STEPS]) {
        if constexpr (sizeof(In) < sizeof(T)) {
#pragma unroll
            for (int s = 0; s < STEPS; s++) {
                steps[s].multiply_into(sums);
                if constexpr (IS_PRECISE)
                    steps[s].show(watch);
            }
        } else {
            constexpr int CHAINS = ROWS * COLS == 1 ? 4 : 1;
            T chains[CHAINS * ROWS * COLS] = {};
#pragma unroll
            for (int s = 0; s < STEPS; s++)
                steps[s].multiply_into(chains + s * CHAINS / STEPS);
            for (int i = 0; i < ROWS * COLS; i++)
                sums[i] += tree_total<Sum<T>, CHAINS>(chains + i);
        }
    }

    DEVICE void accumulate(const matmul_params &p, const Corner<In> &corner, int rows, int cols, int slice,
                           int slices) {
        int64_t a_stride = K_RUN > 1 ? K_RUN : p.a.col_stride,
                b_stride = K_RUN * (ACCESS == THIN_PACKS_OF_K ? 1 : p.b.row_stride);
        const In *a[ROWS], *b[B_RUNS];
        for (int i = 0; i < ROWS; i++)
            a[i] = corner.a + min(i, rows - 1) * p.a.row_stride + slice * a_stride;
        for (int j = 0; j < B_RUNS; j++)
            b[j] = corner.b + (IS_WIDE ? j * p.b.row_stride : min(j, cols - 1) * p.b.col_stride) +
                   slice * b_stride;
#pragma unroll 1
        for (int64_t left = corner.k / K_RUN - slice; left > 0; left -= STEPS * slices) {
            int near = min(left, int64_t{INT32_MAX});
            Step steps[STEPS] = {};
#pragma unroll
            for (int s = 0; s < STEPS; s++) {
                bool real = s == 0 || s * slices < near;
                for (int j = 0; j < B_RUNS; b[j++] += slices * b_stride)
                    if (real)
                        steps[s].b[j].read(b[j]);
                for (int i = 0; i < ROWS; a[i++] += slices * a_stride)
                    if (real)
                        steps[s].a[i].read(a[i]);
            }
            add_round(steps);
        }
        if constexpr (IS_PRECISE) {
            for (T sum : sums)
                watch.see_sum(sum);
            if (watch.is_ordinary())
                return;
            Patch<In, In, ACCESS, PATCH_ROWS, PATCH_COLS, 1> plain;
            plain.accumulate(p, corner, rows, cols, slice, slices);
            for (int i = 0; i < ROWS * COLS; i++)
                sums[i] = plain.sums[i];
        }
    }
};

/* Where a patch lies in c. One past the last has no rows. */
struct Place {
    int64_t corner;
    int rows, cols;
};

template <class In, class T, thin_access ACCESS, int... SHAPE>
DEVICE void matmul_thin(const thin_params &q) {
    using Own = Patch<In, T, ACCESS, SHAPE...>;
    constexpr int ROWS = Own::ROWS, COLS = Own::COLS;
    const matmul_params &p = q.product;
    if (is_other_paths_turn(p))
        return;
    __shared__ Place places[BLOCK_THREADS];
    __shared__ T totals[ROWS * COLS][BLOCK_THREADS + WARP / COLS];

    int slices = 1 << q.slice_bits, patches = BLOCK_THREADS >> q.slice_bits, patch_bits = __ffs(patches) - 1;
    int slice = q.slices_adjoin ? threadIdx.x & (slices - 1) : threadIdx.x >> patch_bits;
    int patch = q.slices_adjoin ? threadIdx.x >> q.slice_bits : threadIdx.x & (patches - 1);
    int slice_spacing = q.slices_adjoin ? 1 : patches, patch_spacing = q.slices_adjoin ? slices : 1;

    uint64_t down = (p.m + ROWS - 1) / ROWS, across = (p.n + COLS - 1) / COLS;
    uint64_t index = (p.first_block + blockIdx.x) * patches + patch, line = quotient(index, across);
    uint64_t matrix = quotient(line, down), part = quotient(matrix, p.axes.count);
    Own own;
    Place place = {};
    if (part < p.parts) {
        uint64_t row = (line - matrix * down) * ROWS, col = (index - line * across) * COLS;
        Corner<In> corner(p, matrix - part * p.axes.count, part, row, col);
        place = {corner.c, static_cast<int>(min(p.m - row, uint64_t{ROWS})),
                 static_cast<int>(min(p.n - col, uint64_t{COLS}))};
        own.accumulate(p, corner, place.rows, place.cols, slice, slices);
    }

    int apart = slice_spacing, span = slices * slice_spacing;
#pragma unroll 1
    for (; apart < min(span, WARP); apart *= 2)
        for (T &sum : own.sums)
            sum += __shfl_xor_sync(WHOLE_WARP, sum, apart);
    for (int i = 0; i < ROWS * COLS; i++)
        totals[i][threadIdx.x] = own.sums[i];
    if (slice == 0)
        places[patch] = place;
    __syncthreads();

    /* Neighbouring lanes now take neighbouring columns. */
#pragma unroll 1
    for (unsigned i = threadIdx.x; i < patches * COLS; i += BLOCK_THREADS) {
        int col = i % COLS, first = i / COLS * patch_spacing;
        place = places[i / COLS];
#pragma unroll 1
        for (int row = 0; row < place.rows && col < place.cols; row++) {
            const T *terms = totals[row * COLS + col] + first;
            T sum = terms[0];
#pragma unroll 1
            for (int other = apart; other < span; other += apart)
                sum += terms[other];
            finish_element(p, place.corner + row * p.c.row_stride + col * p.c.col_stride,
                           static_cast<sum_of<In>>(sum));
        }
    }
}

#define THIN_KERNEL(name, ...)                                                                               \
    KERNEL(BLOCK_THREADS, 2) matmul_thin_##name(const thin_params q) {                                       \
        matmul_thin<__VA_ARGS__>(q);                                                                         \
    }

#define THIN_F64_KERNELS(In, T)                                                                              \
    THIN_KERNEL(dot, In, T, THIN_DOT)                                                                        \
    THIN_KERNEL(row, In, T, THIN_ROW)                                                                        \
    THIN_KERNEL(rows, In, T, THIN_ROWS)                                                                      \
    THIN_KERNEL(dot_k, In, T, THIN_DOT_K)                                                                    \
    THIN_KERNEL(rows_k, In, T, THIN_ROWS_K)                                                                  \
    THIN_KERNEL(row_n, In, T, THIN_ROW_N)                                                                    \
    THIN_KERNEL(rows_n, In, T, THIN_ROWS_N)

/* A pack of f64 is too few values of k for this one. */
#define THIN_KERNELS(In, T) THIN_F64_KERNELS(In, T) THIN_KERNEL(rows_both, In, T, THIN_ROWS_BOTH)

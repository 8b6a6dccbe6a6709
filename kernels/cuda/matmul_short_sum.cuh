/* How a thread of the short kernel sums its patch of c from shared memory. */
#pragma once

#include "matmul_precise.cuh"
#include "matmul_short.h"

constexpr int PATCH = SHORT_PATCH;
static_assert(PATCH == Pack<float>::size);

/* Of a line in shared memory, from its matrix's start. */
DEVICE int start_of(const short_operand &operand, int line) {
    return line * operand.line_pitch + (line & -PATCH);
}

using Patch = Pack<float>[PATCH];

/* A patch's rows of a or columns of b, in shared memory. */
struct Strip {
    const short_operand &input;
    float *first;

    DEVICE Strip(const short_operand &of, float *matrices, int matrix, int outer)
        : input(of), first(matrices + matrix * of.matrix_pitch + (of.along_k ? start_of(of, outer) : outer)) {
    }

    /* From k on, as it lies there. */
    template <bool ALONG_K>
    DEVICE void read_square(Patch &square, int k) const {
        float *from = first + (ALONG_K ? k : k * input.line_pitch + k);
        for (int i = 0; i < PATCH; i++)
            square[i] = pack_at(from + i * input.line_pitch);
    }

    /* Lines past the first `count` repeat the last of those. */
    DEVICE Pack<float> read_step(int k, int count = PATCH) const {
        const float *from = first + (input.along_k ? k : start_of(input, k));
        Pack<float> step;
        for (int i = 0; i < PATCH; i++)
            step.at[i] = from[min(i, count - 1) * (input.along_k ? input.line_pitch : 1)];
        return step;
    }
};

template <bool APART, bool A_ALONG_K, bool B_ALONG_K>
DEVICE void add_squares(Patch &sums, const Strip &a, const Strip &b, int depth) {
#pragma unroll 1
    for (int k = 0; k < depth; k += PATCH) {
        Patch left, right;
        a.read_square<A_ALONG_K>(left, k);
        b.read_square<B_ALONG_K>(right, k);
#pragma unroll
        for (int i = 0; i < PATCH; i++) {
#pragma unroll
            for (int j = 0; j < PATCH; j++) {
                float sum = APART ? 0 : sums[i].at[j];
                for (int step = 0; step < PATCH; step++)
                    sum = fma(A_ALONG_K ? left[i].at[step] : left[step].at[i],
                              B_ALONG_K ? right[j].at[step] : right[step].at[j], sum);
                sums[i].at[j] = APART ? sums[i].at[j] + sum : sum;
            }
        }
    }
}

template <bool APART>
DEVICE void add_squares(Patch &sums, const Strip &a, const Strip &b, int depth) {
    if (a.input.along_k && b.input.along_k)
        add_squares<APART, true, true>(sums, a, b, depth);
    else if (a.input.along_k)
        add_squares<APART, true, false>(sums, a, b, depth);
    else if (b.input.along_k)
        add_squares<APART, false, true>(sums, a, b, depth);
    else
        add_squares<APART, false, false>(sums, a, b, depth);
}

DEVICE void multiply(Patch &sums, const Strip &a, const Strip &b, int depth, bool apart) {
    int k = depth & -PATCH;
    if (apart)
        add_squares<true>(sums, a, b, k);
    else
        add_squares<false>(sums, a, b, k);
#pragma unroll 1
    for (; k < depth; k++) {
        Pack<float> left = a.read_step(k), right = b.read_step(k);
        for (int i = 0; i < PATCH; i++)
            for (int j = 0; j < PATCH; j++)
                sums[i].at[j] = fma(left.at[i], right.at[j], sums[i].at[j]);
    }
}

/* Leaves `out` alone, and returns false, where the sums must be made in f32. What lies past c's edge, which
 * is so many rows and columns away, is left over from other kernels and must have no say in that. */
DEVICE bool multiply_precisely(Patch &out, const Strip &a, const Strip &b, int depth, int rows, int cols) {
    double sums[PATCH * PATCH] = {};
    RangeWatch watch;
#pragma unroll 1
    for (int k = 0; k < depth; k++) {
        Pack<float> left = a.read_step(k, rows), right = b.read_step(k, cols);
        for (int i = 0; i < PATCH; i++) {
            watch.see_factor(left.at[i]);
            watch.see_factor(right.at[i]);
            for (int j = 0; j < PATCH; j++)
                sums[i * PATCH + j] = fma(double{left.at[i]}, double{right.at[j]}, sums[i * PATCH + j]);
        }
    }
    for (double sum : sums)
        watch.see_sum(sum);
    if (!watch.is_ordinary())
        return false;
    for (int i = 0; i < PATCH * PATCH; i++)
        out[i / PATCH].at[i % PATCH] = static_cast<float>(sums[i]);
    return true;
}

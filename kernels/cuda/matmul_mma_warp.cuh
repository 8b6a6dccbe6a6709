/* What a warp does with each slab. The work comes in TURNS, between which the next copies are started. */
#pragma once

#include "matmul_mma_slab.cuh"

/* Each turn reads one step's fragments while it multiplies those of the step before, which may be the
 * last of the previous slab. So no multiplication waits for shared memory, even after a barrier. */
template <class Tile, class A, class B>
struct DirectWarp {
    using T = typename Tile::T;
    static constexpr int TURNS = Tile::STEPS;
    static_assert(TURNS % 2 == 0, "a slab must end on the fragments that the next one multiplies first");

    SlabReader<A, true> a_reader{Tile::warp_row()};
    SlabReader<B, false> b_reader{Tile::warp_col()};
    Fragment<T> a[2][Tile::DOWN] = {}, b[2][Tile::ACROSS / 2] = {};
    typename Tile::Sums sums = {};

    DEVICE void take_turn(const char *a_slab, const char *b_slab, int turn) {
#pragma unroll
        for (int i = 0; i < Tile::DOWN; i++)
            a[turn % 2][i] = a_reader.read(a_slab, i, turn);
#pragma unroll
        for (int j = 0; j < Tile::ACROSS / 2; j++)
            b[turn % 2][j] = b_reader.read(b_slab, j, turn);
        multiply((turn + 1) % 2);
    }

    DEVICE void drain() {
        multiply(1);
    }

    template <int COUNT>
    static DEVICE void round_all(Fragment<T> (&fragments)[COUNT]) {
        for (auto &fragment : fragments)
            for (auto &bits : fragment.at)
                bits = round_to_tf32(bits);
    }

    /* Back and forth, so that each instruction shares an operand with the one before it. */
    DEVICE void multiply(int which) {
        if constexpr (std::is_same_v<T, float>) {
            round_all(a[which]);
            round_all(b[which]);
        }
#pragma unroll
        for (int i = 0; i < Tile::DOWN; i++) {
#pragma unroll
            for (int along = 0; along < Tile::ACROSS; along++) {
                int j = i % 2 ? Tile::ACROSS - 1 - along : along;
                mma(sums[i][j], a[which][i], b[which][j / 2], j % 2);
            }
        }
    }
};

/* f32 as three planes of bf16. Each turn takes 16 rows through the whole slab. Tensor cores round toward
 * zero, so a slab's products are summed from zero, smallest first, and then added in ordinary arithmetic.
 * The three products that are left out are no larger than f32's own rounding. */
template <class Tile, class A, class B>
struct SplitWarp {
    static constexpr int TURNS = Tile::DOWN, PLANES = Tile::PLANES, STEPS = Tile::STEPS;
    using Planes = Fragment<bf16>[PLANES][STEPS];

    SlabReader<A, true> a_reader{Tile::warp_row()};
    SlabReader<B, false> b_reader{Tile::warp_col()};
    Planes a[2], b[Tile::ACROSS / 2];
    typename Tile::Sums sums = {};

    DEVICE void read_a(const char *slab, int i, int plane) {
#pragma unroll
        for (int step = 0; step < STEPS; step++)
            a[i % 2][plane][step] = a_reader.read(slab + plane * A::BYTES, i, step);
    }

    DEVICE void read_b(const char *slab, int plane) {
#pragma unroll
        for (int step = 0; step < STEPS; step++)
#pragma unroll
            for (int j = 0; j < Tile::ACROSS / 2; j++)
                b[j][plane][step] = b_reader.read(slab + plane * B::BYTES, j, step);
    }

    DEVICE void multiply(float (&part)[Tile::ACROSS][4], int i, int a_plane, int b_plane) const {
#pragma unroll
        for (int step = 0; step < STEPS; step++)
#pragma unroll
            for (int j = 0; j < Tile::ACROSS; j++)
                mma(part[j], a[i % 2][a_plane][step], b[j / 2][b_plane][step], j % 2);
    }

    DEVICE void take_turn(const char *a_slab, const char *b_slab, int turn) {
#pragma unroll
        for (int plane = 0; plane < PLANES && turn == 0; plane++) {
            read_a(a_slab, 0, PLANES - 1 - plane);
            read_b(b_slab, plane);
        }
#pragma unroll
        for (int plane = 0; plane < PLANES && turn + 1 < TURNS; plane++)
            read_a(a_slab, turn + 1, plane);

        float part[Tile::ACROSS][4] = {};
#pragma unroll
        for (int order = PLANES - 1; order >= 0; order--)
#pragma unroll
            for (int b_plane = 0; b_plane <= order; b_plane++)
                multiply(part, turn, order - b_plane, b_plane);
        for (int j = 0; j < Tile::ACROSS; j++)
            for (int i = 0; i < 4; i++)
                sums[turn][j][i] += part[j][i];
    }

    DEVICE void drain() {}
};

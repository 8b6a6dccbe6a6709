/* The f32 product from split inputs on Hopper's tensor cores; matmul_wgmma_pipeline.cuh has the frame.
 *
 * Of the nine products of a's planes and b's, the three smallest lie under half an ulp and are left out.
 * Tensor cores round toward zero as they add, so each slab starts from zero, takes its small products
 * first, and is then added to the running sum by an ordinary rounded addition. One warpgroup's additions hide
 * behind the other's products. a is read into registers once for its several uses, which leaves shared
 * memory's bandwidth to b. */
#include "matmul_wgmma_store.cuh"
#include "wgmma.cuh"

constexpr int STEPS = SPLIT_SLAB_BYTES / 32, PLANE_BYTES = SPLIT_BOX_ROWS * SPLIT_SLAB_BYTES;

using HeldSlab = uint32_t[SPLIT_PLANES][STEPS][4];

DEVICE void hold(HeldSlab &a, uint32_t stage) {
    int lane = threadIdx.x % WARP, row = threadIdx.x / WARP * WARP_ROWS + lane % 16;
#pragma unroll
    for (int step = 0; step < STEPS; step++) {
        int swizzled = (step * 2 + lane / 16) ^ (row / 2 % 4);
#pragma unroll
        for (int plane = 0; plane < SPLIT_PLANES; plane++)
            load_matrices(a[plane][step],
                          stage + plane * PLANE_BYTES + row * SPLIT_SLAB_BYTES + swizzled * 16);
    }
}

/* Starts the products of a slab of a and one box of b. */
DEVICE void start_products(float (&sums)[SPLIT_BOX_ROWS / 2], const HeldSlab &a, uint32_t box) {
    uint32_t b = matrix_at(box);
    int adds = 0;
    wgmma_begin();
#pragma unroll
    for (int smallness = SPLIT_PLANES - 1; smallness >= 0; smallness--) {
#pragma unroll
        for (int plane = 0; plane <= smallness; plane++) {
#pragma unroll
            for (int step = 0; step < STEPS; step++, adds = 1)
                wgmma_from_registers(sums, a[smallness - plane][step],
                                     b + (plane * PLANE_BYTES + step * 32) / 16, adds);
        }
    }
    wgmma_close_group();
}

template <class Tile>
DEVICE void multiply(float (&sums)[Tile::N / 2], Ring<Tile> &ring, int slabs) {
    constexpr int BOXES = Tile::N / Tile::BOX, OF_BOX = Tile::BOX / 2;
    float of_slab[OF_BOX];
#pragma unroll 1
    for (; slabs > 0; slabs--, ring.advance()) {
        HeldSlab a;
        ring.await_full();
        hold(a, ring.stage());
#pragma unroll
        for (int box = 0; box < BOXES; box++) {
            start_products(of_slab, a, ring.stage() + Tile::A_BYTES + box * Tile::BOX_BYTES);
            wgmma_await<0>();
            pin(of_slab);
            if (box == BOXES - 1)
                ring.release(ring.index);
#pragma unroll
            for (int i = 0; i < OF_BOX; i++)
                sums[box * OF_BOX + i] += of_slab[i];
            pin(sums);
        }
    }
}

template <class Tile>
DEVICE void matmul(const wgmma_maps &maps, const wgmma_params &w) {
    static_assert(Tile::M == Tile::BOX);
    run_pipeline<Tile>(maps, w, [&](Ring<Tile> ring) {
        Outlet<Tile> outlet(maps, w, ring);
        Item<Tile>::for_each(w, [&](const Item<Tile> &item) {
            float sums[Tile::N / 2] = {};
            multiply(sums, ring, item.slabs);
            outlet.send(sums, item);
        });
    });
}

#define MATMUL_KERNEL(M, N, BLOCKS)                                                                          \
    KERNEL((Shape<M, N, true>::THREADS), BLOCKS)                                                             \
    matmul_split_##M##x##N(const __grid_constant__ wgmma_maps maps, const wgmma_params w) {                  \
        matmul<Shape<M, N, true>>(maps, w);                                                                  \
    }

WGMMA_SPLIT_TILES(MATMUL_KERNEL)

/* The f32 product from split inputs on Hopper's tensor cores; matmul_wgmma_pipeline.cuh has the frame.
 *
 * Of the nine products of a's planes and b's, the three smallest lie under half an ulp and are left out.
 * Tensor cores round toward zero as they add, so each slab starts from zero, takes its small products
 * first, and is then added to the running sum by an ordinary rounded addition. One warpgroup's additions hide
 * behind the other's products. a is read into registers once for its several uses, which leaves shared
 * memory's bandwidth to b.
 *
 * Where c need not be kept, one input can stay whole and be split on its way into those registers, which
 * saves it a trip through memory. Its range is known only at the end, so that kernel always runs, and the
 * plain one behind it overwrites c if it should not have. */
#include "matmul_wgmma_store.cuh"
#include "split.cuh"
#include "wgmma.cuh"

constexpr int STEPS = SPLIT_SLAB_BYTES / 32, PLANE_BYTES = SPLIT_BOX_ROWS * SPLIT_SLAB_BYTES;

using HeldSlab = uint32_t[SPLIT_PLANES][STEPS][4];

DEVICE void hold(HeldSlab &a, uint32_t stage) {
    int lane = threadIdx.x % WARP, row = threadIdx.x / WARP * WARP_ROWS + lane % 16;
#pragma unroll
    for (int step = 0; step < STEPS; step++) {
        int chunk = (step * 2 + lane / 16) ^ (row / 2 % 4);
#pragma unroll
        for (int plane = 0; plane < SPLIT_PLANES; plane++)
            load_matrices(a[plane][step], stage + plane * PLANE_BYTES + row * SPLIT_SLAB_BYTES + chunk * 16);
    }
}

/* The same fragments from a whole a, whose boxes have either axis contiguous. */
DEVICE void split_and_hold(HeldSlab &a, uint32_t stage, bool along_k, Range &seen) {
    constexpr int PAIRS = STEPS * 4, BOX_BYTES = WHOLE_BOX_ROWS * SLAB_BYTES;
    int lane = threadIdx.x % WARP, upper_row = threadIdx.x / WARP * WARP_ROWS + lane / 4;
    auto row_of = [&](int pair) { return upper_row + pair % 2 * 8; };
    auto k_of = [&](int pair) { return pair / 2 * 8 + lane % 4 * 2; };
    auto across = [&](int row, int k) {
        return load_shared(swizzled(stage + row / WHOLE_BOX_ROWS * BOX_BYTES, k, row % WHOLE_BOX_ROWS * 4));
    };
    float2 pairs[PAIRS];
    if (along_k) {
#pragma unroll
        for (int i = 0; i < PAIRS; i++)
            pairs[i] = load_shared_pair(swizzled(stage, row_of(i), k_of(i) * 4));
    } else {
#pragma unroll
        for (int i = 0; i < PAIRS; i++)
            pairs[i] = {across(row_of(i), k_of(i)), across(row_of(i), k_of(i) + 1)};
    }
#pragma unroll
    for (int i = 0; i < PAIRS; i++) {
        seen.include(__float_as_uint(pairs[i].x));
        seen.include(__float_as_uint(pairs[i].y));
        for (int plane = 0; plane < SPLIT_PLANES; plane++) {
            a[plane][i / 4][i % 4] = take_plane(pairs[i].x, pairs[i].y);
            asm volatile("" : "+r"(a[plane][i / 4][i % 4])); /* done before the products begin */
        }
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
DEVICE void multiply(const wgmma_params &w, float (&sums)[Tile::N / 2], Ring<Tile> &ring, int slabs,
                     Range &seen) {
    constexpr int BOXES = Tile::N / Tile::BOX, OF_BOX = Tile::BOX / 2;
    float of_slab[OF_BOX];
#pragma unroll 1
    for (; slabs > 0; slabs--, ring.advance()) {
        HeldSlab a;
        ring.await_full();
        if constexpr (Tile::WHOLE_A)
            split_and_hold(a, ring.stage(), w.a.along_k, seen);
        else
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
        Range seen;
        Item<Tile>::for_each(w, [&](const Item<Tile> &item) {
            float sums[Tile::N / 2] = {};
            multiply(w, sums, ring, item.slabs, seen);
            outlet.send(sums, item);
        });
        if constexpr (Tile::WHOLE_A) {
            uint2 range = seen.of_warp();
            int lane = threadIdx.x % WARP;
            if (lane < 2)
                record_range(w.product.state, w.whole_input, lane, w.tag, lane == 0 ? range.x : range.y);
        }
    });
}

#define MATMUL_KERNEL(name, ...)                                                                             \
    KERNEL((Shape<__VA_ARGS__>::THREADS), 1)                                                                 \
    name(const __grid_constant__ wgmma_maps maps, const wgmma_params w) {                                    \
        matmul<Shape<__VA_ARGS__>>(maps, w);                                                                 \
    }

#define MATMUL_KERNELS(M, N, BLOCKS)                                                                         \
    MATMUL_KERNEL(matmul_split_##M##x##N, M, N, Inputs::PLANES)                                              \
    MATMUL_KERNEL(matmul_splitting_##M##x##N, M, N, Inputs::WHOLE_A)

WGMMA_SPLIT_TILES(MATMUL_KERNELS)

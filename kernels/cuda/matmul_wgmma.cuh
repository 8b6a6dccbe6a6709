/* f16, bf16 and tf32 products on Hopper's tensor cores; matmul_wgmma_pipeline.cuh has the frame. Both
 * inputs are read straight from the stage, so it is released one slab late, when the instructions that read
 * it are known to have ended. */
#pragma once

#include "matmul_wgmma_store.cuh"
#include "wgmma.cuh"

template <class Tile, matmul_element ELEMENT, bool A_ALONG_K, bool B_ALONG_K>
DEVICE void multiply(float (&sums)[Tile::N / 2], Ring<Tile> &ring, int group, int slabs) {
    /* An instruction takes 32 bytes of k: along a row, or as 16 rows. Descriptors count in 16 bytes. */
    constexpr int STEPS = SLAB_BYTES / 32, ALONG = 32 / 16, DOWN = 16 * SLAB_BYTES / 16;
    uint32_t previous = 0;
    pin(sums);
#pragma unroll 1
    for (int slab = 0; slab == 0 || slab < slabs; slab++) {
        uint32_t a = matrix_at(ring.stage() + group * Tile::BOX_BYTES);
        uint32_t b = matrix_at(ring.stage() + Tile::A_BYTES);
        ring.await_full();
        wgmma_begin();
#pragma unroll
        for (int step = 0; step < STEPS; step++)
            wgmma<ELEMENT, !A_ALONG_K, !B_ALONG_K>(sums, a + step * (A_ALONG_K ? ALONG : DOWN),
                                                   b + step * (B_ALONG_K ? ALONG : DOWN),
                                                   step > 0 || slab > 0);
        wgmma_close_group();
        wgmma_await<1>();
        if (slab > 0)
            ring.release(previous);
        previous = ring.index;
        ring.advance();
    }
    wgmma_await<0>();
    pin(sums);
    ring.release(previous);
}

template <class Tile, matmul_element ELEMENT>
DEVICE void multiply_halves(const wgmma_params &w, float (&sums)[Tile::N / 2], Ring<Tile> &ring, int group,
                            int slabs) {
    if (w.a.along_k && w.b.along_k)
        multiply<Tile, ELEMENT, true, true>(sums, ring, group, slabs);
    else if (w.a.along_k)
        multiply<Tile, ELEMENT, true, false>(sums, ring, group, slabs);
    else if (w.b.along_k)
        multiply<Tile, ELEMENT, false, true>(sums, ring, group, slabs);
    else
        multiply<Tile, ELEMENT, false, false>(sums, ring, group, slabs);
}

template <class Tile>
DEVICE void matmul(const wgmma_maps &maps, const wgmma_params &w) {
    run_pipeline<Tile>(maps, w, [&](Ring<Tile> ring) {
        int group = warp_in_block() / (WARPGROUP / WARP);
        Outlet<Tile> outlet(maps, w, ring);
        float sums[Tile::N / 2] = {};
        Item<Tile>::for_each(w, [&](const Item<Tile> &item) {
            if (w.product.element == ELEMENT_BF16)
                multiply_halves<Tile, ELEMENT_BF16>(w, sums, ring, group, item.slabs);
            else if (w.product.element == ELEMENT_F16)
                multiply_halves<Tile, ELEMENT_F16>(w, sums, ring, group, item.slabs);
            else
                multiply<Tile, ELEMENT_F32, true, true>(sums, ring, group, item.slabs);
            outlet.send(sums, item);
        });
        outlet.close();
    });
}

#define WGMMA_KERNEL(name, M, N, RESIDENT, CLUSTER_BLOCKS, attribute)                                        \
    KERNEL((Shape<M, N, Inputs::DIRECT>::THREADS), RESIDENT)                                                 \
    attribute name##_##M##x##N(const __grid_constant__ wgmma_maps maps, const wgmma_params w) {              \
        matmul<Shape<M, N, Inputs::DIRECT, CLUSTER_BLOCKS>>(maps, w);                                        \
    }

#define MATMUL_KERNEL(M, N, RESIDENT) WGMMA_KERNEL(matmul_wgmma, M, N, RESIDENT, 1, )
#define PAIRED_KERNEL(M, N, RESIDENT)                                                                        \
    WGMMA_KERNEL(matmul_paired, M, N, RESIDENT, 2, __cluster_dims__(2, 1, 1))

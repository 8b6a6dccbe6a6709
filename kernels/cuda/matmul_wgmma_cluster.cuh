/* One named wrapper for each instruction by which the two blocks of a cluster work together. */
#pragma once

#include "hopper.cuh"

/* Stands in for __syncthreads, once the barriers are set up. */
DEVICE void cluster_meet() {
    INSTRUCTION("fence.mbarrier_init.release.cluster; barrier.cluster.arrive.relaxed; barrier.cluster.wait;");
}

/* At that block's barrier of the same address. */
DEVICE void barrier_arrive_in(uint32_t rank, uint32_t barrier) {
    INSTRUCTION("{ .reg .b32 far; mapa.shared::cluster.u32 far, %0, %1;"
                "mbarrier.arrive.shared::cluster.b64 _, [far]; }",
                "r"(barrier), "r"(rank));
}

/* As tensor_load, to the same place and barrier in both blocks. */
DEVICE void tensor_load_for_pair(uint32_t to, const tensor_map &map, const BoxCorner &corner,
                                 uint32_t barrier) {
    INSTRUCTION(
        "cp.async.bulk.tensor.5d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster"
        " [%0], [%1, {%3, %4, %5, %6, %7}], [%2], %8;",
        "r"(to), "l"(&map), "r"(barrier), CORNER_OPERANDS(corner), "h"(uint16_t{3}));
}

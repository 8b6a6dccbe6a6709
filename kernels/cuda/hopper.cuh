/* One named wrapper for each of Hopper's barrier, register and copy-engine instructions. Addresses are of
 * shared memory. */
#pragma once

#include "matmul_wgmma.h"
#include "memory.cuh"

#define INSTRUCTION(text, ...) asm volatile(text ::__VA_ARGS__ : "memory")

template <int REGISTERS>
DEVICE void shrink_registers_to() {
    INSTRUCTION("setmaxnreg.dec.sync.aligned.u32 %0;", "n"(REGISTERS));
}

template <int REGISTERS>
DEVICE void grow_registers_to() {
    INSTRUCTION("setmaxnreg.inc.sync.aligned.u32 %0;", "n"(REGISTERS));
}

DEVICE void barrier_init(uint32_t barrier, uint32_t arrivals) {
    INSTRUCTION("mbarrier.init.shared::cta.b64 [%0], %1;", "r"(barrier), "r"(arrivals));
}

DEVICE void barrier_arrive_expecting(uint32_t barrier, uint32_t bytes) {
    INSTRUCTION("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;", "r"(barrier), "r"(bytes));
}

DEVICE void barrier_arrive(uint32_t barrier) {
    INSTRUCTION("mbarrier.arrive.shared::cta.b64 _, [%0];", "r"(barrier));
}

DEVICE void barrier_await(uint32_t barrier, uint32_t parity) {
    INSTRUCTION("{ .reg .pred done; again: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1;"
                "@!done bra again; }",
                "r"(barrier), "r"(parity));
}

/* In rows of 128 bytes, as the copy engine lays them out. That also spreads a column over the banks. */
DEVICE uint32_t swizzled(uint32_t box, uint32_t row, uint32_t byte) {
    return box + row * 128 + (byte ^ row % 8 * 16);
}

struct BoxCorner {
    int at[5];
};

#define CORNER_OPERANDS(corner)                                                                              \
    "r"((corner).at[0]), "r"((corner).at[1]), "r"((corner).at[2]), "r"((corner).at[3]), "r"((corner).at[4])

DEVICE void tensor_prefetch_map(const tensor_map &map) {
    INSTRUCTION("prefetch.tensormap [%0];", "l"(&map));
}

/* What lies outside the tensor arrives as zeros, and counts towards the barrier's bytes. */
DEVICE void tensor_load(uint32_t to, const tensor_map &map, const BoxCorner &corner, uint32_t barrier) {
    INSTRUCTION("cp.async.bulk.tensor.5d.shared::cluster.global.mbarrier::complete_tx::bytes"
                " [%0], [%1, {%3, %4, %5, %6, %7}], [%2];",
                "r"(to), "l"(&map), "r"(barrier), CORNER_OPERANDS(corner));
}

/* What lies outside the tensor is not written. */
DEVICE void tensor_store(const tensor_map &map, const BoxCorner &corner, uint32_t from) {
    INSTRUCTION("cp.async.bulk.tensor.5d.global.shared::cta.bulk_group [%0, {%2, %3, %4, %5, %6}], [%1];"
                "cp.async.bulk.commit_group;",
                "l"(&map), "r"(from), CORNER_OPERANDS(corner));
}

/* Until all but this thread's newest stores have read their shared memory. */
template <int NEWEST>
DEVICE void tensor_await_stores() {
    INSTRUCTION("cp.async.bulk.wait_group.read %0;", "n"(NEWEST));
}

DEVICE void publish_to_copy_engine() {
    INSTRUCTION("fence.proxy.async.shared::cta;");
}

/* Four 8x8 matrices of 16-bit elements; each lane names one row. */
DEVICE void load_matrices(uint32_t (&to)[4], uint32_t row) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
                 : "r"(row)
                 : "memory");
}

DEVICE void store_matrices(uint32_t row, const uint32_t (&from)[4]) {
    INSTRUCTION("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};", "r"(row), "r"(from[0]),
                "r"(from[1]), "r"(from[2]), "r"(from[3]));
}

DEVICE void store_shared_pair(uint32_t to, float first, float second) {
    INSTRUCTION("st.shared.v2.f32 [%0], {%1, %2};", "r"(to), "f"(first), "f"(second));
}

DEVICE float2 load_shared_pair(uint32_t from) {
    float2 pair;
    asm volatile("ld.shared.v2.f32 {%0, %1}, [%2];" : "=f"(pair.x), "=f"(pair.y) : "r"(from) : "memory");
    return pair;
}

DEVICE float load_shared(uint32_t from) {
    float value;
    asm volatile("ld.shared.f32 %0, [%1];" : "=f"(value) : "r"(from) : "memory");
    return value;
}

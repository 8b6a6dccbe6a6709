/* The warpgroup's matrix instruction: 64 rows by N columns by 32 bytes of k, run in the background.
 *
 * Of the sums, a warp has 16 rows. Its lane has columns 2 (lane % 4) and the next, of rows lane / 4 and 8
 * more, in that order for every 8 columns. */
#pragma once

#include "hopper.cuh"

/* A matrix in shared memory, as the copy engine leaves it. Adding bytes / 16 moves it. Where k is not the
 * contiguous axis, the next 64 of the other lie a box further on. */
DEVICE uint32_t matrix_at(uint32_t address) {
    return (address & 0x3ffff) / 16 | BOX_ROWS * SLAB_BYTES / 16 << 16;
}

/* With the swizzle that goes with rows of that length. */
template <int ROW_BYTES>
DEVICE uint64_t descriptor(uint32_t matrix) {
    constexpr uint32_t SWIZZLE = ROW_BYTES == 128 ? 1 : 2, NEXT_8_ROWS = 8 * ROW_BYTES / 16;
    uint64_t whole;
    asm("mov.b64 %0, {%1, %2};" : "=l"(whole) : "r"(matrix), "r"(NEXT_8_ROWS | SWIZZLE << 30));
    return whole;
}

/* Keeps the compiler from moving uses of the sums past this point. */
template <int COUNT>
DEVICE void pin(float (&sums)[COUNT]) {
    for (float &sum : sums)
        asm volatile("" : "+f"(sum)::"memory");
}

DEVICE void wgmma_begin() {
    INSTRUCTION("wgmma.fence.sync.aligned;");
}

DEVICE void wgmma_close_group() {
    INSTRUCTION("wgmma.commit_group.sync.aligned;");
}

template <int NEWER_GROUPS>
DEVICE void wgmma_await() {
    INSTRUCTION("wgmma.wait_group.sync.aligned %0;", "n"(NEWER_GROUPS));
}

/* Operands 0 to 2 are a, b and whether to add to the sums. They are listed as outputs only so that the
 * sums have the same numbers for every N. */
#define SUMS_64                                                                                              \
    "%3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, "                              \
    "%19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34"
#define SUMS_80 SUMS_64 ", %35, %36, %37, %38, %39, %40, %41, %42"
#define SUMS_96 SUMS_80 ", %43, %44, %45, %46, %47, %48, %49, %50"
#define SUMS_128 SUMS_96 ", %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63, %64, %65, %66"
#define SUMS_160 SUMS_128 ", %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79, %80, %81, %82"
#define SUMS_192 SUMS_160 ", %83, %84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95, %96, %97, %98"
#define SUMS_256                                                                                             \
    SUMS_192                                                                                                 \
    ", "                                                                                                     \
    "%99, %100, %101, %102, %103, %104, %105, %106, %107, %108, %109, %110, %111, %112, %113, %114, "        \
    "%115, %116, %117, %118, %119, %120, %121, %122, %123, %124, %125, %126, %127, %128, %129, %130"

#define BIND_4(at) "+f"(sums[at]), "+f"(sums[(at) + 1]), "+f"(sums[(at) + 2]), "+f"(sums[(at) + 3])
#define BIND_16(at) BIND_4(at), BIND_4((at) + 4), BIND_4((at) + 8), BIND_4((at) + 12)
#define BIND_64 "+l"(a), "+l"(b), "+r"(adds), BIND_16(0), BIND_16(16)
#define BIND_80 BIND_64, BIND_4(32), BIND_4(36)
#define BIND_96 BIND_64, BIND_16(32)
#define BIND_128 BIND_96, BIND_16(48)
#define BIND_160 BIND_128, BIND_16(64)
#define BIND_192 BIND_160, BIND_16(80)
#define BIND_256 BIND_192, BIND_16(96), BIND_16(112)

#define WGMMA(N, shape, a_operand, options, ...)                                                             \
    asm volatile("{ .reg .pred adds; setp.ne.b32 adds, %2, 0; wgmma.mma_async.sync.aligned.m64n" #N shape    \
                 " {" SUMS_##N "}, " a_operand ", %1, adds, 1, 1" options "; }"                              \
                 : BIND_##N                                                                                  \
                 : __VA_ARGS__)

/* `turns` names the two operands after the sums. */
#define WGMMA_FOR_WIDTH(N, turns)                                                                            \
    template <matmul_element ELEMENT, int A_TURNED, int B_TURNED>                                            \
    DEVICE void wgmma(float(&sums)[(N) / 2], uint32_t a_matrix, uint32_t b_matrix, int adds) {               \
        uint64_t a = descriptor<SLAB_BYTES>(a_matrix), b = descriptor<SLAB_BYTES>(b_matrix);                 \
        if constexpr (ELEMENT == ELEMENT_F32)                                                                \
            WGMMA(N, "k8.f32.tf32.tf32", "%0", "");                                                          \
        else if constexpr (ELEMENT == ELEMENT_F16)                                                           \
            WGMMA(N, "k16.f32.f16.f16", "%0", turns, "n"(A_TURNED), "n"(B_TURNED));                          \
        else                                                                                                 \
            WGMMA(N, "k16.f32.bf16.bf16", "%0", turns, "n"(A_TURNED), "n"(B_TURNED));                        \
    }

WGMMA_FOR_WIDTH(64, ", %35, %36")
WGMMA_FOR_WIDTH(80, ", %43, %44")
WGMMA_FOR_WIDTH(96, ", %51, %52")
WGMMA_FOR_WIDTH(128, ", %67, %68")
WGMMA_FOR_WIDTH(160, ", %83, %84")
WGMMA_FOR_WIDTH(192, ", %99, %100")
WGMMA_FOR_WIDTH(256, ", %131, %132")

/* bf16, 128 columns, with a in registers as load_matrices leaves it. */
DEVICE void wgmma_from_registers(float (&sums)[64], const uint32_t (&held)[4], uint32_t b_matrix, int adds) {
    uint64_t a = 0, b = descriptor<SPLIT_SLAB_BYTES>(b_matrix);
    WGMMA(128, "k16.f32.bf16.bf16", "{%67, %68, %69, %70}", ", 0", "r"(held[0]), "r"(held[1]), "r"(held[2]),
          "r"(held[3]));
}

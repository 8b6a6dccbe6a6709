/* The warp-wide instructions. For every element type, one step multiplies 16 rows by 8 columns over 32 bytes
 * of k. Lane 4g + t holds the sums of columns 2t and 2t + 1, first in row g and then in row g + 8. */
#pragma once

#include "half.cuh"

constexpr int MMA_ROWS = 16, MMA_COLS = 8, STEP_BYTES = 32;

/* A lane's share of one step of 16 rows of a, or of 16 columns of b. */
template <class T>
struct Fragment {
    uint32_t at[4];
};

template <>
struct Fragment<double> {
    double at[2];
};

/* Four matrices of 8 lines of 16 bytes. Lane 8i + j names line j of the one that goes to at[i]. */
template <bool TRANSPOSED>
DEVICE void load_matrices(uint32_t (&at)[4], uint32_t line) {
    if constexpr (TRANSPOSED)
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0,%1,%2,%3}, [%4];"
                     : "=r"(at[0]), "=r"(at[1]), "=r"(at[2]), "=r"(at[3])
                     : "r"(line)
                     : "memory");
    else
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
                     : "=r"(at[0]), "=r"(at[1]), "=r"(at[2]), "=r"(at[3])
                     : "r"(line)
                     : "memory");
}

/* Tensor cores ignore an f32's 13 lowest bits, so adding half of tf32's last place rounds to nearest. Inf
 * and NaN stay as they are, and subnormals are truncated. cvt.rna.tf32 costs the product a fifth more. */
DEVICE uint32_t round_to_tf32(uint32_t bits) {
    constexpr uint32_t SIGN_AND_EXPONENT = 0xff800000;
    return __float_as_uint(fmaf(__uint_as_float(bits & SIGN_AND_EXPONENT), 0x1p-11F, __uint_as_float(bits)));
}

/* sums += a times the first or second half of b's columns. */
#define MMA_INTO_F32(T, shape, type)                                                                         \
    DEVICE void mma(float(&sums)[4], const Fragment<T> &a, const Fragment<T> &b, int half) {                 \
        asm volatile("mma.sync.aligned." shape ".row.col.f32." type "." type ".f32 "                         \
                     "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"                                 \
                     : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])                            \
                     : "r"(a.at[0]), "r"(a.at[1]), "r"(a.at[2]), "r"(a.at[3]), "r"(b.at[2 * half]),          \
                       "r"(b.at[2 * half + 1]));                                                             \
    }

MMA_INTO_F32(f16, "m16n8k16", "f16")
MMA_INTO_F32(bf16, "m16n8k16", "bf16")
MMA_INTO_F32(float, "m16n8k8", "tf32")

#if __CUDA_ARCH__ >= 900

/* Hopper runs the 8-row shape at half of this one's rate. */
DEVICE void mma(double (&sums)[4], const Fragment<double> &a, const Fragment<double> &b, int half) {
    asm volatile(
        "mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5}, {%6}, {%0,%1,%2,%3};"
        : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
        : "d"(a.at[0]), "d"(a.at[1]), "d"(b.at[half]));
}

#else

DEVICE void mma_8_rows(double &first, double &second, double a, double b) {
    asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
                 : "+d"(first), "+d"(second)
                 : "d"(a), "d"(b));
}

DEVICE void mma(double (&sums)[4], const Fragment<double> &a, const Fragment<double> &b, int half) {
    mma_8_rows(sums[0], sums[1], a.at[0], b.at[half]);
    mma_8_rows(sums[2], sums[3], a.at[1], b.at[half]);
}

#endif

/* The 16-bit floats, and conversions that round to nearest even on every tier. */
#pragma once

#include "memory.cuh"

struct f16 {
    uint16_t bits;
};

struct bf16 {
    uint16_t bits;
};

/* To the type that sums are kept in. */
DEVICE float widen(f16 x) {
    float wide;
    asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(x.bits));
    return wide;
}

DEVICE float widen(bf16 x) {
    return __uint_as_float(uint32_t{x.bits} << 16);
}

DEVICE float widen(float x) {
    return x;
}

DEVICE double widen(double x) {
    return x;
}

template <class T>
DEVICE T narrow(decltype(widen(T{})) x) {
    return x;
}

template <>
DEVICE f16 narrow<f16>(float x) {
    f16 half;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half.bits) : "f"(x));
    return half;
}

template <>
DEVICE bf16 narrow<bf16>(float x) {
    bf16 half;
#if __CUDA_ARCH__ >= 800
    asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(half.bits) : "f"(x));
#else
    uint32_t bits = __float_as_uint(x);
    half.bits = x != x ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
#endif
    return half;
}

#if __CUDA_ARCH__ >= 800

/* Two neighbours in one word, `first` at the lower address. */
template <class T>
DEVICE uint32_t narrow_pair(float first, float second);

template <>
DEVICE uint32_t narrow_pair<f16>(float first, float second) {
    uint32_t pair;
    asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(second), "f"(first));
    return pair;
}

template <>
DEVICE uint32_t narrow_pair<bf16>(float first, float second) {
    uint32_t pair;
    asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(pair) : "f"(second), "f"(first));
    return pair;
}

#endif

/* Conversions between the float types, compiled once for each tier into the function that CONVERT names.
 * All pass through f32, which holds every 16-bit value. Nothing branches, so that the loops vectorise. */
#include "kernels/cpu/stream.h"

enum {
    F32_INFINITY = 0x7f800000,
    F16_SHIFT = 13,         /* the fraction bits that f32 has beyond f16's */
    F16_REBIAS = 112 << 23, /* the difference of their exponents' biases */
    F16_LEAST = 113 << 23,  /* its least normal number, in f32 */
    F16_BEYOND = 143 << 23, /* 2^16, in f32 */
    STAGED_BYTES = 4 * CACHE_LINE_BYTES,
    AHEAD_BYTES = PAGE_BYTES
};

INLINE uint32_t bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

INLINE float float_of(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

INLINE uint32_t choose(bool condition, uint32_t yes, uint32_t no) {
    return no ^ ((yes ^ no) & -(uint32_t)condition);
}

/* A subnormal is given a leading 1, which a subtraction takes away again. */
INLINE float f16_widen(uint32_t half) {
    int32_t normal = (int32_t)((half & 0x7fff) << F16_SHIFT) + F16_REBIAS;
    uint32_t subnormal = bits_of(float_of(normal + (1 << 23)) - 0x1p-14F);
    uint32_t magnitude =
        choose(normal < F16_LEAST, subnormal, normal) | choose(normal >= F16_BEYOND, F32_INFINITY, 0);
    return float_of((half & 0x8000) << 16 | magnitude);
}

/* Adding a half rounds a small value to a multiple of 2^-24, which is f16's least subnormal. */
INLINE uint16_t f16_narrow(float value) {
    int32_t magnitude = (int32_t)(bits_of(value) & INT32_MAX);
    uint32_t half = ((uint32_t)magnitude - F16_REBIAS + 0xfff + (magnitude >> F16_SHIFT & 1)) >> F16_SHIFT;
    half = choose(magnitude < F16_LEAST, bits_of(float_of(magnitude) + 0.5F) - bits_of(0.5F), half);
    half = choose(magnitude >= F16_BEYOND, choose(magnitude > F32_INFINITY, 0x7e00, 0x7c00), half);
    return (uint16_t)((bits_of(value) >> 16 & 0x8000) | half);
}

INLINE uint16_t bf16_narrow(float value) {
    uint32_t bits = bits_of(value);
    bool is_nan = (int32_t)(bits & INT32_MAX) > F32_INFINITY;
    return (uint16_t)(choose(is_nan, bits | 1 << 22, bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}

/* Cuts to 14 bits, and sets the last if any lower one was. That is exact in f32 for all that 16 bits can
 * tell from 0, and lies on the same side of every 16-bit tie, so the next rounding is the only one. */
INLINE float f64_round_to_odd(double value) {
    const uint64_t dropped = (UINT64_C(1) << 39) - 1;
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits = (bits | ((bits & dropped) + dropped)) & ~dropped;
    memcpy(&value, &bits, sizeof value);
    return (float)value;
}

INLINE size_t size_of(weft_dtype dtype) {
    return dtype == WEFT_F64 ? 8 : dtype == WEFT_F32 ? 4 : 2;
}

INLINE float element_read(weft_dtype dtype, const void *from, size_t at, weft_dtype target) {
    switch (dtype) {
    case WEFT_F16: return f16_widen(((const uint16_t *)from)[at]);
    case WEFT_BF16: return float_of((uint32_t)((const uint16_t *)from)[at] << 16);
    case WEFT_F32: return ((const float *)from)[at];
    default: break;
    }
    double value = ((const double *)from)[at];
    return target == WEFT_F32 ? (float)value : f64_round_to_odd(value);
}

INLINE void convert_elements(weft_dtype source, weft_dtype target, const void *restrict from,
                             void *restrict to, size_t count) {
    for (size_t at = 0; at < count; at++) {
        float value = element_read(source, from, at, target);
        switch (target) {
        case WEFT_F16: ((uint16_t *)to)[at] = f16_narrow(value); break;
        case WEFT_BF16: ((uint16_t *)to)[at] = bf16_narrow(value); break;
        case WEFT_F32: ((float *)to)[at] = value; break;
        default: ((double *)to)[at] = value;
        }
    }
}

/* The types are constants. */
INLINE void convert_as(weft_dtype source, weft_dtype target, const convert_block *block) {
    const char *from = block->from;
    char *to = block->to;
    size_t in = size_of(source), out = size_of(target), run = STAGED_BYTES / out, count = block->count,
           at = 0;
    if (block->stream) {
        at = size_min(count, -(uintptr_t)to % CACHE_LINE_BYTES / out);
        convert_elements(source, target, from, to, at);
        for (; at + run <= count; at += run) {
            _Alignas(CACHE_LINE_BYTES) union {
                uint16_t halves[STAGED_BYTES / 2];
                float floats[STAGED_BYTES / 4];
                double doubles[STAGED_BYTES / 8];
            } staged;
            UNROLL for (size_t line = 0; line < run * in; line += CACHE_LINE_BYTES)
                line_prefetch(from + at * in + line, AHEAD_BYTES);
            convert_elements(source, target, from + at * in, &staged, run);
            /* Unrolled, the stores would be reordered, and reach memory as partial lines. */
            NO_UNROLL for (size_t i = 0; i < STAGED_BYTES; i += CHUNK_BYTES) {
                chunk value;
                memcpy(&value, (const char *)&staged + i, sizeof value);
                chunk_stream(to + at * out + i, value);
            }
        }
        stream_end();
    }
    convert_elements(source, target, from + at * in, to + at * out, count - at);
}

INLINE void convert_from(weft_dtype source, const convert_block *block) {
    if (source != WEFT_F16 && block->to_dtype == WEFT_F16)
        convert_as(source, WEFT_F16, block);
    else if (source != WEFT_BF16 && block->to_dtype == WEFT_BF16)
        convert_as(source, WEFT_BF16, block);
    else if (source != WEFT_F32 && block->to_dtype == WEFT_F32)
        convert_as(source, WEFT_F32, block);
    else if (source != WEFT_F64)
        convert_as(source, WEFT_F64, block);
}

convert_kernel CONVERT;

void CONVERT(const convert_block *block) {
    switch (block->from_dtype) {
    case WEFT_F16: convert_from(WEFT_F16, block); break;
    case WEFT_BF16: convert_from(WEFT_BF16, block); break;
    case WEFT_F32: convert_from(WEFT_F32, block); break;
    default: convert_from(WEFT_F64, block);
    }
}

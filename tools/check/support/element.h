/* Single elements of any type, carried as their bits in the low end of a uint64_t. Inline, because the
 * references call these for each of millions of elements. */
#ifndef WEFT_CHECK_ELEMENT_H
#define WEFT_CHECK_ELEMENT_H

#include "half.h"

#include <math.h>
#include <string.h>

static inline size_t element_size(weft_dtype dtype) {
    static const unsigned char sizes[] = {
        [WEFT_I8] = 1,  [WEFT_U8] = 1,  [WEFT_I16] = 2, [WEFT_U16] = 2,  [WEFT_I32] = 4, [WEFT_U32] = 4,
        [WEFT_I64] = 8, [WEFT_U64] = 8, [WEFT_F16] = 2, [WEFT_BF16] = 2, [WEFT_F32] = 4, [WEFT_F64] = 8};
    return sizes[dtype];
}

static inline bool element_is_real(weft_dtype dtype) {
    return dtype == WEFT_F32 || dtype == WEFT_F64 || dtype == WEFT_F16 || dtype == WEFT_BF16;
}

/* All of a type's bits, and the one that is its sign if it is a signed integer of 32 or 64. */
static inline uint64_t element_mask(weft_dtype dtype) {
    return UINT64_MAX >> (64 - 8 * element_size(dtype));
}

static inline uint64_t element_sign(weft_dtype dtype) {
    return dtype == WEFT_I32 || dtype == WEFT_I64 ? element_mask(dtype) / 2 + 1 : 0;
}

static inline uint64_t element_load(weft_dtype dtype, const void *base, size_t at) {
    switch (element_size(dtype)) {
    case 1: return ((const uint8_t *)base)[at];
    case 2: return ((const uint16_t *)base)[at];
    case 4: return ((const uint32_t *)base)[at];
    default: return ((const uint64_t *)base)[at];
    }
}

static inline void element_store(weft_dtype dtype, void *base, size_t at, uint64_t bits) {
    switch (element_size(dtype)) {
    case 1: ((uint8_t *)base)[at] = (uint8_t)bits; break;
    case 2: ((uint16_t *)base)[at] = (uint16_t)bits; break;
    case 4: ((uint32_t *)base)[at] = (uint32_t)bits; break;
    default: ((uint64_t *)base)[at] = bits;
    }
}

/* These three are for the float types. */
static inline double element_to_real(weft_dtype dtype, uint64_t bits) {
    if (element_size(dtype) == 2)
        return half_to_real(dtype, (uint16_t)bits);
    uint32_t low = (uint32_t)bits;
    float narrow;
    double wide;
    memcpy(&narrow, &low, sizeof narrow);
    memcpy(&wide, &bits, sizeof wide);
    return dtype == WEFT_F32 ? narrow : wide;
}

static inline uint64_t element_from_real(weft_dtype dtype, double value) {
    if (element_size(dtype) == 2)
        return half_from_real(dtype, value);
    float narrow = (float)value;
    uint32_t low;
    uint64_t bits;
    memcpy(&low, &narrow, sizeof low);
    memcpy(&bits, &value, sizeof bits);
    return dtype == WEFT_F32 ? low : bits;
}

static inline uint64_t element_convert(weft_dtype from, weft_dtype to, uint64_t bits) {
    return element_from_real(to, element_to_real(from, bits));
}

static inline uint64_t element_identity(weft_dtype dtype, weft_op op) {
    if (op == WEFT_SUM)
        return 0;
    if (element_is_real(dtype))
        return element_from_real(dtype, op == WEFT_MIN ? INFINITY : -INFINITY);
    return (op == WEFT_MIN ? element_mask(dtype) : 0) ^ element_sign(dtype);
}

/* An f32 sum taken in f64 and rounded again is still the correctly rounded one. */
static inline uint64_t element_combine(weft_dtype dtype, weft_op op, uint64_t a, uint64_t b) {
    if (element_is_real(dtype)) {
        double x = element_to_real(dtype, a), y = element_to_real(dtype, b);
        if (op == WEFT_SUM)
            return element_from_real(dtype, x + y);
        if (isnan(x) || isnan(y))
            return isnan(x) ? a : b;
        return (x < y) == (op == WEFT_MIN) ? a : b;
    }
    if (op == WEFT_SUM)
        return (a + b) & element_mask(dtype);
    return ((a ^ element_sign(dtype)) < (b ^ element_sign(dtype))) == (op == WEFT_MIN) ? a : b;
}

#endif

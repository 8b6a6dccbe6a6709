/* f16 and bf16 by their definitions, in f64 arithmetic: a reference that shares no trick with a backend. */
#ifndef WEFT_CHECK_HALF_H
#define WEFT_CHECK_HALF_H

#include <weft/weft.h>

#include <math.h>

#define HALF_SIGN 0x8000

static inline int half_fraction_bits(weft_dtype dtype) {
    return dtype == WEFT_F16 ? 10 : 7;
}

static inline int half_min_exponent(weft_dtype dtype) {
    return dtype == WEFT_F16 ? -14 : -126;
}

static inline int half_infinity(weft_dtype dtype) {
    return HALF_SIGN - (1 << half_fraction_bits(dtype));
}

static inline double half_to_real(weft_dtype dtype, uint16_t bits) {
    int width = half_fraction_bits(dtype), magnitude = bits % HALF_SIGN;
    int binade = magnitude >> width ? (magnitude >> width) - 1 : 0;
    double value = ldexp(magnitude - (binade << width), half_min_exponent(dtype) + binade - width);
    if (magnitude >= half_infinity(dtype))
        value = magnitude == half_infinity(dtype) ? INFINITY : NAN;
    return bits & HALF_SIGN ? -value : value;
}

/* Counts the value in units of its last place, which rint rounds to nearest even. */
static inline uint16_t half_from_real(weft_dtype dtype, double value) {
    int width = half_fraction_bits(dtype), lowest = half_min_exponent(dtype), infinity = half_infinity(dtype);
    int magnitude = isnan(value) ? HALF_SIGN - 1 : infinity;
    if (isfinite(value)) {
        int exponent = value != 0 && ilogb(value) > lowest ? ilogb(value) : lowest;
        int rounded = ((exponent - lowest) << width) + (int)rint(ldexp(fabs(value), width - exponent));
        magnitude = rounded < infinity ? rounded : infinity;
    }
    return (uint16_t)(signbit(value) ? HALF_SIGN + magnitude : magnitude);
}

#endif

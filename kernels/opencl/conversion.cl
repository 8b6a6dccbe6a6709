/* One conversion between float types, on their bits: of a vector after vector_cpu.cl, and else of a scalar.
 * The launcher defines FROM and TO. All pass through f32, which holds every 16-bit value. A device may flush
 * f32 subnormals, so no f32 arithmetic here depends on one. */

#define F16 1
#define BF16 2
#define F32 3
#define F64 4

#if FROM == F64 || TO == F64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#if FROM == F64
#define SOURCE ulong
#elif FROM == F32
#define SOURCE uint
#else
#define SOURCE ushort
#endif

#ifdef LANES
#define EACH(name) JOIN(name, LANES)
#else
#define EACH(name) name
#endif

typedef SOURCE source;
typedef EACH(SOURCE) sources;
typedef EACH(ELEMENT) results;
typedef EACH(uint) words;

#define F32_SIGN 0x80000000u
#define F32_INFINITY 0x7f800000u
#define F32_LEAST 0x00800000u
#define F16_SHIFT 13            /* the fraction bits that f32 has beyond f16's */
#define F16_REBIAS (112u << 23) /* the difference of their exponents' biases */
#define F16_LEAST (113u << 23)  /* its least normal number, in f32 */
#define F16_BEYOND (143u << 23) /* 2^16, in f32 */

INLINE words source_to_f32(sources bits) {
#if FROM == F16
    /* A subnormal is given a leading 1, which a subtraction takes away again. */
    words word = EACH(convert_uint)(bits), normal = ((word & 0x7fffu) << F16_SHIFT) + F16_REBIAS;
    words subnormal = EACH(as_uint)(EACH(as_float)(normal + (1u << 23)) - 0x1p-14f);
    words magnitude = normal < F16_LEAST ? subnormal : normal >= F16_BEYOND ? normal | F32_INFINITY : normal;
    return (word & 0x8000u) << 16 | magnitude;
#elif FROM == BF16
    return EACH(convert_uint)(bits) << 16;
#elif FROM == F32
    return bits;
#else
#if TO != F32
    /* Cuts to 14 bits, and sets the last if any lower one was. That is exact in f32 for all that 16 bits can
     * tell from 0, and lies on the same side of every 16-bit tie, so the next rounding is the only one. */
    const ulong dropped = (1ul << 39) - 1;
    bits = (bits | ((bits & dropped) + dropped)) & ~dropped;
#endif
    /* The addition rounds to a multiple of 2^-149, which is f32's least subnormal. */
    EACH(double) size = EACH(as_double)(bits & ~(1ul << 63));
    words subnormal = EACH(convert_uint)(EACH(as_ulong)(size + 0x1p-97));
    words magnitude =
        EACH(convert_int)(size < 0x1p-126) ? subnormal : EACH(as_uint)(EACH(convert_float)(size));
    return (EACH(convert_uint)(bits >> 32) & F32_SIGN) | magnitude;
#endif
}

INLINE results result_from_f32(words bits) {
    words magnitude = bits & ~F32_SIGN;
#if TO == F16
    /* Adding a half rounds a small value to a multiple of 2^-24, which is f16's least subnormal. */
    words subnormal = EACH(as_uint)(EACH(as_float)(magnitude) + 0.5f) - as_uint(0.5f);
    words rounded = (magnitude - F16_REBIAS + 0xfffu + (magnitude >> F16_SHIFT & 1u)) >> F16_SHIFT;
    rounded = magnitude < F16_LEAST ? subnormal : rounded;
    rounded = magnitude >= F16_BEYOND ? (words)0x7c00u : rounded;
    rounded = magnitude > F32_INFINITY ? (words)0x7e00u : rounded;
    return EACH(convert_ushort)((bits >> 16 & 0x8000u) | rounded);
#elif TO == BF16
    words rounded = magnitude > F32_INFINITY ? bits | 1u << 22 : bits + 0x7fffu + (bits >> 16 & 1u);
    return EACH(convert_ushort)(rounded >> 16);
#elif TO == F32
    return bits;
#else
    EACH(double) subnormal = EACH(convert_double)(EACH(as_int)(magnitude)) * 0x1p-149;
    EACH(double)
    size = EACH(convert_long)(magnitude < F32_LEAST) ? subnormal
                                                     : EACH(convert_double)(EACH(as_float)(magnitude));
    return EACH(convert_ulong)(bits & F32_SIGN) << 32 | EACH(as_ulong)(size);
#endif
}

INLINE results converted(sources bits) {
    return result_from_f32(source_to_f32(bits));
}

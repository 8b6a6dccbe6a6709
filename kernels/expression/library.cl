/* The weft_ functions that an expression may call. Compiles as either language. */

/* A struct, so that arithmetic on its bits is an error. */
typedef struct {
    ushort weft_bits;
} weft_bf16;

WEFT_FUNCTION float weft_from_f16(ushort bits) { return vload_half(0, (const half *)&bits); }
WEFT_FUNCTION float weft_from_bf16(ushort bits) { return as_float((uint)bits << 16); }

WEFT_FUNCTION float weft_load_f16(const __global half *from, size_t at) { return vload_half(at, from); }
WEFT_FUNCTION void weft_store_f16(__global half *to, size_t at, float value) {
    vstore_half_rte(value, at, to);
}

WEFT_FUNCTION float weft_load_bf16(const __global weft_bf16 *from, size_t at) {
    return weft_from_bf16(from[at].weft_bits);
}

WEFT_FUNCTION void weft_store_bf16(__global weft_bf16 *to, size_t at, float value) {
    uint bits = as_uint(value);
    to[at].weft_bits = (ushort)((isnan(value) ? bits | 0x400000 : bits + 0x7fff + (bits >> 16 & 1)) >> 16);
}

/* Replaces *p, which was `old`, by `result`. A step that would change nothing writes nothing. */
#define WEFT_EXCHANGING(name, T, Bits, exchange, result)                                                     \
    WEFT_FUNCTION T name(volatile __global T *p, T v) {                                                      \
        volatile __global Bits *bits = (volatile __global Bits *)p;                                          \
        for (Bits seen = *bits;;) {                                                                          \
            T old = as_##T(seen);                                                                            \
            Bits expected = seen, wanted = as_##Bits(result);                                                \
            if (wanted == expected || (seen = exchange(bits, expected, wanted)) == expected)                 \
                return old;                                                                                  \
        }                                                                                                    \
    }
#define WEFT_DIRECT(name, T, function)                                                                       \
    WEFT_FUNCTION T name(volatile __global T *p, T v) { return function(p, v); }

/* A NaN wins, and -0 is below 0, so that the order of arrival does not matter. */
#define WEFT_REAL_EXTREMES(T, Bits, exchange)                                                                \
    WEFT_EXCHANGING(weft_min_at, T, Bits, exchange,                                                          \
                    isnan(v) || v < old || (v == old && signbit(v)) ? v : old)                               \
    WEFT_EXCHANGING(weft_max_at, T, Bits, exchange,                                                          \
                    isnan(v) || v > old || (v == old && !signbit(v)) ? v : old)

WEFT_DIRECT(weft_add_at, int, atomic_add)
WEFT_DIRECT(weft_add_at, uint, atomic_add)
WEFT_DIRECT(weft_min_at, int, atomic_min)
WEFT_DIRECT(weft_min_at, uint, atomic_min)
WEFT_DIRECT(weft_max_at, int, atomic_max)
WEFT_DIRECT(weft_max_at, uint, atomic_max)
WEFT_REAL_EXTREMES(float, uint, atomic_cmpxchg)

#ifdef WEFT_HAS_PTX
/* The instruction flushes subnormals. From 2^-100 up, a term absorbs any, and cannot cancel down to one. */
WEFT_EXCHANGING(weft_add_tiny, float, uint, atomic_cmpxchg, old + v)
WEFT_FUNCTION float weft_add_at(volatile __global float *p, float v) {
    if (fabs(v) < 0x1p-100f)
        return weft_add_tiny(p, v);
    __asm__ volatile("atom.global.add.f32 %0, [%1], %0;" : "+f"(v) : "l"(WEFT_GLOBAL_ADDRESS(p)) : "memory");
    return v;
}
#else
WEFT_EXCHANGING(weft_add_at, float, uint, atomic_cmpxchg, old + v)
#endif

#ifdef WEFT_HAS_64_BIT_ATOMICS
WEFT_DIRECT(weft_add_at, long, atom_add)
WEFT_DIRECT(weft_add_at, ulong, atom_add)
WEFT_EXCHANGING(weft_min_at, long, ulong, atom_cmpxchg, min(old, v))
WEFT_EXCHANGING(weft_min_at, ulong, ulong, atom_cmpxchg, min(old, v))
WEFT_EXCHANGING(weft_max_at, long, ulong, atom_cmpxchg, max(old, v))
WEFT_EXCHANGING(weft_max_at, ulong, ulong, atom_cmpxchg, max(old, v))
#ifdef WEFT_HAS_F64
WEFT_REAL_EXTREMES(double, ulong, atom_cmpxchg)
#if defined(WEFT_HAS_PTX) && WEFT_SM >= 60
WEFT_FUNCTION double weft_add_at(volatile __global double *p, double v) {
    __asm__ volatile("atom.global.add.f64 %0, [%1], %0;" : "+d"(v) : "l"(WEFT_GLOBAL_ADDRESS(p)) : "memory");
    return v;
}
#else
WEFT_EXCHANGING(weft_add_at, double, ulong, atom_cmpxchg, old + v)
#endif
#endif
#endif

#ifdef __clang__
/* C only warns of a pointer to const or to another type, so such calls are drawn to these. */
#define WEFT_REFUSED(head, reason) __attribute__((overloadable, unavailable(reason))) head;
#define WEFT_ANY const volatile __global void *
#define WEFT_REFUSED_ATOMIC(name, T)                                                                         \
    WEFT_REFUSED(T name(WEFT_ANY, T), "it needs a weft_inout of a type of 32 or 64 bits")
#define WEFT_REFUSED_ATOMICS(T)                                                                              \
    WEFT_REFUSED_ATOMIC(weft_add_at, T)                                                                      \
    WEFT_REFUSED_ATOMIC(weft_min_at, T) WEFT_REFUSED_ATOMIC(weft_max_at, T)

WEFT_REFUSED(float weft_load_f16(WEFT_ANY, size_t), "it needs a view of f16")
WEFT_REFUSED(float weft_load_bf16(WEFT_ANY, size_t), "it needs a view of bf16")
WEFT_REFUSED(void weft_store_f16(WEFT_ANY, size_t, float), "it needs a weft_out or weft_inout of f16")
WEFT_REFUSED(void weft_store_bf16(WEFT_ANY, size_t, float), "it needs a weft_out or weft_inout of bf16")
WEFT_REFUSED_ATOMICS(int)
WEFT_REFUSED_ATOMICS(uint)
WEFT_REFUSED_ATOMICS(long)
WEFT_REFUSED_ATOMICS(ulong)
WEFT_REFUSED_ATOMICS(float)
#ifdef WEFT_HAS_F64
WEFT_REFUSED_ATOMICS(double)
#endif
#endif

/* The pointer alone chooses the type. */
#define weft_atomic_add(p, v) weft_add_at(p, WEFT_AS_TARGET(p, v))
#define weft_atomic_min(p, v) weft_min_at(p, WEFT_AS_TARGET(p, v))
#define weft_atomic_max(p, v) weft_max_at(p, WEFT_AS_TARGET(p, v))

/* OpenCL C's scalar integer functions and conversions, in CUDA C. */
#define CHAR_BIT 8
#define SCHAR_MAX 127
#define SCHAR_MIN (-128)
#define CHAR_MAX SCHAR_MAX
#define CHAR_MIN SCHAR_MIN
#define UCHAR_MAX 255
#define SHRT_MAX 32767
#define SHRT_MIN (-32768)
#define USHRT_MAX 65535
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 0xffffffffU
#define LONG_MAX 0x7fffffffffffffffL
#define LONG_MIN (-LONG_MAX - 1)
#define ULONG_MAX 0xffffffffffffffffUL

template <class T>
struct weft_type {
    static constexpr bool is_real = (T)0.5 > 0, is_signed = (T)-1 < (T)1;
    static constexpr uint bits = 8 * sizeof(T);
    static constexpr ulong most = ULONG_MAX >> (64 - bits + is_signed);
    static constexpr long least = is_signed ? -(long)most - 1 : 0;
};

template <class T, class From>
WEFT_FUNCTION T weft_saturate(From x) {
    typedef weft_type<T> to;
    if (weft_type<From>::is_real)
        return x != x ? 0 : x <= (From)to::least ? (T)to::least : x >= (From)to::most ? (T)to::most : (T)x;
    if (weft_type<From>::is_signed && (long)x < 0)
        return (long)x < to::least ? (T)to::least : (T)x;
    return (ulong)x > to::most ? (T)to::most : (T)x;
}

template <class T>
WEFT_FUNCTION T weft_high_product(T a, T b) {
    if (sizeof(T) < 8)
        return (T)((ulong)a * (ulong)b >> weft_type<T>::bits % 64);
    return weft_type<T>::is_signed ? (T)__mul64hi(a, b) : (T)__umul64hi(a, b);
}

/* The product and the sum are held in two words. */
template <class T>
WEFT_FUNCTION T weft_mad_sat(T a, T b, T c) {
    typedef weft_type<T> type;
    ulong low = (ulong)a * (ulong)b + (ulong)c;
    if (sizeof(T) < 8)
        return type::is_signed ? weft_saturate<T>((long)low) : weft_saturate<T>(low);
    long high = (long)weft_high_product(a, b) + (low < (ulong)c) - (type::is_signed && (long)c < 0);
    if (high == (type::is_signed ? (long)low >> 63 : 0))
        return (T)low;
    return type::is_signed && high < 0 ? (T)type::least : (T)type::most;
}

#define WEFT_INTEGER(T, U)                                                                                   \
    WEFT_FUNCTION T min(T a, T b) { return b < a ? b : a; }                                                  \
    WEFT_FUNCTION T max(T a, T b) { return a < b ? b : a; }                                                  \
    WEFT_FUNCTION T clamp(T x, T low, T high) { return min(max(x, low), high); }                             \
    WEFT_FUNCTION U abs_diff(T a, T b) { return (U)max(a, b) - (U)min(a, b); }                               \
    WEFT_FUNCTION U abs(T x) { return abs_diff(x, (T)0); }                                                   \
    WEFT_FUNCTION T hadd(T a, T b) { return (a >> 1) + (b >> 1) + (a & b & 1); }                             \
    WEFT_FUNCTION T rhadd(T a, T b) { return (a >> 1) + (b >> 1) + ((a | b) & 1); }                          \
    WEFT_FUNCTION T add_sat(T a, T b) { return weft_mad_sat<T>(a, 1, b); }                                   \
    WEFT_FUNCTION T sub_sat(T a, T b) {                                                                      \
        U gap = abs_diff(a, b);                                                                              \
        return a >= b                              ? weft_saturate<T>(gap)                                   \
               : gap > -(ulong)weft_type<T>::least ? (T)weft_type<T>::least                                  \
                                                   : (T)-gap;                                                \
    }                                                                                                        \
    WEFT_FUNCTION T mul_hi(T a, T b) { return weft_high_product(a, b); }                                     \
    WEFT_FUNCTION T mad_hi(T a, T b, T c) { return (U)mul_hi(a, b) + (U)c; }                                 \
    WEFT_FUNCTION T mad_sat(T a, T b, T c) { return weft_mad_sat(a, b, c); }                                 \
    WEFT_FUNCTION T popcount(T x) { return sizeof(T) == 8 ? __popcll((U)x) : __popc((U)x); }                 \
    WEFT_FUNCTION T clz(T x) { return sizeof(T) == 8 ? __clzll((U)x) : __clz((U)x) + 8 * sizeof(T) - 32; }   \
    WEFT_FUNCTION T rotate(T x, T by) {                                                                      \
        uint mask = 8 * sizeof(T) - 1;                                                                       \
        return (U)x << (by & mask) | (U)x >> (-(U)by & mask);                                                \
    }                                                                                                        \
    WEFT_FUNCTION T bitselect(T a, T b, T mask) { return (a & ~mask) | (b & mask); }                         \
    WEFT_FUNCTION int any(T x) { return (U)x >> (8 * sizeof(T) - 1); }                                       \
    WEFT_FUNCTION int all(T x) { return any(x); }                                                            \
    template <class C>                                                                                       \
    WEFT_FUNCTION T select(T a, T b, C c) {                                                                  \
        return c ? b : a;                                                                                    \
    }
WEFT_INTEGER(char, uchar)
WEFT_INTEGER(weft_i8, uchar)
WEFT_INTEGER(uchar, uchar)
WEFT_INTEGER(short, ushort)
WEFT_INTEGER(ushort, ushort)
WEFT_INTEGER(int, uint)
WEFT_INTEGER(uint, uint)
WEFT_INTEGER(long, ulong)
WEFT_INTEGER(ulong, ulong)

WEFT_FUNCTION int mul24(int a, int b) { return (uint)a * (uint)b; }
WEFT_FUNCTION uint mul24(uint a, uint b) { return a * b; }
WEFT_FUNCTION int mad24(int a, int b, int c) { return (uint)a * (uint)b + (uint)c; }
WEFT_FUNCTION uint mad24(uint a, uint b, uint c) { return a * b + c; }

#define WEFT_UPSAMPLE(Wide, T, U)                                                                            \
    WEFT_FUNCTION Wide upsample(T high, U low) { return (Wide)((ulong)high << 8 * sizeof(T) | low); }
WEFT_UPSAMPLE(short, char, uchar)
WEFT_UPSAMPLE(short, weft_i8, uchar)
WEFT_UPSAMPLE(ushort, uchar, uchar)
WEFT_UPSAMPLE(int, short, ushort)
WEFT_UPSAMPLE(uint, ushort, ushort)
WEFT_UPSAMPLE(long, int, uint)
WEFT_UPSAMPLE(ulong, uint, uint)

#define WEFT_REINTERPRET(name, T)                                                                            \
    template <class From>                                                                                    \
    WEFT_FUNCTION T as_##name(From x) {                                                                      \
        static_assert(sizeof(From) == sizeof(T), "as_" #name " needs a value of the same size");             \
        T result;                                                                                            \
        memcpy(&result, &x, sizeof result);                                                                  \
        return result;                                                                                       \
    }

#define WEFT_TO_INTEGER(name, T, mode, round)                                                                \
    template <class From>                                                                                    \
    WEFT_FUNCTION T convert_##name##mode(From x) {                                                           \
        return !weft_type<From>::is_real ? (T)x : sizeof x == 4 ? (T)::round##f(x) : (T)::round((double)x);  \
    }                                                                                                        \
    template <class From>                                                                                    \
    WEFT_FUNCTION T convert_##name##_sat##mode(From x) {                                                     \
        return !weft_type<From>::is_real ? weft_saturate<T>(x)                                               \
               : sizeof x == 4           ? weft_saturate<T>(::round##f(x))                                   \
                                         : weft_saturate<T>(::round((double)x));                                       \
    }
#define WEFT_CONVERSIONS(name, T)                                                                            \
    WEFT_REINTERPRET(name, T)                                                                                \
    WEFT_TO_INTEGER(name, T, , trunc)                                                                        \
    WEFT_TO_INTEGER(name, T, _rtz, trunc)                                                                    \
    WEFT_TO_INTEGER(name, T, _rte, rint)                                                                     \
    WEFT_TO_INTEGER(name, T, _rtp, ceil)                                                                     \
    WEFT_TO_INTEGER(name, T, _rtn, floor)
WEFT_CONVERSIONS(char, weft_i8)
WEFT_CONVERSIONS(uchar, uchar)
WEFT_CONVERSIONS(short, short)
WEFT_CONVERSIONS(ushort, ushort)
WEFT_CONVERSIONS(int, int)
WEFT_CONVERSIONS(uint, uint)
WEFT_CONVERSIONS(long, long)
WEFT_CONVERSIONS(ulong, ulong)

#define WEFT_TO_REAL(mode, native)                                                                           \
    template <class From>                                                                                    \
    WEFT_FUNCTION float convert_float##mode(From x) {                                                        \
        typedef weft_type<From> from;                                                                        \
        return from::is_real     ? (sizeof x == 4 ? (float)x : __double2float##native(x))                    \
               : from::is_signed ? __ll2float##native(x)                                                     \
                                 : __ull2float##native(x);                                                   \
    }                                                                                                        \
    template <class From>                                                                                    \
    WEFT_FUNCTION double convert_double##mode(From x) {                                                      \
        typedef weft_type<From> from;                                                                        \
        return from::is_real     ? (double)x                                                                 \
               : from::is_signed ? __ll2double##native(x)                                                    \
                                 : __ull2double##native(x);                                                  \
    }
WEFT_REINTERPRET(float, float)
WEFT_REINTERPRET(double, double)
WEFT_TO_REAL(, _rn)
WEFT_TO_REAL(_rte, _rn)
WEFT_TO_REAL(_rtz, _rz)
WEFT_TO_REAL(_rtp, _ru)
WEFT_TO_REAL(_rtn, _rd)

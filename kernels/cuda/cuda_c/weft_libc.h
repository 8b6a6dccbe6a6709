/* Stands in for every header of the C library. NVRTC has their device functions built in, and lacks their
 * types and constants. */
#pragma once

/* The 64-bit types are long long, as libcu++ declares them under NVRTC. */
#define WEFT_INTEGERS(bits, type)                                                                            \
    typedef signed type int##bits##_t, int_least##bits##_t, int_fast##bits##_t;                              \
    typedef unsigned type uint##bits##_t, uint_least##bits##_t, uint_fast##bits##_t;                         \
    namespace std {                                                                                          \
    using ::int##bits##_t;                                                                                   \
    using ::uint##bits##_t;                                                                                  \
    }
WEFT_INTEGERS(8, char)
WEFT_INTEGERS(16, short)
WEFT_INTEGERS(32, int)
WEFT_INTEGERS(64, long long)
#undef WEFT_INTEGERS
typedef int64_t intptr_t, intmax_t;
typedef uint64_t uintptr_t, uintmax_t;
typedef unsigned long ulong;
typedef long ssize_t;

#define INT8_MIN SCHAR_MIN
#define INT8_MAX SCHAR_MAX
#define UINT8_MAX UCHAR_MAX
#define INT16_MIN SHRT_MIN
#define INT16_MAX SHRT_MAX
#define UINT16_MAX USHRT_MAX
#define INT32_MIN INT_MIN
#define INT32_MAX INT_MAX
#define UINT32_MAX UINT_MAX
#define INT64_MIN LLONG_MIN
#define INT64_MAX LLONG_MAX
#define UINT64_MAX ULLONG_MAX
#define SIZE_MAX ULONG_MAX
#define INT32_C(value) value
#define UINT32_C(value) value##U
#define INT64_C(value) value##LL
#define UINT64_C(value) value##ULL
#define PRId32 "d"
#define PRIu32 "u"
#define PRIx32 "x"
#define PRId64 "lld"
#define PRIu64 "llu"
#define PRIx64 "llx"

#define FLT_RADIX 2
#define FLT_MANT_DIG 24
#define FLT_DIG 6
#define FLT_MIN_EXP (-125)
#define FLT_MAX_EXP 128
#define FLT_MIN 1.17549435082228750797e-38F
#define FLT_MAX 3.40282346638528859812e+38F
#define FLT_EPSILON 1.1920928955078125e-7F
#define DBL_MANT_DIG 53
#define DBL_DIG 15
#define DBL_MIN_EXP (-1021)
#define DBL_MAX_EXP 1024
#define DBL_MIN 2.22507385850720138309e-308
#define DBL_MAX 1.79769313486231570815e+308
#define DBL_EPSILON 2.22044604925031308085e-16

#ifndef offsetof
#define offsetof(type, member) ((size_t)__INTADDR__(&((type *)0)->member))
#endif

/* clang-format off */
namespace std {
using ::size_t; using ::ptrdiff_t; using ::intptr_t; using ::uintptr_t;
using ::printf; using ::malloc; using ::free; using ::memcpy; using ::memset;
using ::abs; using ::fabs; using ::fmin; using ::fmax; using ::fmod; using ::fma; using ::copysign;
using ::floor; using ::ceil; using ::trunc; using ::round; using ::rint; using ::ldexp; using ::frexp;
using ::sqrt; using ::cbrt; using ::hypot; using ::pow; using ::erf; using ::erfc; using ::lgamma;
using ::exp; using ::exp2; using ::expm1; using ::log; using ::log2; using ::log10; using ::log1p;
using ::sin; using ::cos; using ::tan; using ::asin; using ::acos; using ::atan; using ::atan2;
using ::sinh; using ::cosh; using ::tanh; using ::isnan; using ::isinf; using ::isfinite; using ::signbit;
}
/* clang-format on */

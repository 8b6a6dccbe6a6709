/* OpenCL C's scalar math, common and relational functions, in CUDA C. */
#undef INFINITY
#undef NAN
#undef HUGE_VAL
#undef HUGE_VALF
#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fffffff)
#define HUGE_VALF INFINITY
#define HUGE_VAL ((double)INFINITY)
#define MAXFLOAT FLT_MAX
#define FP_ILOGB0 INT_MIN
#define FP_ILOGBNAN INT_MAX

#define FLT_RADIX 2
#define FLT_DIG 6
#define FLT_MANT_DIG 24
#define FLT_MAX_EXP 128
#define FLT_MIN_EXP (-125)
#define FLT_MAX_10_EXP 38
#define FLT_MIN_10_EXP (-37)
#define FLT_MAX 0x1.fffffep127f
#define FLT_MIN 0x1p-126f
#define FLT_EPSILON 0x1p-23f
#define DBL_DIG 15
#define DBL_MANT_DIG 53
#define DBL_MAX_EXP 1024
#define DBL_MIN_EXP (-1021)
#define DBL_MAX_10_EXP 308
#define DBL_MIN_10_EXP (-307)
#define DBL_MAX 0x1.fffffffffffffp1023
#define DBL_MIN 0x1p-1022
#define DBL_EPSILON 0x1p-52

#ifndef M_PI
#define M_E 2.718281828459045
#define M_LOG2E 1.4426950408889634
#define M_LOG10E 0.4342944819032518
#define M_LN2 0.6931471805599453
#define M_LN10 2.302585092994046
#define M_PI 3.141592653589793
#define M_PI_2 1.5707963267948966
#define M_PI_4 0.7853981633974483
#define M_1_PI 0.3183098861837907
#define M_2_PI 0.6366197723675814
#define M_2_SQRTPI 1.1283791670955126
#define M_SQRT2 1.4142135623730951
#define M_SQRT1_2 0.7071067811865476
#endif
#define M_E_F 2.718281828459045f
#define M_LOG2E_F 1.4426950408889634f
#define M_LOG10E_F 0.4342944819032518f
#define M_LN2_F 0.6931471805599453f
#define M_LN10_F 2.302585092994046f
#define M_PI_F 3.141592653589793f
#define M_PI_2_F 1.5707963267948966f
#define M_PI_4_F 0.7853981633974483f
#define M_1_PI_F 0.3183098861837907f
#define M_2_PI_F 0.6366197723675814f
#define M_2_SQRTPI_F 1.1283791670955126f
#define M_SQRT2_F 1.4142135623730951f
#define M_SQRT1_2_F 0.7071067811865476f

/* Those that CUDA has under the same name, with `f` added for floats. */
#define WEFT_UNARY(name)                                                                                     \
    WEFT_FUNCTION float name(float x) { return ::name##f(x); }                                               \
    WEFT_FUNCTION double name(double x) { return ::name(x); }
#define WEFT_BINARY(name)                                                                                    \
    WEFT_FUNCTION float name(float x, float y) { return ::name##f(x, y); }                                   \
    WEFT_FUNCTION double name(double x, double y) { return ::name(x, y); }
/* clang-format off */
WEFT_UNARY(acos) WEFT_UNARY(acosh) WEFT_UNARY(asin) WEFT_UNARY(asinh) WEFT_UNARY(atan) WEFT_UNARY(atanh)
WEFT_UNARY(cbrt) WEFT_UNARY(ceil) WEFT_UNARY(cos) WEFT_UNARY(cosh) WEFT_UNARY(cospi) WEFT_UNARY(erf)
WEFT_UNARY(erfc) WEFT_UNARY(exp) WEFT_UNARY(exp2) WEFT_UNARY(exp10) WEFT_UNARY(expm1) WEFT_UNARY(fabs)
WEFT_UNARY(floor) WEFT_UNARY(lgamma) WEFT_UNARY(log) WEFT_UNARY(log2) WEFT_UNARY(log10) WEFT_UNARY(log1p)
WEFT_UNARY(logb) WEFT_UNARY(rint) WEFT_UNARY(round) WEFT_UNARY(rsqrt) WEFT_UNARY(sin) WEFT_UNARY(sinh)
WEFT_UNARY(sinpi) WEFT_UNARY(sqrt) WEFT_UNARY(tan) WEFT_UNARY(tanh) WEFT_UNARY(tgamma) WEFT_UNARY(trunc)
WEFT_BINARY(atan2) WEFT_BINARY(copysign) WEFT_BINARY(fdim) WEFT_BINARY(fmax) WEFT_BINARY(fmin)
WEFT_BINARY(fmod) WEFT_BINARY(hypot) WEFT_BINARY(nextafter) WEFT_BINARY(pow) WEFT_BINARY(remainder)
/* clang-format on */

/* T's functions end in `f`, and U has its size. pown and rootn go through doubles, which hold every int. */
#define WEFT_REAL(T, f, U, least_normal)                                                                     \
    WEFT_FUNCTION int isnan(T x) { return x != x; }                                                          \
    WEFT_FUNCTION int isinf(T x) { return fabs(x) == INFINITY; }                                             \
    WEFT_FUNCTION int isfinite(T x) { return fabs(x) < INFINITY; }                                           \
    WEFT_FUNCTION int isnormal(T x) { return isfinite(x) && fabs(x) >= least_normal; }                       \
    WEFT_FUNCTION int signbit(T x) { return any(as_##U(x)); }                                                \
    WEFT_FUNCTION int isequal(T x, T y) { return x == y; }                                                   \
    WEFT_FUNCTION int isnotequal(T x, T y) { return x != y; }                                                \
    WEFT_FUNCTION int isgreater(T x, T y) { return x > y; }                                                  \
    WEFT_FUNCTION int isgreaterequal(T x, T y) { return x >= y; }                                            \
    WEFT_FUNCTION int isless(T x, T y) { return x < y; }                                                     \
    WEFT_FUNCTION int islessequal(T x, T y) { return x <= y; }                                               \
    WEFT_FUNCTION int islessgreater(T x, T y) { return x < y || x > y; }                                     \
    WEFT_FUNCTION int isordered(T x, T y) { return x == x && y == y; }                                       \
    WEFT_FUNCTION int isunordered(T x, T y) { return !isordered(x, y); }                                     \
    WEFT_FUNCTION T bitselect(T a, T b, T mask) {                                                            \
        return as_##T(bitselect(as_##U(a), as_##U(b), as_##U(mask)));                                        \
    }                                                                                                        \
    template <class C>                                                                                       \
    WEFT_FUNCTION T select(T a, T b, C c) {                                                                  \
        return c ? b : a;                                                                                    \
    }                                                                                                        \
    WEFT_FUNCTION T nan(U) { return NAN; }                                                                   \
    WEFT_FUNCTION T fma(T a, T b, T c) { return ::fma##f(a, b, c); }                                         \
    WEFT_FUNCTION T mad(T a, T b, T c) { return fma(a, b, c); }                                              \
    WEFT_FUNCTION T ldexp(T x, int n) { return ::ldexp##f(x, n); }                                           \
    WEFT_FUNCTION T frexp(T x, int *exponent) { return ::frexp##f(x, exponent); }                            \
    WEFT_FUNCTION T modf(T x, T *whole) { return ::modf##f(x, whole); }                                      \
    WEFT_FUNCTION int ilogb(T x) { return isnan(x) ? FP_ILOGBNAN : ::ilogb##f(x); }                          \
    WEFT_FUNCTION T remquo(T x, T y, int *quotient) {                                                        \
        T part = fmod(fabs(x), 128 * fabs(y)), rest = remainder(part, fabs(y));                              \
        *quotient =                                                                                          \
            ((int)rint(part / fabs(y) - rest / fabs(y)) & 127) * (signbit(x) == signbit(y) ? 1 : -1);        \
        return remainder(x, y);                                                                              \
    }                                                                                                        \
    WEFT_FUNCTION T sincos(T x, T *cosine) {                                                                 \
        T sine;                                                                                              \
        ::sincos##f(x, &sine, cosine);                                                                       \
        return sine;                                                                                         \
    }                                                                                                        \
    WEFT_FUNCTION T fract(T x, T *whole) {                                                                   \
        *whole = floor(x);                                                                                   \
        return isinf(x)             ? copysign((T)0, x)                                                      \
               : isnan(x) || x == 0 ? x                                                                      \
                                    : fmin(x - *whole, nextafter((T)1, (T)0));                               \
    }                                                                                                        \
    WEFT_FUNCTION T lgamma_r(T x, int *sign) {                                                               \
        *sign = x > 0 ? 1 : x == floor(x) ? 0 : sinpi(x) < 0 ? -1 : 1;                                       \
        return lgamma(x);                                                                                    \
    }                                                                                                        \
    WEFT_FUNCTION T acospi(T x) { return acos(x) / (T)M_PI; }                                                \
    WEFT_FUNCTION T asinpi(T x) { return asin(x) / (T)M_PI; }                                                \
    WEFT_FUNCTION T atanpi(T x) { return atan(x) / (T)M_PI; }                                                \
    WEFT_FUNCTION T atan2pi(T y, T x) { return atan2(y, x) / (T)M_PI; }                                      \
    WEFT_FUNCTION T tanpi(T x) { return sinpi(x) / cospi(x); }                                               \
    WEFT_FUNCTION T maxmag(T x, T y) { return fabs(x) > fabs(y) ? x : fabs(y) > fabs(x) ? y : fmax(x, y); }  \
    WEFT_FUNCTION T minmag(T x, T y) { return fabs(x) < fabs(y) ? x : fabs(y) < fabs(x) ? y : fmin(x, y); }  \
    WEFT_FUNCTION T pown(T x, int n) {                                                                       \
        return (T)n == (double)n ? pow(x, (T)n) : (T)pow((double)x, (double)n);                              \
    }                                                                                                        \
    WEFT_FUNCTION T powr(T x, T y) { return x < 0 || isnan(y * log2(x)) ? NAN : pow(fabs(x), y); }           \
    WEFT_FUNCTION T rootn(T x, int n) {                                                                      \
        double size = fabs((double)x), root = pow(size, 1.0 / n);                                            \
        if (n == 0 || (x < 0 && n % 2 == 0))                                                                 \
            return NAN;                                                                                      \
        if (size > 0 && isfinite(root * size)) /* what rounding 1 / n lost */                                \
            root = ::fma(root, log(size) * (::fma(-1.0 / n, (double)n, 1.0) / n), root);                     \
        return n % 2 ? copysign((T)root, x) : (T)root;                                                       \
    }                                                                                                        \
    WEFT_FUNCTION T min(T x, T y) { return y < x ? y : x; }                                                  \
    WEFT_FUNCTION T max(T x, T y) { return x < y ? y : x; }                                                  \
    WEFT_FUNCTION T clamp(T x, T low, T high) { return fmin(fmax(x, low), high); }                           \
    WEFT_FUNCTION T degrees(T x) { return x * (T)(180 / M_PI); }                                             \
    WEFT_FUNCTION T radians(T x) { return x * (T)(M_PI / 180); }                                             \
    WEFT_FUNCTION T mix(T x, T y, T share) { return x + (y - x) * share; }                                   \
    WEFT_FUNCTION T step(T edge, T x) { return x < edge ? 0 : 1; }                                           \
    WEFT_FUNCTION T sign(T x) { return isnan(x) ? 0 : x == 0 ? x : copysign((T)1, x); }                      \
    WEFT_FUNCTION T smoothstep(T low, T high, T x) {                                                         \
        T t = clamp((x - low) / (high - low), (T)0, (T)1);                                                   \
        return t * t * (3 - 2 * t);                                                                          \
    }                                                                                                        \
    WEFT_FUNCTION T dot(T x, T y) { return x * y; }                                                          \
    WEFT_FUNCTION T length(T x) { return fabs(x); }                                                          \
    WEFT_FUNCTION T distance(T x, T y) { return fabs(x - y); }                                               \
    WEFT_FUNCTION T normalize(T x) { return isnan(x) ? x : sign(x); }
                                        WEFT_REAL(float, f, uint, FLT_MIN) WEFT_REAL(double, , ulong, DBL_MIN)

/* half_ has a stated accuracy, which the hardware's sine lacks far from 0. */
#define WEFT_QUICK(name, native)                                                                             \
    WEFT_FUNCTION float native_##name(float x) { return native; }                                            \
    WEFT_FUNCTION float half_##name(float x) { return name(x); }
                                            WEFT_FUNCTION float recip(float x) {
    return 1 / x;
}
WEFT_QUICK(cos, __cosf(x))
WEFT_QUICK(sin, __sinf(x))
WEFT_QUICK(tan, __tanf(x))
WEFT_QUICK(exp, __expf(x))
WEFT_QUICK(exp2, exp2(x))
WEFT_QUICK(exp10, __exp10f(x))
WEFT_QUICK(log, __logf(x))
WEFT_QUICK(log2, __log2f(x))
WEFT_QUICK(log10, __log10f(x))
WEFT_QUICK(sqrt, sqrt(x))
WEFT_QUICK(rsqrt, rsqrt(x))
WEFT_QUICK(recip, __fdividef(1, x))
WEFT_FUNCTION float native_divide(float x, float y) { return __fdividef(x, y); }
WEFT_FUNCTION float half_divide(float x, float y) { return x / y; }
WEFT_FUNCTION float native_powr(float x, float y) { return __powf(x, y); }
WEFT_FUNCTION float half_powr(float x, float y) { return powr(x, y); }
WEFT_FUNCTION float fast_length(float x) { return length(x); }
WEFT_FUNCTION float fast_distance(float x, float y) { return distance(x, y); }
WEFT_FUNCTION float fast_normalize(float x) { return normalize(x); }

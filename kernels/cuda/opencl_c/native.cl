/* The functions that trade accuracy for speed. libclc's native_ ones call a C library that the GPU does not
 * have, and its half_ and fast_ ones are the slow ones again. */

__WEFT_UNARY(_Z10native_sin, __nvvm_sin_approx_ftz_f(x))
__WEFT_UNARY(_Z10native_cos, __nvvm_cos_approx_ftz_f(x))
__WEFT_UNARY(_Z10native_tan, __nvvm_div_approx_ftz_f(_Z10native_sinf(x), _Z10native_cosf(x)))
__WEFT_UNARY(_Z11native_exp2, __nvvm_ex2_approx_ftz_f(x))
__WEFT_UNARY(_Z10native_exp, _Z11native_exp2f(x *__WEFT_LOG2_E))
__WEFT_UNARY(_Z12native_exp10, _Z11native_exp2f(x *__WEFT_LOG2_10))
__WEFT_UNARY(_Z11native_log2, __nvvm_lg2_approx_ftz_f(x))
__WEFT_UNARY(_Z10native_log, _Z11native_log2f(x) * __WEFT_LN2)
__WEFT_UNARY(_Z12native_log10, _Z11native_log2f(x) * __WEFT_LOG10_2)
__WEFT_UNARY(_Z11native_sqrt, __nvvm_sqrt_approx_ftz_f(x))
__WEFT_UNARY(_Z12native_rsqrt, __nvvm_rsqrt_approx_ftz_f(x))
__WEFT_UNARY(_Z12native_recip, __nvvm_div_approx_ftz_f(1, x))
__WEFT_BINARY(_Z13native_divide, __nvvm_div_approx_ftz_f(x, y))
__WEFT_BINARY(_Z11native_powr, _Z11native_exp2f(y *_Z11native_log2f(x)))

/* These must be within 8192 ulps everywhere, which the instruction for a logarithm is not near 1. */
__WEFT_UNARY(_Z8half_exp, _Z10native_expf(x))
__WEFT_UNARY(_Z9half_exp2, _Z11native_exp2f(x))
__WEFT_UNARY(_Z10half_exp10, _Z12native_exp10f(x))
__WEFT_UNARY(_Z8half_log, _Z3logf(x))
__WEFT_UNARY(_Z9half_log2, _Z4log2f(x))
__WEFT_UNARY(_Z10half_log10, _Z5log10f(x))
__WEFT_UNARY(_Z9half_sqrt, _Z11native_sqrtf(x))
__WEFT_UNARY(_Z10half_rsqrt, _Z12native_rsqrtf(x))
__WEFT_UNARY(_Z10half_recip, _Z12native_recipf(x))

#define __WEFT_FAST(n)                                                                                       \
    __WEFT float __weft_square##n(float##n x) {                                                              \
        float sum = x[0] * x[0];                                                                             \
        _Pragma("unroll") for (int i = 1; i < n; i++) sum = __builtin_fmaf(x[i], x[i], sum);                 \
        return sum;                                                                                          \
    }                                                                                                        \
    __WEFT float _Z11fast_lengthDv##n##_f(float##n x) {                                                      \
        return _Z9half_sqrtf(__weft_square##n(x));                                                           \
    }                                                                                                        \
    __WEFT float _Z13fast_distanceDv##n##_fS_(float##n x, float##n y) {                                      \
        return _Z9half_sqrtf(__weft_square##n(x - y));                                                       \
    }                                                                                                        \
    __WEFT float##n _Z14fast_normalizeDv##n##_f(float##n x) {                                                \
        float square = __weft_square##n(x);                                                                  \
        return square < FLT_MIN ? x : x * _Z10half_rsqrtf(square);                                           \
    }
__WEFT_FAST(2)
__WEFT_FAST(3)
__WEFT_FAST(4)

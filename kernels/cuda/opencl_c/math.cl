/* The float functions that kernels spend their time in, within OpenCL's limits of 2 ulps for rsqrt and 3 for
 * the rest. libclc's read tables, divide, and flush subnormal numbers. */

#define __WEFT_LN2 0.693147181f
#define __WEFT_LOG2_E 1.44269502f
#define __WEFT_LOG2_10 3.32192802f
#define __WEFT_LOG10_2 0.301029996f

/* 2 to the power x (high + low), as 2^n 2^f: the instruction is good to 2 ulps, and a small f loses little to
 * rounding. Adding 1.5 * 2^23 + 127 leaves n as a float's exponent in the low byte. The mask changes nothing,
 * but keeps -cl-unsafe-math-optimizations from cancelling the addition. */
__WEFT float __weft_exp(float x, float high, float low) {
    const float shift = 0x1.8p23f + 127;
    uint bits = as_uint(__builtin_fminf(__builtin_fmaxf(x * high, -126), 127) + shift);
    float n = as_float(bits & 0x4b4000ff) - shift;
    return __nvvm_ex2_approx_ftz_f(__builtin_fmaf(x, low, __builtin_fmaf(x, high, -n))) *
           as_float(bits << 23);
}

/* With x = 2^e (1 + f) and 1 + f within a factor of root 2 from 1, this is e of_2 + ln(1 + f) of_e. The
 * polynomial is a minimax fit of (ln(1 + f) - f) / f^2. */
__WEFT float __weft_log(float x, float of_2, float of_e) {
    bool is_subnormal = x < FLT_MIN;
    uint bits = as_uint(is_subnormal ? x * 0x1p23f : x);
    int e = as_int(bits - as_uint(M_SQRT1_2_F)) >> 23;
    float f = as_float(bits - (as_uint(e) << 23)) - 1;
    float p = -0.076221101f;
    p = __builtin_fmaf(p, f, 0.129046917f);
    p = __builtin_fmaf(p, f, -0.132429764f);
    p = __builtin_fmaf(p, f, 0.141817793f);
    p = __builtin_fmaf(p, f, -0.166090772f);
    p = __builtin_fmaf(p, f, 0.200019762f);
    p = __builtin_fmaf(p, f, -0.250015825f);
    p = __builtin_fmaf(p, f, 0.333333254f);
    p = __builtin_fmaf(p, f, -0.499999881f);
    float result = __builtin_fmaf(p * f, f, f);
    float exponent = e - (is_subnormal ? 23 : 0);
    result =
        of_e == 1 ? __builtin_fmaf(exponent, of_2, result) : __builtin_fmaf(result, of_e, exponent * of_2);
    return x > 0 && x <= FLT_MAX ? result : __nvvm_lg2_approx_f(x);
}

__WEFT_UNARY(_Z4exp2, __nvvm_ex2_approx_f(x))
__WEFT_UNARY(_Z5rsqrt, __nvvm_rsqrt_approx_f(x))

#ifdef __FAST_RELAXED_MATH__
__WEFT_UNARY(_Z3exp, __nvvm_ex2_approx_f(x *__WEFT_LOG2_E))
__WEFT_UNARY(_Z5exp10, __nvvm_ex2_approx_f(x *__WEFT_LOG2_10))
__WEFT_UNARY(_Z3log, __nvvm_lg2_approx_f(x) * __WEFT_LN2)
__WEFT_UNARY(_Z4log2, __nvvm_lg2_approx_f(x))
__WEFT_UNARY(_Z5log10, __nvvm_lg2_approx_f(x) * __WEFT_LOG10_2)
#else
__WEFT_UNARY(_Z3exp, __weft_exp(x, __WEFT_LOG2_E, 1.92596303e-8f))
__WEFT_UNARY(_Z5exp10, __weft_exp(x, __WEFT_LOG2_10, 7.05953701e-8f))
__WEFT_UNARY(_Z3log, __weft_log(x, __WEFT_LN2, 1))
__WEFT_UNARY(_Z4log2, __weft_log(x, 1, __WEFT_LOG2_E))
__WEFT_UNARY(_Z5log10, __weft_log(x, __WEFT_LOG10_2, M_LOG10E_F))
#endif

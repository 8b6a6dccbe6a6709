/* The float sine and cosine, within 2 ulps. libclc's reduce the argument without a fused multiply-add. */

/* The sine of x plus so many quarter turns. Three floats hold enough of pi / 2 for an x below 2^16, and the
 * polynomials are minimax fits. Few kernels meet a larger x, so that is left to one copy of the double sine.
 */
static __attribute__((noinline, const)) float __weft_far_sin(float x, int quarters) {
    return quarters ? cos((double)x) : sin((double)x);
}

__WEFT float __weft_sin(float x, int quarters) {
    if (__builtin_expect(!(__builtin_fabsf(x) < 0x1p16f), 0))
        return __weft_far_sin(x, quarters);
    uint bits = as_uint(__builtin_fmaf(x, M_2_PI_F, 0x1.8p23f));
    float n = as_float(bits & 0x4b7fffff) - 0x1.8p23f; /* rounded as in __weft_exp */
    float r = __builtin_fmaf(n, -0x1.921fb6p+0f, x);
    r = __builtin_fmaf(n, 0x1.777a5cp-25f, r);
    r = __builtin_fmaf(n, 0x1.ee59dap-50f, r);
    float s = r * r;
    float odd = __builtin_fmaf(__builtin_fmaf(-0.0001950726f, s, 0.00833210256f), s, -0.166666538f);
    float even = __builtin_fmaf(__builtin_fmaf(2.44239945e-05f, s, -0.00138872361f), s, 0.0416666456f);
    float sine = x == 0 ? x : __builtin_fmaf(odd * s, r, r);
    float cosine = __builtin_fmaf(__builtin_fmaf(even, s, -0.5f), s, 1);
    bits += quarters;
    float magnitude = bits & 1 ? cosine : sine;
    return bits & 2 ? -magnitude : magnitude;
}

#ifdef __FAST_RELAXED_MATH__
__WEFT_UNARY(_Z3sin, __nvvm_sin_approx_f(x))
__WEFT_UNARY(_Z3cos, __nvvm_cos_approx_f(x))
#else
__WEFT_UNARY(_Z3sin, __weft_sin(x, 0))
__WEFT_UNARY(_Z3cos, __weft_sin(x, 1))
#endif

__WEFT float _Z6sincosfPf(float x, float *cosine) {
    *cosine = _Z3cosf(x);
    return _Z3sinf(x);
}

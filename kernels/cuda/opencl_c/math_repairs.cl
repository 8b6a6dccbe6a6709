/* Math functions that libclc has wrong on this target, or lacks. */

/* libclc's index a table with their argument, which for NaN is an illegal address. Past 700, exp alone would
 * overflow too soon. */
__WEFT double __weft_cosh(double magnitude) {
    double e = exp(magnitude < 700 ? magnitude : magnitude / 2);
    return magnitude < 700 ? e / 2 + 1 / (2 * e) : e / 2 * e;
}
__WEFT double __weft_sinh(double magnitude) {
    if (!(magnitude < 22))
        return __weft_cosh(magnitude);
    double e = expm1(magnitude);
    return (e + e / (e + 1)) / 2;
}
__WEFT_FUNCTION1(_Z4cosh, double, d, __weft_cosh(__builtin_fabs(x)))
__WEFT_FUNCTION1(_Z4sinh, double, d, __builtin_copysign(__weft_sinh(__builtin_fabs(x)), x))

/* libclc's is exp(lgamma(x)), which is off by hundreds of ulps. This is Stirling's series, after raising x to
 * 10 at least. The result is to be multiplied by *root, and the two overflow later than their product. No
 * constant is a floating literal, which -cl-single-precision-constant would round. */
#define __WEFT_PI as_double(0x400921fb54442d18)
__WEFT double __weft_stirling(double x, double *root) {
    double product = 1, steps = 0;
    for (; x + steps < 10; steps++)
        product = __builtin_fma(product, x, product * steps);
    double z = x + steps, lost = x - (z - steps), w = 1 / (z * z);
    double series = (double)1 / 156;
    series = series * w - (double)691 / 360360;
    series = series * w + (double)1 / 1188;
    series = series * w - (double)1 / 1680;
    series = series * w + (double)1 / 1260;
    series = series * w - (double)1 / 360;
    series = series * w + (double)1 / 12;
    *root = pow(z, z / 2 - 0.25f);
    return __builtin_sqrt(2 * __WEFT_PI) * exp(series / z + lost * log(z - 0.5f)) * exp(-z) * *root / product;
}

__WEFT double __weft_tgamma(double x) {
    if (__builtin_fabs(x) < 0x1p-60f)
        return 1 / x;
    double root = 1;
    if (x == __builtin_floor(x) && x < 24) {
        for (double factor = 2; factor < x; factor++)
            root *= factor;
        return x < 0 ? NAN : root;
    }
    double head = __weft_stirling(__builtin_fmin(__builtin_fabs(x), 200), &root);
    return x != x ? x : x > 0 ? head * root : -__WEFT_PI / (x * head * sinpi(x)) / root;
}
__WEFT_FUNCTION1(_Z6tgamma, double, d, __weft_tgamma(x))
__WEFT_FUNCTION1(_Z6tgamma, float, f, __weft_tgamma(x))

/* libclc's makes a number of NaN. Only the second product can round. */
__WEFT double _Z5ldexpdi(double x, int n) {
    int own;
    double fraction = frexp(x, &own);
    long e = clamp((long)own + n, -2000l, 2000l);
    return fraction * as_double((1023 + e / 2) << 52) * as_double((1023 + e - e / 2) << 52);
}
#define __WEFT_LDEXP(n, type)                                                                                \
    __WEFT_LANES(_Z5ldexpDv##n##_dDv##n##_i, type, n, _Z5ldexpdi(x[i], y[i]), type##n x, int##n y)           \
    __WEFT_LANES(_Z5ldexpDv##n##_di, type, n, _Z5ldexpdi(x[i], y), type##n x, int y)
__WEFT_WIDTHS(__WEFT_LDEXP, double)

#define __WEFT_SMOOTHSTEP(n, type)                                                                           \
    __WEFT type##n _Z10smoothstepddDv##n##_d(type low, type high, type##n x) {                               \
        return smoothstep((type##n)low, (type##n)high, x);                                                   \
    }
__WEFT_WIDTHS(__WEFT_SMOOTHSTEP, double)

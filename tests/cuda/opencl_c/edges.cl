/* Values that libclc or LLVM gets wrong, and the edges of the functions that Weft supplies in their place.
 * Each check that fails gives its line. `zero` is 0, and keeps the compiler from working the answers out. */

#define EXPECT(condition)                                                                                    \
    if (!(condition))                                                                                        \
    *failed = __LINE__

bool is_within(double got, double want, double ulps, int digits) {
    return fabs(got - want) <= ulps * exp2((double)(ilogb(want) + 1 - digits));
}

ushort half_rounded_up(float x) {
    ushort bits;
    vstore_half_rtp(x, 0, (half *)&bits);
    return bits;
}

__kernel void edges(__global int *failed, int zero) {
    long wide = zero;
    float f = zero;
    double d = zero;

    EXPECT(rotate(3 + wide, 65 + wide) == 6);
    EXPECT(rotate(1 + wide, wide - 1) == LONG_MIN);
    EXPECT(((ulong)(1 + wide) >> (65 + wide) | (ulong)(1 + wide) << -(65 + wide)) == 1ul << 63);
    EXPECT(sub_sat(zero, INT_MIN + zero) == INT_MAX);
    EXPECT(all(sub_sat((long3)wide, (long3)(LONG_MIN + wide)) == LONG_MAX));
    EXPECT(mad_sat(wide - 5, wide, 63l) == 63);
    EXPECT(mad_sat(LONG_MAX + wide, -2l, 5l) == LONG_MIN);
    EXPECT(mad_hi(ULONG_MAX + wide, 4ul, 10ul) == 13);

    EXPECT(convert_int_sat(f + NAN) == 0);
    EXPECT(convert_long_sat_rte(d + NAN) == 0);
    EXPECT(convert_int_sat(f + 0x1p31f) == INT_MAX);
    EXPECT(all(convert_uchar4_sat_rte((float4)(-1, 2.5f, 3.5f, 300) + f) == (uchar4)(0, 2, 4, 255)));
    EXPECT(convert_char_sat_rtn(f - 0.5f) == -1);
    EXPECT(convert_float_rtz(INT_MAX + zero) == 0x1.fffffep30f);
    EXPECT(half_rounded_up(f + 1e-20f) == 1);

    EXPECT(isnan(cosh(d + NAN)) && isnan(sinh(d + NAN)) && isnan(ldexp(d + NAN, 1)));
    EXPECT(is_within(sinh(d - 710), -1.1169973830808555e308, 4, 53));
    EXPECT(ldexp(d + 0x1.8p1000, -2074) == 0x1p-1073);
    EXPECT(tgamma(d + 6) == 120 && isnan(tgamma(d - 2)));
    EXPECT(is_within(tgamma(d + 0.5), 1.7724538509055160, 16, 53));
    EXPECT(is_within(tgamma(d + 101), 9.3326215443944153e157, 16, 53));

    EXPECT(exp(f) == 1 && exp(f - INFINITY) == 0 && exp(f + 89) == INFINITY && isnan(exp(f + NAN)));
    EXPECT(log(f + 1) == 0 && log(f) == -INFINITY && log(f + INFINITY) == INFINITY && isnan(log(f - 1)));
    EXPECT(log2(f + 0x1p-140f) == -140);
    for (int i = zero; i < 20000; i++) {
        float x = -87 + i * 0.00875f, y = exp(x), near_1 = 1 + x / 256;
        EXPECT(is_within(y, exp((double)x), 3, 24));
        EXPECT(is_within(exp10(x / 4), exp10((double)x / 4), 3, 24));
        EXPECT(is_within(sin(x * i / 16), sin((double)(x * i / 16)), 4, 24) || i == 0);
        EXPECT(is_within(cos(x), cos((double)x), 4, 24));
        EXPECT(is_within(rsqrt(y), rsqrt((double)y), 2, 24));
        EXPECT(is_within(log(y), log((double)y), 3, 24));
        EXPECT(is_within(log2(near_1), log2((double)near_1), 3, 24));
        EXPECT(is_within(log10(near_1), log10((double)near_1), 3, 24));
    }
}

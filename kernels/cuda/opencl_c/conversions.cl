/* Conversions that saturate a float or round an integer, each by the instruction. libclc's give an undefined
 * result for NaN, and round wrongly near the ends of a type's range.
 *
 * A mangled name starts with its length, so each use lists three: for a scalar, for widths up to 8, and
 * for 16. */

#define __WEFT_CONVERT_LANES(n, length, to, suffix, from, code, scalar)                                      \
    __WEFT_LANES(_Z##length##convert_##to##n##suffix##Dv##n##_##code, to, n, scalar(x[i]), from##n x)
#define __WEFT_CONVERT(to, suffix, from, code, body, one, some, sixteen)                                     \
    __WEFT to _Z##one##convert_##to##suffix##code(from x){body} __WEFT_CONVERT_LANES(                        \
        2, some, to, suffix, from, code, _Z##one##convert_##to##suffix##code)                                \
        __WEFT_CONVERT_LANES(3, some, to, suffix, from, code, _Z##one##convert_##to##suffix##code)           \
            __WEFT_CONVERT_LANES(4, some, to, suffix, from, code, _Z##one##convert_##to##suffix##code)       \
                __WEFT_CONVERT_LANES(8, some, to, suffix, from, code, _Z##one##convert_##to##suffix##code)   \
                    __WEFT_CONVERT_LANES(16, sixteen, to, suffix, from, code,                                \
                                         _Z##one##convert_##to##suffix##code)

/* cvt clamps to its type and extends that to the register, but does not give 0 for every NaN. */
#define __WEFT_CLAMP(instruction, wide, out, in)                                                             \
    wide result;                                                                                             \
    __asm__(instruction " %0, %1;" : "=" out(result) : in(x));                                               \
    return x == x ? result : 0;
#define __WEFT_SATURATE(to, suffix, cvt, wide, out, ...)                                                     \
    __WEFT_CONVERT(to, suffix, float, f, __WEFT_CLAMP(cvt ".f32", wide, out, "f"), __VA_ARGS__)              \
    __WEFT_CONVERT(to, suffix, double, d, __WEFT_CLAMP(cvt ".f64", wide, out, "d"), __VA_ARGS__)
#define __WEFT_SATURATIONS(to, ptx, wide, out, one, some, sixteen, ...)                                      \
    __WEFT_SATURATE(to, _sat, "cvt.rzi." ptx, wide, out, one, some, sixteen)                                 \
    __WEFT_SATURATE(to, _sat_rtz, "cvt.rzi." ptx, wide, out, __VA_ARGS__)                                    \
    __WEFT_SATURATE(to, _sat_rte, "cvt.rni." ptx, wide, out, __VA_ARGS__)                                    \
    __WEFT_SATURATE(to, _sat_rtp, "cvt.rpi." ptx, wide, out, __VA_ARGS__)                                    \
    __WEFT_SATURATE(to, _sat_rtn, "cvt.rmi." ptx, wide, out, __VA_ARGS__)
__WEFT_SATURATIONS(char, "s8", int, "r", 16, 17, 18, 20, 21, 22)
__WEFT_SATURATIONS(uchar, "u8", uint, "r", 17, 18, 19, 21, 22, 23)
__WEFT_SATURATIONS(short, "s16", int, "r", 17, 18, 19, 21, 22, 23)
__WEFT_SATURATIONS(ushort, "u16", uint, "r", 18, 19, 20, 22, 23, 24)
__WEFT_SATURATIONS(int, "s32", int, "r", 15, 16, 17, 19, 20, 21)
__WEFT_SATURATIONS(uint, "u32", uint, "r", 16, 17, 18, 20, 21, 22)
__WEFT_SATURATIONS(long, "s64", long, "l", 16, 17, 18, 20, 21, 22)
__WEFT_SATURATIONS(ulong, "u64", ulong, "l", 17, 18, 19, 21, 22, 23)

#define __WEFT_ROUND(instruction, to, out, in)                                                               \
    to result;                                                                                               \
    __asm__(instruction " %0, %1;" : "=" out(result) : in(x));                                               \
    return result;
#define __WEFT_ROUNDINGS(to, from, code, ptx, out, in, ...)                                                  \
    __WEFT_CONVERT(to, _rtz, from, code, __WEFT_ROUND("cvt.rz." ptx, to, out, in), __VA_ARGS__)              \
    __WEFT_CONVERT(to, _rtp, from, code, __WEFT_ROUND("cvt.rp." ptx, to, out, in), __VA_ARGS__)              \
    __WEFT_CONVERT(to, _rtn, from, code, __WEFT_ROUND("cvt.rm." ptx, to, out, in), __VA_ARGS__)
__WEFT_ROUNDINGS(float, int, i, "f32.s32", "f", "r", 17, 18, 19)
__WEFT_ROUNDINGS(float, uint, j, "f32.u32", "f", "r", 17, 18, 19)
__WEFT_ROUNDINGS(float, long, l, "f32.s64", "f", "l", 17, 18, 19)
__WEFT_ROUNDINGS(float, ulong, m, "f32.u64", "f", "l", 17, 18, 19)
__WEFT_ROUNDINGS(float, double, d, "f32.f64", "f", "d", 17, 18, 19)
__WEFT_ROUNDINGS(double, long, l, "f64.s64", "d", "l", 18, 19, 20)
__WEFT_ROUNDINGS(double, ulong, m, "f64.u64", "d", "l", 18, 19, 20)

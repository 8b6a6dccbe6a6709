/* Integer functions. */

/* The result for operands past 24 bits is the implementation's to choose, and libclc's masks only cost time.
 */
#define __WEFT_MUL24_LANES(n, type, code)                                                                    \
    __WEFT_LANES(_Z5mul24Dv##n##_##code##S_, type, n, (uint)x[i] * y[i], type##n x, type##n y)               \
    __WEFT_LANES(_Z5mad24Dv##n##_##code##S_S_, type, n, (uint)x[i] * y[i] + z[i], type##n x, type##n y,      \
                 type##n z)
#define __WEFT_MUL24(type, code)                                                                             \
    __WEFT type _Z5mul24##code##code(type x, type y) {                                                       \
        return (uint)x * y;                                                                                  \
    }                                                                                                        \
    __WEFT type _Z5mad24##code##code##code(type x, type y, type z) {                                         \
        return (uint)x * y + z;                                                                              \
    }                                                                                                        \
    __WEFT_WIDTHS(__WEFT_MUL24_LANES, type, code)
__WEFT_MUL24(int, i)
__WEFT_MUL24(uint, j)

/* libclc takes four multiplications. */
#define __WEFT_MUL_HI_LANES(n, type, code)                                                                   \
    __WEFT_LANES(_Z6mul_hiDv##n##_##code##S_, type, n, _Z6mul_hi##code##code(x[i], y[i]), type##n x,         \
                 type##n y)
#define __WEFT_MUL_HI(type, code, instruction)                                                               \
    __WEFT type _Z6mul_hi##code##code(type x, type y) {                                                      \
        type high;                                                                                           \
        __asm__(instruction " %0, %1, %2;" : "=l"(high) : "l"(x), "l"(y));                                   \
        return high;                                                                                         \
    }                                                                                                        \
    __WEFT_WIDTHS(__WEFT_MUL_HI_LANES, type, code)
__WEFT_MUL_HI(long, l, "mul.hi.s64")
__WEFT_MUL_HI(ulong, m, "mul.hi.u64")

/* libclc has this one only as a macro of its own header. */
#define __WEFT_MAD_HI_VECTOR(n, type, code)                                                                  \
    __WEFT type##n _Z6mad_hiDv##n##_##code##S_S_(type##n x, type##n y, type##n z) {                          \
        return mul_hi(x, y) + z;                                                                             \
    }
#define __WEFT_MAD_HI(type, code)                                                                            \
    __WEFT type _Z6mad_hi##code##code##code(type x, type y, type z) {                                        \
        return (ulong)mul_hi(x, y) + z;                                                                      \
    }                                                                                                        \
    __WEFT_WIDTHS(__WEFT_MAD_HI_VECTOR, type, code)
__WEFT_MAD_HI(char, c)
__WEFT_MAD_HI(uchar, h)
__WEFT_MAD_HI(short, s)
__WEFT_MAD_HI(ushort, t)
__WEFT_MAD_HI(int, i)
__WEFT_MAD_HI(uint, j)
__WEFT_MAD_HI(long, l)
__WEFT_MAD_HI(ulong, m)

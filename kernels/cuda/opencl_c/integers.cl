/* Integer functions. */

/* The result for operands past 24 bits is the implementation's to choose, and libclc's masks only cost time.
 */
__WEFT_FUNCTION2(_Z5mul24, int, i, (uint)x *y)
__WEFT_FUNCTION2(_Z5mul24, uint, j, x *y)
__WEFT_FUNCTION3(_Z5mad24, int, i, (uint)x *y + z)
__WEFT_FUNCTION3(_Z5mad24, uint, j, x *y + z)

/* libclc takes four multiplications. */
#define __WEFT_MUL_HI(type, instruction)                                                                     \
    __WEFT type __weft_mul_hi_##type(type x, type y) {                                                       \
        type high;                                                                                           \
        __asm__(instruction " %0, %1, %2;" : "=l"(high) : "l"(x), "l"(y));                                   \
        return high;                                                                                         \
    }
__WEFT_MUL_HI(long, "mul.hi.s64")
__WEFT_MUL_HI(ulong, "mul.hi.u64")
__WEFT_FUNCTION2(_Z6mul_hi, long, l, __weft_mul_hi_long(x, y))
__WEFT_FUNCTION2(_Z6mul_hi, ulong, m, __weft_mul_hi_ulong(x, y))

/* libclc has this one only as a macro of its own header. */
__WEFT_FUNCTION3(_Z6mad_hi, char, c, (ulong)mul_hi(x, y) + z)
__WEFT_FUNCTION3(_Z6mad_hi, uchar, h, (ulong)mul_hi(x, y) + z)
__WEFT_FUNCTION3(_Z6mad_hi, short, s, (ulong)mul_hi(x, y) + z)
__WEFT_FUNCTION3(_Z6mad_hi, ushort, t, (ulong)mul_hi(x, y) + z)
__WEFT_FUNCTION3(_Z6mad_hi, int, i, (ulong)mul_hi(x, y) + z)
__WEFT_FUNCTION3(_Z6mad_hi, uint, j, (ulong)mul_hi(x, y) + z)
__WEFT_FUNCTION3(_Z6mad_hi, long, l, (ulong)mul_hi(x, y) + z)
__WEFT_FUNCTION3(_Z6mad_hi, ulong, m, (ulong)mul_hi(x, y) + z)

/* libclc takes 0 minus the least integer to be negative. */
__WEFT_FUNCTION2(_Z7sub_sat, int, i,
                 y<0 && x> INT_MAX + y      ? INT_MAX
                 : y > 0 && x < INT_MIN + y ? INT_MIN
                                            : x - y)
__WEFT_FUNCTION2(_Z7sub_sat, long, l,
                 y<0 && x> LONG_MAX + y      ? LONG_MAX
                 : y > 0 && x < LONG_MIN + y ? LONG_MIN
                                             : x - y)

/* libclc saturates a negative number times 0. */
__WEFT long __weft_mad_sat(long x, long y, long z) {
    ulong low = (ulong)x * y + z;
    long high = __weft_mul_hi_long(x, y) + (z >> 63) + (low < (ulong)z);
    return high == (long)low >> 63 ? low : high < 0 ? LONG_MIN : LONG_MAX;
}
__WEFT_FUNCTION3(_Z7mad_sat, long, l, __weft_mad_sat(x, y, z))

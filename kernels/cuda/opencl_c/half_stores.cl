/* vstore_half with a rounding mode, by the instruction. libclc's take dozens, and round tiny numbers to 0 in
 * every mode. */

typedef ushort __attribute__((may_alias)) __weft_half_bits;

#define __WEFT_TO_HALF(mode, instruction, type, in)                                                          \
    __WEFT ushort __weft_half##mode##type(type x) {                                                          \
        ushort bits;                                                                                         \
        __asm__(instruction " %0, %1;" : "=h"(bits) : in(x));                                                \
        return bits;                                                                                         \
    }

#define __WEFT_STORE(name, n, stride, mode, type, code, space, pointer)                                      \
    __WEFT void name##n##mode##Dv##n##_##code##m##pointer##Dh(type##n x, size_t offset, space half *p) {     \
        _Pragma("unroll") for (int i = 0; i < n; i++)((space __weft_half_bits *)p)[offset * stride + i] =    \
            __weft_half##mode##type(x[i]);                                                                   \
    }

#define __WEFT_STORES_TO(mode, type, code, space, pointer)                                                   \
    __WEFT void _Z15vstore_half##mode##code##m##pointer##Dh(type x, size_t offset, space half *p) {          \
        ((space __weft_half_bits *)p)[offset] = __weft_half##mode##type(x);                                  \
    }                                                                                                        \
    __WEFT_STORE(_Z16vstore_half, 2, 2, mode, type, code, space, pointer)                                    \
    __WEFT_STORE(_Z16vstore_half, 3, 3, mode, type, code, space, pointer)                                    \
    __WEFT_STORE(_Z16vstore_half, 4, 4, mode, type, code, space, pointer)                                    \
    __WEFT_STORE(_Z16vstore_half, 8, 8, mode, type, code, space, pointer)                                    \
    __WEFT_STORE(_Z17vstore_half, 16, 16, mode, type, code, space, pointer)                                  \
    __WEFT_STORE(_Z17vstorea_half, 2, 2, mode, type, code, space, pointer)                                   \
    __WEFT_STORE(_Z17vstorea_half, 3, 4, mode, type, code, space, pointer)                                   \
    __WEFT_STORE(_Z17vstorea_half, 4, 4, mode, type, code, space, pointer)                                   \
    __WEFT_STORE(_Z17vstorea_half, 8, 8, mode, type, code, space, pointer)                                   \
    __WEFT_STORE(_Z18vstorea_half, 16, 16, mode, type, code, space, pointer)

#define __WEFT_STORES(mode, instruction, type, code, in)                                                     \
    __WEFT_TO_HALF(mode, instruction, type, in)                                                              \
    __WEFT_STORES_TO(mode, type, code, __private, P)                                                         \
    __WEFT_STORES_TO(mode, type, code, __global, PU3AS1)                                                     \
    __WEFT_STORES_TO(mode, type, code, __local, PU3AS3)
__WEFT_STORES(_rte, "cvt.rn.f16.f32", float, f, "f")
__WEFT_STORES(_rtz, "cvt.rz.f16.f32", float, f, "f")
__WEFT_STORES(_rtp, "cvt.rp.f16.f32", float, f, "f")
__WEFT_STORES(_rtn, "cvt.rm.f16.f32", float, f, "f")
__WEFT_STORES(_rte, "cvt.rn.f16.f64", double, d, "d")
__WEFT_STORES(_rtz, "cvt.rz.f16.f64", double, d, "d")
__WEFT_STORES(_rtp, "cvt.rp.f16.f64", double, d, "d")
__WEFT_STORES(_rtn, "cvt.rm.f16.f64", double, d, "d")

/* The files of this folder go ahead of the user's OpenCL C, as opencl_c_prelude.c chooses them. They supply
 * the built-ins that libclc lacks on NVPTX, or has wrong, or computes slowly where the GPU has an
 * instruction.
 *
 * Each is defined under the mangled name that clang calls it by: _Z4sqrtf is sqrt(float). That takes the
 * place of libclc's at link time, yet declares no name that a user might, and hides none of clang's
 * overloads. In such a name Dv4_f is float4, S_ repeats the first vector type, and PU3AS1Vl is a volatile
 * __global long *. */

/* The quicker declarations that are built into this version hide vload_half and vstore_half. */
#if __clang_major__ == 14
#include <opencl-c.h>
#endif

/* OpenCL C 1.1 has these two only on request. */
#pragma OPENCL EXTENSION cl_clang_storage_class_specifiers : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#ifndef __OPENCL_VERSION__
#define __OPENCL_VERSION__ 120
#endif

#define __WEFT static inline __attribute__((always_inline))

/* Defines `name` for one width, lane by lane. */
#define __WEFT_LANES(name, type, width, lane, ...)                                                           \
    __WEFT type##width name(__VA_ARGS__) {                                                                   \
        type##width result;                                                                                  \
        _Pragma("unroll") for (int i = 0; i < width; i++) result[i] = lane;                                  \
        return result;                                                                                       \
    }

#define __WEFT_WIDTHS(define, ...)                                                                           \
    define(2, __VA_ARGS__) define(3, __VA_ARGS__) define(4, __VA_ARGS__) define(8, __VA_ARGS__)              \
        define(16, __VA_ARGS__)

#define __WEFT_LANES1(n, name, type, code)                                                                   \
    __WEFT_LANES(name##Dv##n##_##code, type, n, name##code(x[i]), type##n x)
#define __WEFT_LANES2(n, name, type, code)                                                                   \
    __WEFT_LANES(name##Dv##n##_##code##S_, type, n, name##code##code(x[i], y[i]), type##n x, type##n y)
#define __WEFT_LANES3(n, name, type, code)                                                                   \
    __WEFT_LANES(name##Dv##n##_##code##S_S_, type, n, name##code##code##code(x[i], y[i], z[i]), type##n x,   \
                 type##n y, type##n z)

/* A function of x, of x and y, or of x, y and z, for a scalar type and its vectors. */
#define __WEFT_FUNCTION1(name, type, code, value)                                                            \
    __WEFT type name##code(type x) {                                                                         \
        return value;                                                                                        \
    }                                                                                                        \
    __WEFT_WIDTHS(__WEFT_LANES1, name, type, code)
#define __WEFT_FUNCTION2(name, type, code, value)                                                            \
    __WEFT type name##code##code(type x, type y) {                                                           \
        return value;                                                                                        \
    }                                                                                                        \
    __WEFT_WIDTHS(__WEFT_LANES2, name, type, code)
#define __WEFT_FUNCTION3(name, type, code, value)                                                            \
    __WEFT type name##code##code##code(type x, type y, type z) {                                             \
        return value;                                                                                        \
    }                                                                                                        \
    __WEFT_WIDTHS(__WEFT_LANES3, name, type, code)

#define __WEFT_UNARY(name, value) __WEFT_FUNCTION1(name, float, f, value)
#define __WEFT_BINARY(name, value) __WEFT_FUNCTION2(name, float, f, value)

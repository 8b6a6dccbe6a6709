/* The files of this folder go ahead of the user's OpenCL C, this one first. They supply the built-ins that
 * libclc lacks on NVPTX, or has wrong, or computes slowly where the GPU has an instruction.
 *
 * Each is defined under the mangled name that clang calls it by: _Z4sqrtf is sqrt(float). That takes the
 * place of libclc's at link time, yet declares no name that a user might, and hides none of clang's
 * overloads. In such a name Dv4_f is float4, S_ repeats the first vector type, and PU3AS1Vl is a volatile
 * __global long *. */

/* OpenCL C 1.1 has these two only on request. */
#pragma OPENCL EXTENSION cl_clang_storage_class_specifiers : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#ifndef __OPENCL_VERSION__
#define __OPENCL_VERSION__ 120
#endif

#define __WEFT static inline __attribute__((always_inline))

/* Defines `name` for one width, lane by lane. __WEFT_UNARY and its kin do every width. */
#define __WEFT_LANES(name, type, width, lane, ...)                                                           \
    __WEFT type##width name(__VA_ARGS__) {                                                                   \
        type##width result;                                                                                  \
        _Pragma("unroll") for (int i = 0; i < width; i++) result[i] = lane;                                  \
        return result;                                                                                       \
    }

#define __WEFT_WIDTHS(define, ...)                                                                           \
    define(2, __VA_ARGS__) define(3, __VA_ARGS__) define(4, __VA_ARGS__) define(8, __VA_ARGS__)              \
        define(16, __VA_ARGS__)

#define __WEFT_UNARY_LANES(n, name) __WEFT_LANES(name##Dv##n##_f, float, n, name##f(x[i]), float##n x)
#define __WEFT_UNARY(name, value)                                                                            \
    __WEFT float name##f(float x) {                                                                          \
        return value;                                                                                        \
    }                                                                                                        \
    __WEFT_WIDTHS(__WEFT_UNARY_LANES, name)

#define __WEFT_BINARY_LANES(n, name)                                                                         \
    __WEFT_LANES(name##Dv##n##_fS_, float, n, name##ff(x[i], y[i]), float##n x, float##n y)
#define __WEFT_BINARY(name, value)                                                                           \
    __WEFT float name##ff(float x, float y) {                                                                \
        return value;                                                                                        \
    }                                                                                                        \
    __WEFT_WIDTHS(__WEFT_BINARY_LANES, name)

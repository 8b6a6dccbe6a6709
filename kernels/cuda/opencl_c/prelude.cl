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

/* Evaluates every line of functions.inc, for each set of operands. */
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define DOUBLE(call, reference, ulps) *out++ = as_ulong(call);
#else
#define DOUBLE(call, reference, ulps) out++;
#endif
#define WHOLE(call, reference) *out++ = (ulong)(call);
#define FLOAT(call, reference, ulps) *out++ = as_uint(call);
#define ROUGH(call, reference) *out++ = as_uint(call);

__kernel void evaluate(__global const long *whole, __global const float *real, __global ulong *results,
                       uint lines) {
    size_t i = get_global_id(0);
    long l = whole[3 * i], m = whole[3 * i + 1], n = whole[3 * i + 2];
    int a = (int)l, b = (int)m, c = (int)n, exponent;
    uint u = a, v = b;
    float x = real[4 * i], y = real[4 * i + 1], z = real[4 * i + 2], s = real[4 * i + 3], part;
    __global ulong *out = results + lines * i;
#include "functions.inc"
}

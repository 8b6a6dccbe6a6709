/* A call to every built-in of OpenCL C 1.2 but those for images, to see that each is defined. It is never
 * run. */

#define ARGUMENT(type, index) (((volatile __global type *)p)[index])
#define KEEP(call) ARGUMENT(__typeof__(call), 9) = call;
#define ONE(type, name) KEEP(name(ARGUMENT(type, 0)))
#define TWO(type, name) KEEP(name(ARGUMENT(type, 0), ARGUMENT(type, 1)))
#define THREE(type, name) KEEP(name(ARGUMENT(type, 0), ARGUMENT(type, 1), ARGUMENT(type, 2)))
#define WITH(type, other, name) KEEP(name(ARGUMENT(type, 0), ARGUMENT(other, 1)))
#define INTO(type, other, name) KEEP(name(ARGUMENT(type, 0), (__global other *)p))

// clang-format off
#define MATH(T, I, U) \
    ONE(T, acos) ONE(T, acosh) ONE(T, acospi) ONE(T, asin) ONE(T, asinh) ONE(T, asinpi) ONE(T, atan) \
    ONE(T, atanh) ONE(T, atanpi) ONE(T, cbrt) ONE(T, ceil) ONE(T, cos) ONE(T, cosh) ONE(T, cospi) \
    ONE(T, erf) ONE(T, erfc) ONE(T, exp) ONE(T, exp2) ONE(T, exp10) ONE(T, expm1) ONE(T, fabs) \
    ONE(T, floor) ONE(T, ilogb) ONE(T, lgamma) ONE(T, log) ONE(T, log2) ONE(T, log10) ONE(T, log1p) \
    ONE(T, logb) ONE(U, nan) ONE(T, rint) ONE(T, round) ONE(T, rsqrt) ONE(T, sin) ONE(T, sinh) \
    ONE(T, sinpi) ONE(T, sqrt) ONE(T, tan) ONE(T, tanh) ONE(T, tanpi) ONE(T, tgamma) ONE(T, trunc) \
    TWO(T, atan2) TWO(T, atan2pi) TWO(T, fmod) TWO(T, hypot) TWO(T, pow) TWO(T, powr) TWO(T, remainder) \
    WITH(T, I, pown) WITH(T, I, rootn) INTO(T, I, lgamma_r) INTO(T, T, sincos) \
    KEEP(remquo(ARGUMENT(T, 0), ARGUMENT(T, 1), (__global I *)p))

#define COMMON(T, S, I) \
    TWO(T, copysign) TWO(T, fdim) TWO(T, fmax) TWO(T, fmin) TWO(T, maxmag) TWO(T, minmag) TWO(T, nextafter) \
    THREE(T, fma) THREE(T, mad) WITH(T, I, ldexp) WITH(T, int, ldexp) WITH(T, S, fmax) WITH(T, S, fmin) \
    INTO(T, T, fract) INTO(T, T, modf) INTO(T, I, frexp) ONE(T, degrees) ONE(T, radians) ONE(T, sign) \
    TWO(T, max) TWO(T, min) TWO(T, step) WITH(S, T, step) THREE(T, clamp) THREE(T, mix) THREE(T, smoothstep) \
    KEEP(smoothstep(ARGUMENT(S, 0), ARGUMENT(S, 1), ARGUMENT(T, 2))) THREE(T, bitselect) \
    TWO(T, dot) TWO(T, distance) ONE(T, length) ONE(T, normalize) \
    TWO(T, isequal) TWO(T, isnotequal) TWO(T, isgreater) TWO(T, isgreaterequal) TWO(T, isless) \
    TWO(T, islessequal) TWO(T, islessgreater) TWO(T, isordered) TWO(T, isunordered) ONE(T, isfinite) \
    ONE(T, isinf) ONE(T, isnan) ONE(T, isnormal) ONE(T, signbit)

#define ROUGH(T, kind) \
    ONE(T, kind##_cos) ONE(T, kind##_exp) ONE(T, kind##_exp2) ONE(T, kind##_exp10) ONE(T, kind##_log) \
    ONE(T, kind##_log2) ONE(T, kind##_log10) ONE(T, kind##_recip) ONE(T, kind##_rsqrt) ONE(T, kind##_sin) \
    ONE(T, kind##_sqrt) ONE(T, kind##_tan) TWO(T, kind##_divide) TWO(T, kind##_powr)

#define INTEGER(T) \
    ONE(T, abs) ONE(T, clz) ONE(T, popcount) TWO(T, abs_diff) TWO(T, add_sat) TWO(T, sub_sat) TWO(T, hadd) \
    TWO(T, rhadd) TWO(T, max) TWO(T, min) TWO(T, mul_hi) TWO(T, rotate) THREE(T, clamp) THREE(T, mad_hi) \
    THREE(T, mad_sat) THREE(T, bitselect) THREE(T, select)
#define INTEGERS(T) \
    INTEGER(T) INTEGER(u##T) INTEGER(T##2) ONE(T##4, any) ONE(T##4, all) WITH(T##4, u##T##4, shuffle) \
    KEEP(shuffle2(ARGUMENT(T##2, 0), ARGUMENT(T##2, 1), ARGUMENT(u##T##4, 2)))

#define ROUNDINGS(T, name) \
    ONE(T, name) ONE(T, name##_rte) ONE(T, name##_rtz) ONE(T, name##_rtp) ONE(T, name##_rtn)
#define CONVERSIONS(T) \
    ROUNDINGS(float, convert_##T) ROUNDINGS(double, convert_##T##_sat) ROUNDINGS(float3, convert_##T##3_sat) \
    ONE(long2, convert_##T##2_sat) ROUNDINGS(T, convert_float) ROUNDINGS(T##2, convert_double2) \
    KEEP(vload3(1, (__constant T *)q)) vstore3(ARGUMENT(T##3, 0), 1, (__local T *)r); \
    event = async_work_group_copy((__local T##3 *)r, (__global T##3 *)p, 5, event); \
    event = async_work_group_strided_copy((__global T *)p, (__local T *)r, 5, 2, event); \
    prefetch((__global T##3 *)p, 5);

#define HALF_STORES(T, name, to) \
    name(ARGUMENT(T, 0), 1, to); name##_rte(ARGUMENT(T, 0), 2, to); name##_rtz(ARGUMENT(T, 0), 3, to); \
    name##_rtp(ARGUMENT(T, 0), 4, to); name##_rtn(ARGUMENT(T, 0), 5, to);

#define ATOMICS(kind, at) \
    KEEP(kind##_add(at, 2)) KEEP(kind##_sub(at, 2)) KEEP(kind##_xchg(at, 2)) KEEP(kind##_min(at, 2)) \
    KEEP(kind##_max(at, 2)) KEEP(kind##_and(at, 2)) KEEP(kind##_or(at, 2)) KEEP(kind##_xor(at, 2)) \
    KEEP(kind##_inc(at)) KEEP(kind##_dec(at)) KEEP(kind##_cmpxchg(at, 2, 3))
#define SPACES(kind, T) ATOMICS(kind, (__global T *)p) ATOMICS(kind, (__local T *)r)

__kernel void math_float(__global char *p) { MATH(float, int, uint) }
__kernel void math_double(__global char *p) { MATH(double, int, ulong) }

__kernel void common(__global char *p) {
    COMMON(float, float, int) COMMON(float3, float, int3) COMMON(double, double, int)
    COMMON(double2, double, int2) TWO(float3, cross) TWO(double4, cross)
    ONE(float4, exp) ONE(float2, log) ONE(double2, sinh) ONE(float16, rsqrt)
    ROUGH(float, native) ROUGH(float4, native) ROUGH(float, half) ROUGH(float2, half)
    ONE(float, fast_length) ONE(float3, fast_length) ONE(float4, fast_normalize) TWO(float2, fast_distance)
}

__kernel void integers(__global char *p) {
    INTEGERS(char) INTEGERS(short) INTEGERS(int) INTEGERS(long)
    TWO(int, mul24) TWO(uint3, mul24) THREE(int8, mad24) THREE(uint, mad24)
    WITH(char, uchar, upsample) WITH(short2, ushort2, upsample) WITH(uint, uint, upsample)
}

__kernel void conversions(__global char *p, __constant char *q, __local char *r) {
    event_t event = 0;
    CONVERSIONS(char) CONVERSIONS(uchar) CONVERSIONS(short) CONVERSIONS(ushort) CONVERSIONS(int)
    CONVERSIONS(uint) CONVERSIONS(long) CONVERSIONS(ulong) ROUNDINGS(double4, convert_float4)
    wait_group_events(1, &event);
    KEEP(vload_half(1, (__global half *)p)) KEEP(vload_half8(1, (__constant half *)q))
    KEEP(vloada_half3(1, (__local half *)r))
    HALF_STORES(float, vstore_half, (__global half *)p) HALF_STORES(double2, vstore_half2, (__local half *)r)
    HALF_STORES(float3, vstorea_half3, (__global half *)p)
}

__kernel void groups(__global char *p, __local char *r) {
    SPACES(atomic, int) SPACES(atomic, uint) SPACES(atom, int) SPACES(atom, uint) SPACES(atom, long)
    SPACES(atom, ulong) KEEP(atomic_xchg((__global float *)p, 1.0f))
    KEEP(get_work_dim()) ONE(uint, get_global_id) ONE(uint, get_global_size) ONE(uint, get_global_offset)
    ONE(uint, get_local_id) ONE(uint, get_local_size) ONE(uint, get_group_id) ONE(uint, get_num_groups)
    barrier(CLK_LOCAL_MEM_FENCE); mem_fence(CLK_GLOBAL_MEM_FENCE); read_mem_fence(CLK_LOCAL_MEM_FENCE);
    write_mem_fence(CLK_GLOBAL_MEM_FENCE);
}
// clang-format on

/* Functions of every linkage, vector operations, and halves in memory. */

inline uint rotated(uint x) {
    return rotate(x, 5u);
}

static inline uint scrambled(uint x) {
    return rotated(x) * 2654435761u;
}

__attribute__((noinline)) inline void swap(uint *x, uint *y) {
    uint kept = *x;
    *x = *y;
    *y = kept;
}

__kernel void scramble(__global uint *words, uint salt) {
    words[get_global_id(0)] = scrambled(words[get_global_id(0)] ^ salt);
}

__kernel void scramble_twice(__global uint *words, uint first, uint second) {
    swap(&first, &second);
    scramble(words, second);
    scramble(words, first);
}

/* Eight int4 of results for each int4 and float4 of input. */
__kernel void vectors(__global const int *whole, __global const float *real, __global int4 *results) {
    size_t i = get_global_id(0);
    int4 n = vload4(i, whole);
    float4 x = vload4(i, real);
    __global int4 *out = results + 8 * i;
    out[0] = (int4)(n.odd, n.lo.yx);
    out[1] = x > x.yzwx;
    out[2] = select(n, ~n, isless(x, (float4)(0.0f)));
    out[3] = convert_int4(convert_uchar4_sat_rte(x));
    out[4] = shuffle(n, as_uint4(n));
    int16 wide = (int16)(n, n.wzyx, n >> 1, n & 0xFF);
    out[5] = wide.sF94a ^ wide.hi.even;
    out[6] = (int4)(any(n < 0), all(n < 0), as_short8(n).s3, vec_step(float3));
    float4 rounded = floor(x);
    out[7] = convert_int4(cross(rounded, rounded.wxyz));
}

/* Pairs of floats go to halves in each rounding mode, and pairs of halves to floats. */
__kernel void halves(__global const float *real, __global half *narrowed, __global const half *stored,
                     __global float *widened) {
    size_t i = get_global_id(0), count = get_global_size(0);
    float2 x = vload2(i, real);
    vstore_half(x.x, 2 * i, narrowed);
    vstore_half_rte(x.y, 2 * i + 1, narrowed);
    vstore_half2_rtz(x, count + i, narrowed);
    vstore_half2_rtp(x, 2 * count + i, narrowed);
    vstorea_half2_rtn(x, 3 * count + i, narrowed);
    vstore2((float2)(vload_half(2 * i, stored), vload_half2(i, stored).y), i, widened);
}

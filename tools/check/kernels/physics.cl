/* Vector types and swizzles, __constant memory, and structs by value. */

inline float3 pull(float4 on, float4 by, float softening) {
    float3 apart = by.xyz - on.xyz;
    float inverse = rsqrt(dot(apart, apart) + softening);
    return by.w * inverse * inverse * inverse * apart;
}

/* A body is its position and, in w, its mass. Each group walks over all of them a tile at a time. */
__kernel void nbody(__global const float4 *restrict bodies, __global float4 *restrict velocities, float step,
                    float softening, __local float4 *tile) {
    size_t lane = get_local_id(0), width = get_local_size(0);
    float4 self = bodies[get_global_id(0)];
    float3 force = (float3)(0.0f);
    for (size_t start = 0; start < get_global_size(0); start += width) {
        tile[lane] = bodies[start + lane];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (size_t j = 0; j < width; j++)
            force += pull(self, tile[j], softening);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    float4 velocity = velocities[get_global_id(0)];
    velocity.zyx += step * force.s210;
    velocity.w = length(velocity.xyz);
    velocities[get_global_id(0)] = velocity;
}

__constant int binomial[5] = {1, 4, 6, 4, 1};
__constant int slope[3] = {-1, 0, 1};

__attribute__((noinline)) int filter(__global const int *signal, int count, int at, __constant int *taps,
                                     int width) {
    int sum = 0;
    for (int k = 0; k < width; k++)
        sum += taps[k] * signal[clamp(at + k - width / 2, 0, count - 1)];
    return sum;
}

/* One helper reads a parameter, a table, and whichever of the two is chosen at run time. */
__kernel void convolve(__global const int *signal, __constant int *taps, int width, __global int *out) {
    int at = get_global_id(0), count = get_global_size(0);
    out[3 * at] = filter(signal, count, at, taps, width);
    out[3 * at + 1] = filter(signal, count, at, binomial, 5);
    out[3 * at + 2] = filter(signal, count, at, signal[at] & 1 ? taps : slope, 3);
}

typedef struct {
    char tag;
    float4 colour;
    short counts[3];
    long total;
} material;

struct interval {
    int low, high, step;
};

__kernel void by_value(char tiny, material surface, short small, float3 direction, uchar4 pixel,
                       struct interval span, ulong big, int8 lanes, __global long *whole,
                       __global float *real) {
    whole[0] = tiny;
    whole[1] = surface.tag;
#pragma unroll
    for (int k = 0; k < 3; k++)
        whole[2 + k] = surface.counts[(k + get_global_id(0)) % 3];
    whole[5] = surface.total;
    whole[6] = small;
    whole[7] = as_uint(pixel.wzyx);
    span.low += span.step;
    whole[8] = span.low;
    whole[9] = span.high;
    whole[10] = big;
    vstore8(convert_long8(lanes), 0, whole + 11);
    vstore4(surface.colour, 0, real);
    vstore3(direction, 0, real + 4);
}

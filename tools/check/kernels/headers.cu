/* The headers that CUDA programs take for granted. */
#include <cstdint>
#include <cuda_fp16.h>
#include <cuda_runtime.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>

extern "C" __global__ void halve(const __half *in, __half *out, std::int64_t *limits) {
    uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = __float2half(fabsf(__half2float(in[i])) * 0.5f);
    if (i == 0) {
        limits[0] = INT_MAX;
        limits[1] = INT64_MIN;
        limits[2] = __float_as_int(FLT_MAX);
        limits[3] = __float_as_int(INFINITY);
    }
}

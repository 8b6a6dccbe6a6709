#include "widen.h"

constexpr unsigned BLOCK = 256;

static __global__ void widen(const float *from, double *to, size_t count) {
    size_t i = size_t{blockIdx.x} * BLOCK + threadIdx.x;
    if (i < count)
        to[i] = from[i];
}

cudaError_t cuda_widen(const float *from, double *to, size_t count, cudaStream_t stream) {
    void *arguments[] = {&from, &to, &count};
    return cudaLaunchKernel(widen, static_cast<unsigned>((count + BLOCK - 1) / BLOCK), BLOCK, arguments, 0,
                            stream);
}

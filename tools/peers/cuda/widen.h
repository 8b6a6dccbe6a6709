/* Converts f32 to f64 on the device, which cuBLAS cannot. */
#ifndef PEERS_CUDA_WIDEN_H
#define PEERS_CUDA_WIDEN_H

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

cudaError_t cuda_widen(const float *from, double *to, size_t count, cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif

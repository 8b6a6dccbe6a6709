/* CUB's templates, instantiated for C. They are apart from the rest because nvcc is slow to build them. */
#ifndef PEERS_CUDA_CUB_CALLS_H
#define PEERS_CUDA_CUB_CALLS_H

#include <cuda_runtime_api.h>

#ifdef __cplusplus
extern "C" {
#endif

int cub_version(void);

cudaError_t cub_add(const float *a, const float *b, float *out, int count, cudaStream_t stream);

/* With a NULL workspace, these only set *bytes to the size that it must have. */
cudaError_t cub_sum(void *workspace, size_t *bytes, const float *in, float *out, int count,
                    cudaStream_t stream);
cudaError_t cub_scan(void *workspace, size_t *bytes, const float *in, float *out, int count,
                     cudaStream_t stream);

#ifdef __cplusplus
}
#endif

#endif

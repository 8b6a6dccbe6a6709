#include "cub_calls.h"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_transform.cuh>
#include <cub/version.cuh>

int cub_version(void) {
    return CUB_VERSION;
}

cudaError_t cub_add(const float *a, const float *b, float *out, int count, cudaStream_t stream) {
    return cub::DeviceTransform::Transform(cuda::std::make_tuple(a, b), out, count, cuda::std::plus<float>{},
                                           stream);
}

cudaError_t cub_sum(void *workspace, size_t *bytes, const float *in, float *out, int count,
                    cudaStream_t stream) {
    return cub::DeviceReduce::Sum(workspace, *bytes, in, out, count, stream);
}

cudaError_t cub_scan(void *workspace, size_t *bytes, const float *in, float *out, int count,
                     cudaStream_t stream) {
    return cub::DeviceScan::InclusiveSum(workspace, *bytes, in, out, count, stream);
}

#include "cub_calls.h"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_transform.cuh>
#include <cub/version.cuh>

namespace {

template <typename T>
cudaError_t add(const cub_call &call) {
    auto inputs = cuda::std::make_tuple(static_cast<const T *>(call.a), static_cast<const T *>(call.b));
    return cub::DeviceTransform::Transform(inputs, static_cast<T *>(call.out), call.count,
                                           cuda::std::plus<T>{}, call.stream);
}

template <typename T>
cudaError_t reduce(cub_call &call) {
    using cub::DeviceReduce;
    auto *in = static_cast<const T *>(call.a);
    auto *out = static_cast<T *>(call.out);
    switch (call.op) {
    case WEFT_MIN: return DeviceReduce::Min(call.workspace, call.bytes, in, out, call.count, call.stream);
    case WEFT_MAX: return DeviceReduce::Max(call.workspace, call.bytes, in, out, call.count, call.stream);
    default: return DeviceReduce::Sum(call.workspace, call.bytes, in, out, call.count, call.stream);
    }
}

template <typename T>
cudaError_t scan(cub_call &call) {
    auto *in = static_cast<const T *>(call.a);
    auto *out = static_cast<T *>(call.out);
    auto with = [&](auto op) {
        return cub::DeviceScan::InclusiveScan(call.workspace, call.bytes, in, out, op, call.count,
                                              call.stream);
    };
    switch (call.op) {
    case WEFT_MIN: return with(cuda::minimum<>{});
    case WEFT_MAX: return with(cuda::maximum<>{});
    default:
        return cub::DeviceScan::InclusiveSum(call.workspace, call.bytes, in, out, call.count, call.stream);
    }
}

template <typename T>
cudaError_t run(cub_call &call) {
    switch (call.kind) {
    case BENCH_ADD: return add<T>(call);
    case BENCH_REDUCE: return reduce<T>(call);
    case BENCH_SCAN: return scan<T>(call);
    default: return cudaErrorNotSupported;
    }
}

} // namespace

int cub_version(void) {
    return CUB_VERSION;
}

cudaError_t cub_run(cub_call *call) {
    switch (call->dtype) {
    case WEFT_F32: return run<float>(*call);
    case WEFT_F64: return run<double>(*call);
    case WEFT_I32: return run<int32_t>(*call);
    case WEFT_I64: return run<int64_t>(*call);
    default: return cudaErrorNotSupported;
    }
}

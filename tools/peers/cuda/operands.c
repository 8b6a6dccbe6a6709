#include "tools/peers/cuda/operands.h"

cuda_state cuda;

bench_status cuda_check(cudaError_t error, const char *call) {
    if (error == cudaSuccess)
        return BENCH_OK;
    return bench_fail(BENCH_ERROR, "%s: %s (%s)", call, cudaGetErrorString(error), cudaGetErrorName(error));
}

static bench_status select_device(const weft_device_info *device) {
    int count = 0;
    bench_status status = CUDA_CALL(cudaGetDeviceCount, &count);
    for (int ordinal = 0; ordinal < count && status == BENCH_OK; ordinal++) {
        struct cudaDeviceProp properties;
        status = CUDA_CALL(cudaGetDeviceProperties, &properties, ordinal);
        if (status == BENCH_OK &&
            peer_same_device(device, (const uint8_t *)properties.uuid.bytes, properties.name))
            return CUDA_CALL(cudaSetDevice, ordinal);
    }
    return status != BENCH_OK ? status : bench_fail(BENCH_UNSUPPORTED, "%s is no CUDA device", device->name);
}

bench_status cuda_open(const weft_device_info *device) {
    bench_status status = select_device(device);
    if (status != BENCH_OK)
        return status;
    return CUDA_CALL(cudaStreamCreateWithFlags, &cuda.stream, cudaStreamNonBlocking);
}

void cuda_close(void) {
    if (cuda.stream)
        cudaStreamDestroy(cuda.stream);
    cuda.stream = NULL;
}

bench_status cuda_load(const bench_work *work, const bench_data *data) {
    bench_status status = BENCH_OK;
    for (bench_operand operand = BENCH_A; operand <= BENCH_OUT && status == BENCH_OK; operand++) {
        size_t span = bench_work_span_bytes(work, operand);
        if (span == 0)
            continue;
        status = CUDA_CALL(cudaMalloc, &cuda.allocations[operand], span);
        if (status == BENCH_OK)
            cuda.operands[operand] =
                (char *)cuda.allocations[operand] + span - bench_work_bytes(work, operand);
    }
    if (status == BENCH_OK)
        status = cuda_upload(work, data);
    return status != BENCH_OK ? status : cuda_finish(work);
}

bench_status cuda_upload(const bench_work *work, const bench_data *data) {
    bench_status status = BENCH_OK;
    for (bench_operand input = BENCH_A; input <= BENCH_B && status == BENCH_OK; input++)
        if (cuda.operands[input])
            status = CUDA_CALL(cudaMemcpyAsync, cuda.operands[input], data->arrays[input],
                               bench_work_bytes(work, input), cudaMemcpyHostToDevice, cuda.stream);
    return status;
}

bench_status cuda_finish(const bench_work *work) {
    (void)work;
    return CUDA_CALL(cudaStreamSynchronize, cuda.stream);
}

bench_status cuda_poison(const bench_work *work) {
    /* With every bit set, an element of any type is a NaN. */
    return CUDA_CALL(cudaMemsetAsync, cuda.operands[BENCH_OUT], 0xff, bench_work_bytes(work, BENCH_OUT),
                     cuda.stream);
}

bench_status cuda_download(const bench_work *work, void *out) {
    bench_status status = CUDA_CALL(cudaMemcpyAsync, out, cuda.operands[BENCH_OUT],
                                    bench_work_bytes(work, BENCH_OUT), cudaMemcpyDeviceToHost, cuda.stream);
    return status != BENCH_OK ? status : cuda_finish(work);
}

void cuda_unload(void) {
    for (size_t i = 0; i < BENCH_OPERANDS; i++) {
        cudaFree(cuda.allocations[i]);
        cuda.allocations[i] = cuda.operands[i] = NULL;
    }
}

/* cuBLAS's SGEMM in its default math mode, which uses no TF32. */
#include "tools/peers/cuda/operands.h"

#include <cublas_v2.h>
#include <stdio.h>

static cublasHandle_t handle;

static bench_status check(cublasStatus_t status, const char *call) {
    if (status == CUBLAS_STATUS_SUCCESS)
        return BENCH_OK;
    return bench_fail(BENCH_ERROR, "%s: %s", call, cublasGetStatusString(status));
}
#define CUBLAS_CALL(function, ...) check(function(__VA_ARGS__), #function)

static bench_status open_peer(const weft_device_info *device, char version[PEER_VERSION_BYTES]) {
    int number = 0;
    bench_status status = cuda_open(device);
    if (status == BENCH_OK)
        status = CUBLAS_CALL(cublasCreate, &handle);
    if (status == BENCH_OK)
        status = CUBLAS_CALL(cublasSetStream, handle, cuda.stream);
    if (status == BENCH_OK)
        status = CUBLAS_CALL(cublasSetMathMode, handle, CUBLAS_DEFAULT_MATH);
    if (status == BENCH_OK)
        status = CUBLAS_CALL(cublasGetVersion, handle, &number);
    snprintf(version, PEER_VERSION_BYTES, "cuBLAS %d.%d.%d, SGEMM", number / 10000, number / 100 % 100,
             number % 100);
    return status;
}

static void close_peer(void) {
    if (handle)
        cublasDestroy(handle);
    cuda_close();
}

/* cuBLAS is column-major, where the row-major a b is b a. */
static bench_status start(const bench_work *work) {
    const float one = 1, zero = 0;
    int m = (int)work->m, n = (int)work->n, k = (int)work->k;
    return CUBLAS_CALL(cublasSgemm, handle, CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, cuda.operands[BENCH_B],
                       n, cuda.operands[BENCH_A], k, &zero, cuda.operands[BENCH_OUT], n);
}

const peer_table peer_module = {
    .open = open_peer,
    .close = close_peer,
    .runner = {cuda_load, start, cuda_finish, cuda_poison, cuda_download, cuda_unload},
};

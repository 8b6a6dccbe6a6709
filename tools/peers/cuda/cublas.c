/* cuBLAS with its default heuristics and ample workspace. f32 is plain SGEMM, which uses no TF32; the
 * 16-bit types are summed in f32. */
#include "tools/peers/cuda/operands.h"
#include "tools/peers/cuda/widen.h"

#include <cublas_v2.h>
#include <stdio.h>

/* Eight times what NVIDIA recommends for Hopper, so that no algorithm is ruled out. */
enum { WORKSPACE_BYTES = 256 << 20 };

static const struct {
    cudaDataType data;
    cublasComputeType_t compute;
} TYPES[BENCH_FLOAT_TYPES] = {
    [BENCH_F32] = {CUDA_R_32F, CUBLAS_COMPUTE_32F},
    [BENCH_IEEE] = {CUDA_R_32F, CUBLAS_COMPUTE_32F},
    [BENCH_TF32] = {CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32},
    [BENCH_BF16] = {CUDA_R_16BF, CUBLAS_COMPUTE_32F},
    [BENCH_F16] = {CUDA_R_16F, CUBLAS_COMPUTE_32F},
    [BENCH_F64] = {CUDA_R_64F, CUBLAS_COMPUTE_64F},
};

static cublasHandle_t handle;
static void *workspace;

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
        status = CUDA_CALL(cudaMalloc, &workspace, WORKSPACE_BYTES);
    if (status == BENCH_OK) /* after the stream, since setting that resets it */
        status = CUBLAS_CALL(cublasSetWorkspace, handle, workspace, WORKSPACE_BYTES);
    if (status == BENCH_OK)
        status = CUBLAS_CALL(cublasSetMathMode, handle, CUBLAS_DEFAULT_MATH);
    if (status == BENCH_OK)
        status = CUBLAS_CALL(cublasGetVersion, handle, &number);
    snprintf(version, PEER_VERSION_BYTES, "cuBLAS %d.%d.%d", number / 10000, number / 100 % 100,
             number % 100);
    return status;
}

static void close_peer(void) {
    if (handle)
        cublasDestroy(handle);
    if (workspace)
        cudaFree(workspace);
    cuda_close();
}

/* cuBLAS is column-major, where the row-major a b is b a. */
static bench_status multiply(const bench_work *work, void *const operands[BENCH_OPERANDS]) {
    static const float scalars_f32[] = {1, 0};
    static const double scalars_f64[] = {1, 0};
    const void *one = work->type == BENCH_F64 ? (const void *)&scalars_f64[0] : &scalars_f32[0];
    const void *zero = work->type == BENCH_F64 ? (const void *)&scalars_f64[1] : &scalars_f32[1];
    void *a = operands[BENCH_A], *b = operands[BENCH_B], *c = operands[BENCH_OUT];
    int m = (int)work->m, n = (int)work->n, k = (int)work->k;
    int lda = (int)bench_work_pitch(work, BENCH_A), ldb = (int)bench_work_pitch(work, BENCH_B);
    cublasOperation_t op_a = work->transpose_a ? CUBLAS_OP_T : CUBLAS_OP_N;
    cublasOperation_t op_b = work->transpose_b ? CUBLAS_OP_T : CUBLAS_OP_N;
    cudaDataType type = TYPES[work->type].data;
    cublasComputeType_t compute = TYPES[work->type].compute;

    if (work->batch > 1)
        return CUBLAS_CALL(cublasGemmStridedBatchedEx, handle, op_b, op_a, n, m, k, one, b, type, ldb,
                           (long long)k * n, a, type, lda, (long long)m * k, zero, c, type, n,
                           (long long)m * n, (int)work->batch, compute, CUBLAS_GEMM_DEFAULT);
    if (work->type == BENCH_F32 || work->type == BENCH_IEEE)
        return CUBLAS_CALL(cublasSgemm, handle, op_b, op_a, n, m, k, one, b, ldb, a, lda, zero, c, n);
    return CUBLAS_CALL(cublasGemmEx, handle, op_b, op_a, n, m, k, one, b, type, ldb, a, type, lda, zero, c,
                       type, n, compute, CUBLAS_GEMM_DEFAULT);
}

static bench_status start(const bench_work *work) {
    return multiply(work, cuda.operands);
}

/* The inputs are widened on the device, because uploading them would take longer than all the rest. */
static bench_status reference(const bench_work *work, double *out) {
    bench_work wide = *work;
    wide.type = BENCH_F64;
    void *operands[BENCH_OPERANDS] = {NULL};
    bench_status status = BENCH_OK;
    for (bench_operand operand = BENCH_A; operand <= BENCH_OUT && status == BENCH_OK; operand++) {
        status = CUDA_CALL(cudaMalloc, &operands[operand], bench_work_bytes(&wide, operand));
        if (status == BENCH_OK && operand != BENCH_OUT)
            status = CUDA_CALL(cuda_widen, cuda.operands[operand], operands[operand],
                               bench_work_count(work, operand), cuda.stream);
    }
    if (status == BENCH_OK)
        status = multiply(&wide, operands);
    if (status == BENCH_OK)
        status = CUDA_CALL(cudaMemcpyAsync, out, operands[BENCH_OUT], bench_work_bytes(&wide, BENCH_OUT),
                           cudaMemcpyDeviceToHost, cuda.stream);
    if (status == BENCH_OK)
        status = cuda_finish(work);
    for (size_t i = 0; i < BENCH_OPERANDS; i++)
        cudaFree(operands[i]);
    return status;
}

const peer_table peer_module = {
    .open = open_peer,
    .close = close_peer,
    .runner = {cuda_load, start, cuda_finish, cuda_poison, cuda_download, cuda_unload},
    .reference = reference,
};

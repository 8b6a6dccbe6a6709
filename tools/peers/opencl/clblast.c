/* CLBlast's SGEMM with the tuning that it ships, and its workspace allocated beforehand. */
#include "tools/peers/opencl/operands.h"

#include <clblast_c.h>
#include <stdio.h>

static cl_mem workspace;

static bench_status open_peer(const weft_device_info *device, char version[PEER_VERSION_BYTES]) {
    snprintf(version, PEER_VERSION_BYTES, "CLBlast %d.%d.%d", CLBLAST_VERSION_MAJOR, CLBLAST_VERSION_MINOR,
             CLBLAST_VERSION_PATCH);
    return opencl_open(device);
}

static void close_peer(void) {
    CLBlastClearCache();
    opencl_close();
}

static CLBlastTranspose op(bool transposed) {
    return transposed ? CLBlastTransposeYes : CLBlastTransposeNo;
}

static bench_status load(const bench_work *work, const bench_data *data) {
    size_t m = work->m, n = work->n, k = work->k, bytes = 0;
    size_t lda = bench_work_pitch(work, BENCH_A), ldb = bench_work_pitch(work, BENCH_B);
    if (bench_type_dtype(work->type) != WEFT_F32 || work->batch > 1)
        return bench_fail(BENCH_UNSUPPORTED, "this peer only runs single f32 products");
    bench_status status = opencl_load(work, data);
    if (status == BENCH_OK)
        status = OPENCL_CALL(CLBlastSGemmTempBufferSize, CLBlastLayoutRowMajor, op(work->transpose_a),
                             op(work->transpose_b), m, n, k, 0, lda, 0, ldb, 0, n, &opencl.queue, &bytes);
    return status == BENCH_OK && bytes > 0 ? opencl_alloc(bytes, &workspace) : status;
}

static bench_status start(const bench_work *work) {
    size_t m = work->m, n = work->n, k = work->k;
    size_t lda = bench_work_pitch(work, BENCH_A), ldb = bench_work_pitch(work, BENCH_B);
    return OPENCL_CALL(CLBlastSgemmWithTempBuffer, CLBlastLayoutRowMajor, op(work->transpose_a),
                       op(work->transpose_b), m, n, k, 1, opencl.operands[BENCH_A], 0, lda,
                       opencl.operands[BENCH_B], 0, ldb, 0, opencl.operands[BENCH_OUT], 0, n, &opencl.queue,
                       NULL, workspace);
}

static void unload(void) {
    opencl_free(&workspace);
    opencl_unload();
}

const peer_table peer_module = {
    .open = open_peer,
    .close = close_peer,
    .runner = {load, start, opencl_finish, opencl_poison, opencl_download, unload},
};

/* OpenBLAS's SGEMM and DGEMM, on the kernel and the threads that it chooses. */
#include "tools/peers/cpu/operands.h"

#include <cblas.h>
#include <stdio.h>
#include <string.h>

/* OpenBLAS falls back to an old kernel on a processor that it does not know, which flatters Weft. */
static bool wastes_avx512(const char *kernel) {
#ifdef __x86_64__
    return __builtin_cpu_supports("avx512f") && strcasecmp(kernel, "SkylakeX") != 0 &&
           strcasecmp(kernel, "Cooperlake") != 0 && strcasecmp(kernel, "SapphireRapids") != 0;
#else
    (void)kernel;
    return false;
#endif
}

static bench_status open_peer(const weft_device_info *device, char version[PEER_VERSION_BYTES]) {
    const char *kernel = openblas_get_corename();
    char release[32] = "";
    sscanf(openblas_get_config(), "OpenBLAS %31s", release);
    snprintf(version, PEER_VERSION_BYTES, "OpenBLAS %s, %s kernel, %d threads%s", release, kernel,
             openblas_get_num_threads(),
             wastes_avx512(kernel) ? " (NOT ITS BEST HERE: set OPENBLAS_CORETYPE=SkylakeX)" : "");
    return cpu_open(device);
}

static bench_status load(const bench_work *work, const bench_data *data) {
    if (work->type == BENCH_BF16 || work->type == BENCH_F16)
        return bench_fail(BENCH_UNSUPPORTED, "OpenBLAS has no product in %s", bench_type_name(work->type));
    return cpu_load(work, data);
}

static void multiply(const bench_work *work, void *const arrays[BENCH_OPERANDS]) {
    blasint m = (blasint)work->m, n = (blasint)work->n, k = (blasint)work->k;
    blasint lda = (blasint)bench_work_pitch(work, BENCH_A), ldb = (blasint)bench_work_pitch(work, BENCH_B);
    CBLAS_TRANSPOSE op_a = work->transpose_a ? CblasTrans : CblasNoTrans;
    CBLAS_TRANSPOSE op_b = work->transpose_b ? CblasTrans : CblasNoTrans;
    for (size_t matrix = 0; matrix < work->batch; matrix++) {
        void *at[BENCH_OPERANDS];
        for (bench_operand operand = BENCH_A; operand <= BENCH_OUT; operand++)
            at[operand] = (char *)arrays[operand] + bench_work_bytes(work, operand) / work->batch * matrix;
        if (work->type == BENCH_F64)
            cblas_dgemm(CblasRowMajor, op_a, op_b, m, n, k, 1, at[BENCH_A], lda, at[BENCH_B], ldb, 0,
                        at[BENCH_OUT], n);
        else
            cblas_sgemm(CblasRowMajor, op_a, op_b, m, n, k, 1, at[BENCH_A], lda, at[BENCH_B], ldb, 0,
                        at[BENCH_OUT], n);
    }
}

static bench_status start(const bench_work *work) {
    multiply(work, cpu.arrays);
    return BENCH_OK;
}

static bench_status reference(const bench_work *work, double *out) {
    bench_work wide = *work;
    wide.type = BENCH_F64;
    bench_data data = {0};
    bench_status status = bench_data_reserve(&data, &wide);
    for (bench_operand input = BENCH_A; input <= BENCH_B && status == BENCH_OK; input++)
        bench_type_read(work->type, cpu.arrays[input], 0, bench_work_count(work, input), data.arrays[input]);
    if (status == BENCH_OK)
        multiply(&wide, (void *[]){data.arrays[BENCH_A], data.arrays[BENCH_B], out});
    bench_data_free(&data);
    return status;
}

static bench_status finish(const bench_work *work) {
    (void)work;
    return BENCH_OK;
}

const peer_table peer_module = {
    .open = open_peer,
    .runner = {load, start, finish, cpu_poison, cpu_download, cpu_unload},
    .reference = reference,
};

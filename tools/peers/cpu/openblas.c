/* OpenBLAS's SGEMM, on the kernel and the threads that it chooses. */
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

static bench_status start(const bench_work *work) {
    blasint m = (blasint)work->m, n = (blasint)work->n, k = (blasint)work->k;
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, m, n, k, 1, cpu.arrays[BENCH_A], k,
                cpu.arrays[BENCH_B], n, 0, cpu.arrays[BENCH_OUT], n);
    return BENCH_OK;
}

static bench_status finish(const bench_work *work) {
    (void)work;
    return BENCH_OK;
}

const peer_table peer_module = {
    .open = open_peer,
    .runner = {cpu_load, start, finish, cpu_poison, cpu_download, cpu_unload},
};

/* The CUDA runtime's copies: within a device, and to and from it. */
#include "tools/peers/cuda/operands.h"

#include <math.h>
#include <stdio.h>

static bench_status open_peer(const weft_device_info *device, char version[PEER_VERSION_BYTES]) {
    int runtime = 0;
    bench_status status = cuda_open(device);
    if (status == BENCH_OK)
        status = CUDA_CALL(cudaRuntimeGetVersion, &runtime);
    snprintf(version, PEER_VERSION_BYTES, "cudaMemcpyAsync, CUDA runtime %d.%d", runtime / 1000,
             runtime % 1000 / 10);
    return status;
}

static bench_status start(const bench_work *work) {
    return CUDA_CALL(cudaMemcpyAsync, cuda.operands[BENCH_OUT], cuda.operands[BENCH_A],
                     bench_work_bytes(work, BENCH_A), cudaMemcpyDeviceToDevice, cuda.stream);
}

static double memory_in_use(void) {
    size_t free_bytes = 0, total_bytes = 0;
    return cudaMemGetInfo(&free_bytes, &total_bytes) == cudaSuccess ? (double)(total_bytes - free_bytes)
                                                                    : NAN;
}

const peer_table peer_module = {
    .open = open_peer,
    .close = cuda_close,
    .runner = {cuda_load, start, cuda_finish, cuda_poison, cuda_download, cuda_unload},
    .upload = cuda_upload,
    .memory_in_use = memory_in_use,
};

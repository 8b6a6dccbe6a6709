/* CUB's add, reduction and scan, with 32-bit counts and the workspace allocated beforehand. */
#include "tools/peers/cuda/cub_calls.h"
#include "tools/peers/cuda/operands.h"

#include <limits.h>
#include <stdio.h>

static cub_call call;

static bench_status open_peer(const weft_device_info *device, char version[PEER_VERSION_BYTES]) {
    int number = cub_version();
    snprintf(version, PEER_VERSION_BYTES, "CUB %d.%d.%d", number / 100000, number / 100 % 1000, number % 100);
    return cuda_open(device);
}

static bench_status start(const bench_work *work) {
    (void)work;
    return CUDA_CALL(cub_run, &call);
}

static bench_status load(const bench_work *work, const bench_data *data) {
    if (work->m > 1)
        return bench_fail(BENCH_UNSUPPORTED, "this peer is built for single rows only");
    if (work->n > INT_MAX)
        return bench_fail(BENCH_UNSUPPORTED, "%zu elements need a 64-bit count", work->n);
    bench_status status = cuda_load(work, data);
    call = (cub_call){
        .kind = work->kind,
        .dtype = bench_type_dtype(work->type),
        .op = work->op,
        .a = cuda.operands[BENCH_A],
        .b = cuda.operands[BENCH_B],
        .out = cuda.operands[BENCH_OUT],
        .count = (int)work->n,
        .stream = cuda.stream,
    };
    if (status != BENCH_OK || work->kind == BENCH_ADD)
        return status;
    status = start(work); /* with no workspace yet, this asks for its size */
    return status != BENCH_OK ? status : CUDA_CALL(cudaMalloc, &call.workspace, call.bytes);
}

static void unload(void) {
    cudaFree(call.workspace);
    call.workspace = NULL;
    cuda_unload();
}

const peer_table peer_module = {
    .open = open_peer,
    .close = cuda_close,
    .runner = {load, start, cuda_finish, cuda_poison, cuda_download, unload},
    .upload = cuda_upload,
};

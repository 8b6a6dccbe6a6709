/* The device, stream and operands of a peer that uses the CUDA runtime. The functions fit peer_table. */
#ifndef PEERS_CUDA_OPERANDS_H
#define PEERS_CUDA_OPERANDS_H

#include "tools/peers/peer.h"

#include <cuda_runtime_api.h>

typedef struct cuda_state {
    cudaStream_t stream;
    void *allocations[BENCH_OPERANDS];
    void *operands[BENCH_OPERANDS]; /* at their offsets in those */
} cuda_state;

extern cuda_state cuda;

bench_status cuda_check(cudaError_t error, const char *call);
#define CUDA_CALL(function, ...) cuda_check(function(__VA_ARGS__), #function)

bench_status cuda_open(const weft_device_info *device);
void cuda_close(void);

bench_status cuda_load(const bench_work *work, const bench_data *data);
bench_status cuda_upload(const bench_work *work, const bench_data *data);
bench_status cuda_finish(const bench_work *work);
bench_status cuda_poison(const bench_work *work);
bench_status cuda_download(const bench_work *work, void *out);
void cuda_unload(void);

#endif

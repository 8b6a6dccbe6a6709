/* CUB's templates, instantiated for C. They are apart from the rest because nvcc is slow to build them. */
#ifndef PEERS_CUDA_CUB_CALLS_H
#define PEERS_CUDA_CUB_CALLS_H

#include "tools/bench/kind.h"

#include <cuda_runtime_api.h>
#include <weft/builtins.h>

WEFT_BEGIN_DECLS

/* An add, a reduction or an inclusive scan, in f32, f64, i32 or i64. */
typedef struct cub_call {
    bench_kind kind;
    weft_dtype dtype;
    weft_op op;
    const void *a, *b;
    void *out;
    int count;
    void *workspace; /* if NULL, a reduction or a scan only sets `bytes` to the size that it must have */
    size_t bytes;
    cudaStream_t stream;
} cub_call;

int cub_version(void);
cudaError_t cub_run(cub_call *call);

WEFT_END_DECLS

#endif

/* The context, queue and operands of a peer that uses OpenCL. The functions fit peer_table. */
#ifndef PEERS_OPENCL_OPERANDS_H
#define PEERS_OPENCL_OPERANDS_H

#include "tools/peers/peer.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

WEFT_BEGIN_DECLS

typedef struct opencl_state {
    cl_context context;
    cl_command_queue queue;
    cl_mem operands[BENCH_OPERANDS];
} opencl_state;

extern opencl_state opencl;

bench_status opencl_check(cl_int error, const char *call);
#define OPENCL_CALL(function, ...) opencl_check(function(__VA_ARGS__), #function)

bench_status opencl_open(const weft_device_info *device);
void opencl_close(void);

bench_status opencl_alloc(size_t bytes, cl_mem *out);
/* Accepts NULL, and leaves it. */
void opencl_free(cl_mem *memory);

bench_status opencl_load(const bench_work *work, const bench_data *data);
bench_status opencl_upload(const bench_work *work, const bench_data *data);
bench_status opencl_finish(const bench_work *work);
bench_status opencl_poison(const bench_work *work);
bench_status opencl_download(const bench_work *work, void *out);
void opencl_unload(void);

WEFT_END_DECLS

#endif

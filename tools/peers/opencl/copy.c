/* The OpenCL driver's copies: within a device, and to and from it. */
#include "tools/peers/opencl/operands.h"

#include <stdio.h>

static bench_status open_peer(const weft_device_info *device, char version[PEER_VERSION_BYTES]) {
    snprintf(version, PEER_VERSION_BYTES, "clEnqueueCopyBuffer");
    return opencl_open(device);
}

static bench_status start(const bench_work *work) {
    return OPENCL_CALL(clEnqueueCopyBuffer, opencl.queue, opencl.operands[BENCH_A],
                       opencl.operands[BENCH_OUT], 0, 0, bench_work_bytes(work, BENCH_A), 0, NULL, NULL);
}

const peer_table peer_module = {
    .open = open_peer,
    .close = opencl_close,
    .runner = {opencl_load, start, opencl_finish, opencl_poison, opencl_download, opencl_unload},
    .upload = opencl_upload,
};

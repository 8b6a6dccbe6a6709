#include "backends/cuda/device.h"
#include "common/slots.h"

static weft_status transfer(const weft_call *call, const weft_transfer_task *task, bool upload) {
    TRY(queue_check(call->device, call->queue));
    weft_backend_device *device = call->device;
    cu_stream stream = call->queue->stream;
    cu_copy_side near = {.memory_type = MEMORY_HOST, .host = task->host, .pitch = task->host_pitch};
    cu_copy_side far = {.memory_type = MEMORY_DEVICE,
                        .device = task->memory + task->offset_bytes,
                        .pitch = task->memory_pitch};
    size_t pitch_limit = (size_t)device->limits.pitch_bytes;
    if (task->rows > 1 && near.pitch <= pitch_limit && far.pitch <= pitch_limit) {
        cu_copy_2d copy = {upload ? near : far, upload ? far : near, task->row_bytes, task->rows};
        return DRIVER_CALL(device, cuMemcpy2DAsync_v2, &copy, stream);
    }
    for (size_t row = 0; row < task->rows; row++) {
        void *on_host = (char *)near.host + row * near.pitch;
        cu_address on_device = far.device + row * far.pitch;
        TRY(upload ? DRIVER_CALL(device, cuMemcpyHtoDAsync_v2, on_device, on_host, task->row_bytes, stream)
                   : DRIVER_CALL(device, cuMemcpyDtoHAsync_v2, on_host, on_device, task->row_bytes, stream));
    }
    return WEFT_OK;
}

weft_status memory_upload(const weft_call *call, const weft_transfer_task *task) {
    return transfer(call, task, true);
}

weft_status memory_download(const weft_call *call, const weft_transfer_task *task) {
    return transfer(call, task, false);
}

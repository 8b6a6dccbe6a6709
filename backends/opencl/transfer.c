#include "backends/opencl/command.h"
#include "backends/opencl/memory.h"
#include "common/slots.h"

/* Drivers hand a rectangle to copy engines whose pitches have 32 bits. */
#define MAX_RECTANGLE_PITCH ((size_t)INT32_MAX)

typedef enum direction { UPLOAD, DOWNLOAD } direction;

static weft_status line_transfer(const weft_call *call, direction way, const weft_transfer_task *task,
                                 size_t row, size_t bytes) {
    cl_mem buffer = memory_describe(task->memory).handle;
    size_t offset = task->offset_bytes + row * task->memory_pitch;
    char *address = (char *)task->host + row * task->host_pitch;
    command line;
    if (way == UPLOAD)
        COMMAND_ENQUEUE(&line, call, EnqueueWriteBuffer, buffer, CL_FALSE, offset, bytes, address, 0, NULL);
    else
        COMMAND_ENQUEUE(&line, call, EnqueueReadBuffer, buffer, CL_FALSE, offset, bytes, address, 0, NULL);
    return command_submit(&line);
}

static weft_status rectangle_transfer(const weft_call *call, direction way, const weft_transfer_task *task,
                                      size_t rows) {
    cl_mem buffer = memory_describe(task->memory).handle;
    const size_t origin[3] = {task->offset_bytes, 0, 0}, host_origin[3] = {0, 0, 0};
    const size_t region[3] = {task->row_bytes, rows, 1};
    command rectangle;
    if (way == UPLOAD)
        COMMAND_ENQUEUE(&rectangle, call, EnqueueWriteBufferRect, buffer, CL_FALSE, origin, host_origin,
                        region, task->memory_pitch, 0, task->host_pitch, 0, task->host, 0, NULL);
    else
        COMMAND_ENQUEUE(&rectangle, call, EnqueueReadBufferRect, buffer, CL_FALSE, origin, host_origin,
                        region, task->memory_pitch, 0, task->host_pitch, 0, task->host, 0, NULL);
    return command_submit(&rectangle);
}

static weft_status rows_transfer(const weft_call *call, direction way, const weft_transfer_task *task) {
    size_t widest = size_max(task->host_pitch, task->memory_pitch);
    if (widest == task->row_bytes)
        return line_transfer(call, way, task, 0, task->rows * task->row_bytes);

    /* The last row goes alone, since some drivers want a whole pitch of the buffer after each row's start. */
    size_t row = task->rows > 2 && widest <= MAX_RECTANGLE_PITCH ? task->rows - 1 : 0;
    weft_status status = row > 0 ? rectangle_transfer(call, way, task, row) : WEFT_OK;
    for (; row < task->rows && !status; row++)
        status = line_transfer(call, way, task, row, task->row_bytes);
    return status;
}

static weft_status access_check(direction way, const weft_transfer_task *task) {
    memory_facts facts = memory_describe(task->memory);
    if (!(facts.flags &
          (CL_MEM_HOST_NO_ACCESS | (way == UPLOAD ? CL_MEM_HOST_READ_ONLY : CL_MEM_HOST_WRITE_ONLY))))
        return WEFT_OK;
    return host->fail(WEFT_INVALID_ARGUMENT,
                      "opencl: the host may not %s cl_mem %p, which is CL_MEM_HOST_%s; copy through a buffer "
                      "of Weft's, or create it without that flag",
                      way == UPLOAD ? "write" : "read", (void *)facts.handle,
                      facts.flags & CL_MEM_HOST_NO_ACCESS ? "NO_ACCESS"
                      : way == UPLOAD                     ? "READ_ONLY"
                                                          : "WRITE_ONLY");
}

static weft_status transfer_submit(const weft_call *call, direction way, const weft_transfer_task *task) {
    TRY(access_check(way, task));
    weft_status status = rows_transfer(call, way, task);
    /* Rows that were submitted before a failure must not outlive the caller's memory. */
    weft_status ended = status ? queue_finish(call->device, call->queue) : WEFT_OK;
    return ended ? ended : status;
}

weft_status memory_upload(const weft_call *call, const weft_transfer_task *task) {
    return transfer_submit(call, UPLOAD, task);
}

weft_status memory_download(const weft_call *call, const weft_transfer_task *task) {
    return transfer_submit(call, DOWNLOAD, task);
}

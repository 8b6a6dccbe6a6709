/* A backend moves only rows of bytes between the host and its device. Any other layout is first
 * rearranged on the device, and narrow rows of plain host memory are packed on the host. A host view
 * of more than a chunk goes one chunk at a time, so that neither step needs memory in proportion to it. */
#include "exchange.h"

#include <stdlib.h>

#include "chunks.h"
#include "error.h"
#include "host_copy.h"
#include "layout.h"
#include "ring.h"
#include "transfer.h"

/* Drivers move narrower rows far below the link's speed. */
enum { WIDE_ROW_BYTES = 512 };

/* One task, repeated over `axes`. */
typedef struct row_plan {
    weft_axes axes;
    weft_operand host, local;
    weft_transfer_task task;
} row_plan;

/* Takes an axis out of the repeats, and returns its length. */
static size_t take_axis(weft_axes *axes, int axis) {
    size_t length = axes->shape[axis];
    axes->shape[axis] = 1;
    axes->count /= length;
    return length;
}

/* A row is the innermost axis if that is contiguous on both sides, else one element. A task's rows run
 * along the longest other axis that has a valid pitch. */
static row_plan plan_rows(const weft_view *host, const weft_view *local) {
    weft_copy_task pair = layout_describe_copy(local, host);
    row_plan plan = {.axes = pair.axes, .host = pair.to, .local = pair.from};
    int inner = plan.axes.rank - 1, across = -1;
    bool contiguous = plan.host.strides[inner] == 1 && plan.local.strides[inner] == 1;
    ptrdiff_t row = contiguous ? (ptrdiff_t)take_axis(&plan.axes, inner) : 1;
    for (int axis = 0; axis <= inner; axis++)
        if (plan.host.strides[axis] >= row && plan.local.strides[axis] >= row &&
            plan.axes.shape[axis] > (across < 0 ? 1 : plan.axes.shape[across]))
            across = axis;
    size_t size = pair.element_bytes;
    plan.task = (weft_transfer_task){
        .memory = plan.local.memory,
        .rows = across < 0 ? 1 : take_axis(&plan.axes, across),
        .row_bytes = (size_t)row * size,
        .host_pitch = (size_t)(across < 0 ? row : plan.host.strides[across]) * size,
        .memory_pitch = (size_t)(across < 0 ? row : plan.local.strides[across]) * size,
    };
    return plan;
}

static weft_status move_rows(weft_queue *queue, const weft_view *host, const weft_view *local,
                             direction way) {
    /* Memory that this call waits for keeps no record of it, which would tie later work to this queue. */
    if (host->buffer)
        TRY(layout_is_pinned_for(host, queue->device) ? buffer_use(host->buffer, queue)
                                                      : buffer_await(host->buffer));
    TRY(buffer_use(local->buffer, queue));
    const weft_backend *slots = queue->device->slots;
    row_plan plan = plan_rows(host, local);
    size_t size = weft_dtype_size(host->dtype);
    weft_status status = WEFT_OK;
    for (size_t i = 0; i < plan.axes.count && status == WEFT_OK; i++) {
        plan.task.host = (char *)plan.host.memory + (size_t)weft_operand_at(&plan.host, &plan.axes, i) * size;
        plan.task.offset_bytes = (size_t)weft_operand_at(&plan.local, &plan.axes, i) * size;
        status = (way == UPLOAD ? slots->upload : slots->download)(&queue->call, &plan.task);
    }
    device_report(queue->device, status);
    weft_status drained = layout_is_pinned_for(host, queue->device) ? WEFT_OK : queue_drain(queue);
    return drained == WEFT_OK ? status : drained;
}

static void repack(weft_queue *queue, const weft_view *from, const weft_view *to) {
    transfer_trace_begin(queue, from, to);
    host_copy(from, to);
    transfer_trace_end(queue, WEFT_OK);
}

/* `packed` is the compact form of both views, and needs `bytes`. */
static weft_status move_packed(weft_queue *queue, const weft_view *host, const weft_view *local,
                               weft_view packed, size_t bytes, direction way) {
    /* The memory may belong to a pinned buffer that earlier work is still writing. */
    TRY(queue_drain(queue));
    packed.host = malloc(bytes);
    if (!packed.host)
        return FAIL_HOST_MEMORY(bytes);
    if (way == UPLOAD)
        repack(queue, host, &packed);
    weft_status status = move_rows(queue, &packed, local, way);
    if (way == DOWNLOAD && status == WEFT_OK)
        repack(queue, &packed, host);
    free(packed.host);
    return status;
}

weft_status exchange(weft_queue *queue, const weft_view *host, const weft_view *local, direction way) {
    row_plan plan = plan_rows(host, local);
    bool is_one_task = plan.axes.count == 1 && (plan.task.rows == 1 || plan.task.row_bytes >= WIDE_ROW_BYTES);
    if ((!is_one_task || ring_suits(queue->device, host)) && chunks_are_needed(queue->device, host))
        return way == UPLOAD ? ring_copy(queue, host, local, host) : ring_copy(queue, local, host, host);
    if (is_one_task)
        return move_rows(queue, host, local, way);

    weft_view packed = *host;
    size_t bytes = layout_compact(&packed);
    if (layout_same_strides(&packed, local))
        return layout_is_pinned_for(host, queue->device)
                   ? move_rows(queue, host, local, way)
                   : move_packed(queue, host, local, packed, bytes, way);

    TRY(transfer_temporary(queue, host, false, &packed));
    if (way == DOWNLOAD)
        TRY(transfer(queue, local, &packed));
    TRY(exchange(queue, host, &packed, way));
    return way == UPLOAD ? transfer(queue, &packed, local) : WEFT_OK;
}

/* A backend moves only rows of bytes between the host and its device. Any other layout is first
 * rearranged on the device, and narrow rows of plain host memory are packed on the host. */
#include "transfer.h"

#include <stdlib.h>
#include <string.h>

#include "error.h"
#include "layout.h"
#include "view.h"

/* Drivers move narrower rows far below the link's speed. */
enum { WIDE_ROW_BYTES = 512 };

typedef enum direction { UPLOAD, DOWNLOAD } direction;

/* One task, repeated over `axes`. */
typedef struct row_plan {
    weft_axes axes;
    weft_operand host, local;
    weft_transfer_task task;
} row_plan;

static weft_copy_task describe_copy(const weft_view *from, const weft_view *to) {
    weft_copy_task task = {.element_bytes = weft_dtype_size(to->dtype)};
    layout_describe(to->rank, 2, (const weft_view *[]){from, to}, &task.axes,
                    (weft_operand *[]){&task.from, &task.to});
    return task;
}

/* Takes an axis out of the repeats, and returns its length. */
static size_t take_axis(weft_axes *axes, int axis) {
    size_t length = axes->shape[axis];
    axes->shape[axis] = 1;
    axes->count /= length;
    return length;
}

static void copy_on_host(const weft_view *from, const weft_view *to) {
    weft_copy_task task = describe_copy(from, to);
    int inner = task.axes.rank - 1;
    ptrdiff_t size = (ptrdiff_t)task.element_bytes, length = (ptrdiff_t)take_axis(&task.axes, inner);
    ptrdiff_t source_step = task.from.strides[inner] * size, target_step = task.to.strides[inner] * size;
    for (size_t row = 0; row < task.axes.count; row++) {
        const char *source = (char *)task.from.memory + weft_operand_at(&task.from, &task.axes, row) * size;
        char *target = (char *)task.to.memory + weft_operand_at(&task.to, &task.axes, row) * size;
        if (source_step == size && target_step == size)
            memcpy(target, source, (size_t)(length * size));
        else
            for (ptrdiff_t i = 0; i < length; i++)
                memcpy(target + i * target_step, source + i * source_step, (size_t)size);
    }
}

static weft_status copy_on_device(weft_queue *queue, const weft_view *from, const weft_view *to) {
    TRY(buffer_use(from->buffer, queue));
    TRY(buffer_use(to->buffer, queue));
    weft_copy_task task = describe_copy(from, to);
    return device_report(queue->device, queue->device->slots->copy(&queue->call, &task));
}

/* Whether a transfer may still be using the view's host memory when the call returns. */
static bool is_pinned_for(const weft_view *host, const weft_queue *queue) {
    return host->buffer && devices_cooperate(host->buffer->device, queue->device);
}

/* A row is the innermost axis if that is contiguous on both sides, else one element. A task's rows run
 * along the longest other axis that has a valid pitch. */
static row_plan plan_rows(const weft_view *host, const weft_view *local) {
    weft_copy_task pair = describe_copy(local, host);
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
        TRY(is_pinned_for(host, queue) ? buffer_use(host->buffer, queue) : buffer_await(host->buffer));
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
    weft_status drained = is_pinned_for(host, queue) ? WEFT_OK : queue_drain(queue);
    return device_report(queue->device, drained == WEFT_OK ? status : drained);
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
        copy_on_host(host, &packed);
    weft_status status = move_rows(queue, &packed, local, way);
    if (way == DOWNLOAD && status == WEFT_OK)
        copy_on_host(&packed, host);
    free(packed.host);
    return status;
}

static weft_status exchange(weft_queue *queue, const weft_view *host, const weft_view *local, direction way) {
    row_plan plan = plan_rows(host, local);
    if (plan.axes.count == 1 && (plan.task.rows == 1 || plan.task.row_bytes >= WIDE_ROW_BYTES))
        return move_rows(queue, host, local, way);

    weft_view packed = *host;
    size_t bytes = layout_compact(&packed);
    if (layout_same_strides(&packed, local))
        return is_pinned_for(host, queue) ? move_rows(queue, host, local, way)
                                          : move_packed(queue, host, local, packed, bytes, way);

    TRY(transfer_temporary(queue, host, false, &packed));
    if (way == DOWNLOAD)
        TRY(copy_on_device(queue, local, &packed));
    TRY(exchange(queue, host, &packed, way));
    return way == UPLOAD ? copy_on_device(queue, &packed, local) : WEFT_OK;
}

static weft_status transfer_on_host(weft_queue *queue, const weft_view *from, const weft_view *to) {
    if (is_pinned_for(from, queue) && is_pinned_for(to, queue)) {
        weft_view between; /* a detour, since this call must not wait for the queue */
        TRY(transfer_temporary(queue, from, false, &between));
        TRY(exchange(queue, from, &between, UPLOAD));
        return exchange(queue, to, &between, DOWNLOAD);
    }
    TRY(queue_drain(queue));
    copy_on_host(from, to);
    return WEFT_OK;
}

/* Has another device's own queue do a transfer, in its place in this queue's order. */
static weft_status delegate(weft_queue *queue, weft_device *owner, const weft_view *from,
                            const weft_view *to) {
    weft_queue *relay = NULL;
    TRY(device_relay(owner, &relay));
    queue_begin(relay);
    weft_status status = queue_follow(relay, queue);
    TRY(queue_end(relay, status == WEFT_OK ? transfer(relay, from, to) : status));
    return queue_follow(queue, relay);
}

/* `far` is whichever of the two views lies on another device. Two devices meet in pinned memory. */
static weft_status transfer_far(weft_queue *queue, const weft_view *from, const weft_view *to,
                                const weft_view *far) {
    weft_device *owner = far->buffer->device;
    const weft_view *other = far == from ? to : from;
    if (layout_is_on_host(other) || other->buffer->device == owner)
        return delegate(queue, owner, from, to);
    weft_view between = *from;
    size_t bytes = layout_compact(&between);
    TRY(buffer_temporary(queue, owner, POOL_PINNED, bytes, &between.buffer));
    TRY(transfer(queue, from, &between));
    return transfer(queue, &between, to);
}

weft_status transfer(weft_queue *queue, const weft_view *from, const weft_view *to) {
    bool from_local = layout_is_local(from, queue->device), to_local = layout_is_local(to, queue->device);
    if (from_local && to_local)
        return copy_on_device(queue, from, to);
    if (!from_local && !layout_is_on_host(from))
        return transfer_far(queue, from, to, from);
    if (!to_local && !layout_is_on_host(to))
        return transfer_far(queue, from, to, to);
    if (to_local)
        return exchange(queue, from, to, UPLOAD);
    return from_local ? exchange(queue, to, from, DOWNLOAD) : transfer_on_host(queue, from, to);
}

weft_status transfer_temporary(weft_queue *queue, const weft_view *like, bool dense, weft_view *out) {
    *out = *like;
    if (dense)
        view_make_dense(out);
    size_t bytes = layout_compact(out);
    return buffer_temporary(queue, queue->device, POOL_DEVICE, bytes, &out->buffer);
}

weft_status transfer_constant(weft_queue *queue, const void *value, const weft_view *like, weft_view *out) {
    weft_device *device = queue->device;
    weft_view on_host = weft_broadcast(weft_host_scalar(value, like->dtype), like->rank, like->shape);
    *out = on_host;
    if (layout_is_local(out, device))
        return WEFT_OK;
    TRY(transfer_temporary(queue, &on_host, false, out));
    TRY(buffer_use(out->buffer, queue));
    size_t size = weft_dtype_size(like->dtype);
    weft_transfer_task task = {(void *)value, out->buffer->memory, 0, 1, size, size, size};
    return device_report(device, device->slots->upload(&queue->call, &task));
}

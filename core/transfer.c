#include "transfer.h"

#include "chunks.h"
#include "error.h"
#include "exchange.h"
#include "host_copy.h"
#include "layout.h"
#include "reliance.h"
#include "ring.h"
#include "view.h"

static weft_status copy_on_device(weft_queue *queue, const weft_view *from, const weft_view *to) {
    TRY(buffer_use(from->buffer, queue));
    TRY(buffer_use(to->buffer, queue));
    weft_copy_task task = layout_describe_copy(from, to);
    return device_report(queue->device, queue->device->slots->copy(&queue->call, &task));
}

static weft_status transfer_on_host(weft_queue *queue, const weft_view *from, const weft_view *to) {
    if (layout_is_pinned_for(from, queue->device) && layout_is_pinned_for(to, queue->device)) {
        if (chunks_are_needed(queue->device, to))
            return ring_copy(queue, from, to, to);
        weft_view between; /* a detour, since this call must not wait for the queue */
        TRY(transfer_temporary(queue, from, false, &between));
        TRY(exchange(queue, from, &between, UPLOAD));
        return exchange(queue, to, &between, DOWNLOAD);
    }
    TRY(queue_drain(queue));
    team helpers = TEAM_INIT;
    if (chunks_are_needed(queue->device, to))
        host_copy_shared(&helpers, from, to, false);
    else
        host_copy(from, to);
    team_end(&helpers);
    return WEFT_OK;
}

weft_status transfer_beside(weft_queue *queue, weft_queue *other, const weft_view *from,
                            const weft_view *to) {
    queue_begin(other);
    weft_status status = queue_follow(other, queue);
    return queue_end(other, status == WEFT_OK ? transfer(other, from, to) : status);
}

/* Has another device's own queue do a transfer, in its place in this queue's order. */
static weft_status delegate(weft_queue *queue, weft_device *owner, const weft_view *from,
                            const weft_view *to) {
    weft_queue *relay = NULL;
    TRY(device_relay(owner, &relay));
    TRY(transfer_beside(queue, relay, from, to));
    if (!plugin_is_asynchronous(owner->plugin) || !devices_cooperate(queue->device, owner))
        return queue_follow(queue, relay);
    weft_event *moved = NULL;
    TRY(event_create(relay, 0, &moved));
    weft_status status = reliance_wait(queue, moved);
    weft_event_release(moved);
    return status;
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

weft_status transfer_asked(weft_queue *queue, const weft_view *from, const weft_view *to) {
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

weft_status transfer(weft_queue *queue, const weft_view *from, const weft_view *to) {
    transfer_trace_begin(queue, from, to);
    return transfer_trace_end(queue, transfer_asked(queue, from, to));
}

weft_status transfer_temporary(weft_queue *queue, const weft_view *like, bool dense, weft_view *out) {
    *out = *like;
    if (dense)
        view_make_dense(out);
    size_t bytes = layout_compact(out);
    return buffer_temporary(queue, queue->device, POOL_DEVICE, bytes, &out->buffer);
}

weft_status transfer_aside(weft_queue *queue, const weft_view *like, weft_view *out) {
    if (!layout_is_on_host(like) || layout_is_local(like, queue->device) ||
        !chunks_are_needed(queue->device, like))
        return transfer_temporary(queue, like, false, out);
    *out = *like;
    size_t bytes = layout_compact(out);
    /* So that the call need not wait for the queue. */
    if (layout_is_pinned_for(like, queue->device))
        TRY(buffer_spare_pinned(queue->device, bytes, &out->buffer));
    if (!out->buffer)
        return buffer_temporary_plain(queue, bytes, &out->host);
    buffer_make_temporary(out->buffer, queue);
    return WEFT_OK;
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

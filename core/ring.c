#include "ring.h"

#include "chunks.h"
#include "error.h"
#include "host_copy.h"
#include "layout.h"
#include "transfer.h"

static bool has_link(const weft_device *device) {
    /* A CPU's driver has no link to cross, and its transfer is the very copy that would fill a slot. */
    return plugin_is_asynchronous(device->plugin) && device->slots->pinned_alloc &&
           !device_is_cpu_driver(device);
}

bool ring_suits(const weft_device *device, const weft_view *view) {
    return layout_is_on_host(view) && !layout_is_pinned_for(view, device) && has_link(device);
}

weft_status ring_open(ring *self, weft_queue *queue, bool both_ways) {
    *self = (ring){.queue = queue, .returns = queue, .helpers = TEAM_INIT};
    if (!has_link(queue->device))
        return WEFT_OK;
    self->size = RING_SLOTS;
    return both_ways ? queue_companion(queue, &self->returns) : WEFT_OK;
}

static void forget_arrival(const ring *self, ring_slot *slot) {
    const weft_device *device = self->queue->device;
    if (slot->arrival)
        device->slots->event_destroy(device->native, slot->arrival);
    slot->arrival = NULL;
}

static weft_status vacate(ring *self, ring_slot *slot) {
    weft_device *device = self->queue->device;
    if (!slot->arrival)
        return WEFT_OK;
    TRY(device_report(device, device->slots->event_wait(device->native, slot->arrival)));
    forget_arrival(self, slot);
    /* In a ring that goes round, later slots push this one out of the caches before it is written again. */
    if (slot->is_download)
        host_copy_shared(&self->helpers, &slot->packed, &slot->destination, self->turns <= self->size);
    return WEFT_OK;
}

/* Gives the slot that has waited longest, or NULL if none can be pinned. */
static weft_status take_slot(ring *self, ring_slot **out) {
    weft_device *device = self->queue->device;
    /* Plain memory may be a pinned buffer's, which earlier work is still writing. */
    if (self->turns == 0)
        TRY(queue_drain(self->queue));
    if (self->turns < self->size) {
        weft_buffer **buffer = &self->slots[self->turns].buffer;
        TRY(buffer_spare_pinned(device, chunks_bytes(device), buffer));
        if (*buffer)
            TRY(buffer_await(*buffer));
        else
            self->size = self->turns;
    }
    *out = self->size ? &self->slots[self->turns++ % self->size] : NULL;
    return *out ? vacate(self, *out) : WEFT_OK;
}

static weft_status download(ring *self, const weft_view *from, const weft_view *to) {
    if (self->returns == self->queue)
        return transfer(self->queue, from, to);
    return transfer_beside(self->queue, self->returns, from, to);
}

static weft_status pass_through(ring *self, ring_slot *slot, const weft_view *from, const weft_view *to) {
    slot->is_download = layout_is_on_host(to);
    slot->destination = *to;
    slot->packed = slot->is_download ? *to : *from;
    TRY(slot->packed.buffer ? buffer_await(slot->packed.buffer) : WEFT_OK);
    layout_compact(&slot->packed);
    slot->packed.buffer = slot->buffer;
    if (slot->is_download) {
        TRY(download(self, from, &slot->packed));
    } else {
        host_copy_shared(&self->helpers, from, &slot->packed, false);
        TRY(transfer(self->queue, &slot->packed, to));
    }
    const weft_queue *carrier = slot->is_download ? self->returns : self->queue;
    weft_backend_event *arrival = NULL;
    TRY(device_report(carrier->device, carrier->device->slots->event_record(
                                           carrier->call.device, carrier->call.queue, 0, &arrival)));
    slot->arrival = arrival;
    return WEFT_OK;
}

weft_status ring_transfer(ring *self, const weft_view *from, const weft_view *to) {
    weft_queue *queue = self->queue;
    const weft_view *host = layout_is_on_host(to) ? to : from, *other = host == to ? from : to;
    if (!layout_is_on_host(host) || !layout_is_local(other, queue->device))
        return transfer(queue, from, to);
    if (layout_is_pinned_for(host, queue->device))
        return host == to ? download(self, from, to) : transfer(queue, from, to);
    ring_slot *slot = NULL;
    TRY(self->size ? take_slot(self, &slot) : WEFT_OK);
    return slot ? pass_through(self, slot, from, to) : transfer(queue, from, to);
}

static weft_status finish(ring *self) {
    for (size_t i = 0; i < self->size; i++)
        TRY(vacate(self, &self->slots[(self->turns + i) % self->size]));
    return self->returns == self->queue ? WEFT_OK : queue_follow(self->queue, self->returns);
}

weft_status ring_close(ring *self, weft_status status) {
    status = status == WEFT_OK ? finish(self) : status;
    team_end(&self->helpers);
    /* The queue's later work must not overtake a download. */
    if (status != WEFT_OK && self->returns != self->queue) {
        weft_status drained = queue_drain(self->returns);
        status = drained == WEFT_OK ? status : drained;
    }
    for (ring_slot *slot = self->slots; slot < self->slots + RING_SLOTS && slot->buffer; slot++) {
        forget_arrival(self, slot);
        /* So that the next ring need not wait for this queue's later work. */
        if (status == WEFT_OK)
            buffer_settle(slot->buffer);
        weft_buffer_release(slot->buffer);
    }
    return status;
}

weft_status ring_copy(weft_queue *queue, const weft_view *from, const weft_view *to, const weft_view *host) {
    chunks plan = chunks_plan(queue->device, CHUNKS_DISTINCT, 1, &host);
    const weft_buffer *kept = queue->temporaries;
    ring staging;
    weft_status status = ring_open(&staging, queue, false);
    for (size_t i = 0; i < plan.count && status == WEFT_OK; i++) {
        weft_view source = chunks_at(&plan, from, i), target = chunks_at(&plan, to, i);
        status = ring_transfer(&staging, &source, &target);
        queue_release_temporaries(queue, kept);
    }
    return ring_close(&staging, status);
}

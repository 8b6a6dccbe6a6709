#include "queue.h"

#include <stdlib.h>

#include "buffer.h"
#include "error.h"

static weft_status claim(weft_device *device, weft_queue **out) {
    for (*out = device->queues; *out; *out = (*out)->next)
        if (!atomic_exchange(&(*out)->claimed, true))
            return WEFT_OK;
    weft_queue *queue = calloc(1, sizeof *queue);
    if (!queue)
        return FAIL_HOST_MEMORY(sizeof *queue);
    queue->device = device;
    queue->claimed = true;
    os_lock_reset(&queue->turn);
    os_lock_reset(&queue->life);
    queue->next = device->queues;
    while (!atomic_compare_exchange_weak(&device->queues, &queue->next, queue))
        continue;
    *out = queue;
    return WEFT_OK;
}

static weft_status open_at_once(weft_device *device, weft_queue **out) {
    weft_queue *queue = NULL;
    TRY(claim(device, &queue));
    weft_backend_queue *native = NULL;
    weft_status status =
        device->slots->queue_create ? device->slots->queue_create(device->native, &native) : WEFT_OK;
    if (status != WEFT_OK) {
        queue->claimed = false;
        return device_report(device, status);
    }
    os_lock_renew(&queue->turn);
    os_lock_take(&queue->life);
    queue->call = (weft_call){device->native, native};
    queue->is_open = true;
    os_lock_drop(&queue->life);
    queue->references = 1;
    *out = queue;
    return WEFT_OK;
}

weft_status queue_open(weft_device *device, weft_queue **out) {
    weft_status status = open_at_once(device, out);
    if (status != WEFT_OUT_OF_MEMORY)
        return status;
    TRY(pool_trim(device));
    return open_at_once(device, out);
}

weft_status queue_companion(weft_queue *queue, weft_queue **out) {
    if (!queue->companion)
        TRY(error_do_without(open_at_once(queue->device, &queue->companion)));
    *out = queue->companion ? queue->companion : queue;
    return WEFT_OK;
}

void queue_close(weft_queue *queue) {
    /* A release has no way to report a failure, and a loss is latched for the next call that has. */
    (void)queue_drain(queue);
    error_clear();
    queue_mark_done(queue, queue->submitted);
    if (queue->companion)
        queue_close(queue->companion);
    queue->companion = NULL;
    os_lock_take(&queue->life);
    queue->is_open = false;
    os_lock_drop(&queue->life);
    if (queue->device->slots->queue_destroy)
        queue->device->slots->queue_destroy(queue->call.device, queue->call.queue);
    queue->claimed = false;
}

weft_status queue_check(const weft_queue *queue) {
    return queue ? device_check(queue->device) : FAIL_NULL("queue");
}

void queue_release_temporaries(weft_queue *queue, const weft_buffer *kept) {
    while (queue->temporaries != kept) {
        weft_buffer *temporary = queue->temporaries;
        queue->temporaries = temporary->next;
        buffer_end_temporary(temporary);
    }
}

void queue_mark_done(weft_queue *queue, uint64_t number) {
    uint64_t seen = queue->completed;
    while (seen < number && !atomic_compare_exchange_weak(&queue->completed, &seen, number))
        continue;
}

weft_status queue_drain(weft_queue *queue) {
    weft_device *device = queue->device;
    if (!plugin_is_asynchronous(device->plugin))
        return WEFT_OK;
    uint64_t number = queue->submitted;
    TRY(device_report(device, device->slots->queue_finish(queue->call.device, queue->call.queue)));
    queue_mark_done(queue, number);
    return WEFT_OK;
}

static weft_status fence(weft_queue *follower, weft_queue *leader) {
    const weft_backend *slots = leader->device->slots;
    weft_backend_event *event = NULL;
    TRY(device_report(leader->device,
                      slots->event_record(leader->call.device, leader->call.queue, 0, &event)));
    weft_status status = device_report(follower->device, slots->queue_wait(&follower->call, event));
    slots->event_destroy(leader->call.device, event);
    return status;
}

weft_status queue_follow(weft_queue *follower, weft_queue *leader) {
    if (!plugin_is_asynchronous(leader->device->plugin))
        return WEFT_OK;
    bool on_device = follower && devices_cooperate(follower->device, leader->device);
    weft_status status = WEFT_OK;
    os_lock_take(&leader->life);
    if (leader->is_open)
        status = on_device ? fence(follower, leader) : queue_drain(leader);
    os_lock_drop(&leader->life);
    return status;
}

static weft_status create_queue(weft_device *device, weft_queue **out) {
    if (!out)
        return FAIL_NULL("out");
    *out = NULL;
    TRY(device_check(device));
    TRY(queue_open(device, out));
    weft_device_retain(device);
    return WEFT_OK;
}

weft_status weft_queue_create(weft_device *device, weft_queue **out) {
    return error_publish("queue_create", create_queue(device, out));
}

weft_status weft_queue_finish(weft_queue *queue) {
    weft_status status = queue_check(queue);
    return error_publish("queue_finish", status == WEFT_OK ? queue_drain(queue) : status);
}

weft_queue *weft_queue_retain(weft_queue *queue) {
    if (queue)
        queue->references++;
    return queue;
}

void weft_queue_release(weft_queue *queue) {
    if (!queue || queue->device->plugin->orphaned || --queue->references > 0)
        return;
    queue_close(queue);
    weft_device_release(queue->device);
}

#include "queue.h"

#include <stdlib.h>

#include "error.h"
#include "lent.h"
#include "reliance.h"
#include "wrapped.h"

#define OWN_ROLE "staging queue"

void queue_reset_locks(weft_queue *queue) {
    os_lock_reset(&queue->turn);
    os_lock_reset(&queue->life);
    os_lock_reset(&queue->reliance_lock);
    queue->pins = 0;
}

static weft_status claim(weft_device *device, weft_queue **out) {
    for (*out = device->queues; *out; *out = (*out)->next)
        if (!atomic_exchange(&(*out)->claimed, true))
            return WEFT_OK;
    weft_queue *queue = calloc(1, sizeof *queue);
    if (!queue)
        return FAIL_HOST_MEMORY(sizeof *queue);
    queue->device = device;
    queue->claimed = true;
    queue_reset_locks(queue);
    queue->next = device->queues;
    while (!atomic_compare_exchange_weak(&device->queues, &queue->next, queue))
        continue;
    *out = queue;
    return WEFT_OK;
}

static weft_status open_native(const weft_device *device, const uintptr_t *wrapped,
                               weft_backend_queue **out) {
    if (wrapped)
        return device->slots->queue_wrap(device->native, *wrapped, out);
    return device->slots->queue_create ? device->slots->queue_create(device->native, out) : WEFT_OK;
}

static weft_status open_at_once(weft_device *device, const uintptr_t *wrapped, const char *role,
                                weft_queue **out) {
    weft_queue *queue = NULL;
    TRY(claim(device, &queue));
    weft_backend_queue *native = NULL;
    weft_status status = open_native(device, wrapped, &native);
    if (status != WEFT_OK) {
        queue->claimed = false;
        return device_report(device, status);
    }
    os_lock_renew(&queue->turn);
    os_lock_take(&queue->life);
    queue->call = (weft_call){device->native, native};
    trace_open(queue, role);
    queue->is_open = true;
    os_lock_drop(&queue->life);
    *out = queue;
    return WEFT_OK;
}

static weft_status open_as(weft_device *device, const uintptr_t *native, const char *role, weft_queue **out) {
    weft_status status = open_at_once(device, native, role, out);
    if (status != WEFT_OUT_OF_MEMORY)
        return status;
    TRY(pool_trim(device));
    return open_at_once(device, native, role, out);
}

weft_status queue_open(weft_device *device, weft_queue **out) {
    return open_as(device, NULL, OWN_ROLE, out);
}

weft_status queue_companion(weft_queue *queue, weft_queue **out) {
    if (!queue->companion)
        TRY(error_do_without(open_at_once(queue->device, NULL, OWN_ROLE, &queue->companion)));
    *out = queue->companion ? queue->companion : queue;
    return WEFT_OK;
}

static weft_status drain(weft_queue *queue) {
    weft_device *device = queue->device;
    if (!plugin_is_asynchronous(device->plugin))
        return WEFT_OK;
    uint64_t number = queue->submitted;
    TRY(device_report(device, device->slots->queue_finish(queue->call.device, queue->call.queue)));
    queue_mark_done(queue, number);
    if (queue->track.is_on)
        trace_collect(queue);
    return WEFT_OK;
}

/* In one step, or another thread could leave a fence in the queue after it has drained. A failure has no
 * caller to go to. If it lasts, nothing will ever show when the queue's memory is free, so the device is
 * lost; but a plugin that is short of memory has waited as best it can. */
static void drain_and_shut(weft_queue *queue) {
    error_kept kept;
    error_set_aside(&kept);
    os_lock_take(&queue->life);
    weft_status status = drain(queue);
    if (status != WEFT_OK && !queue_is_done(queue, queue->submitted)) {
        status = drain(queue);
        if (status != WEFT_OK && status != WEFT_OUT_OF_MEMORY)
            queue->device->lost = true;
    }
    queue->is_open = false;
    os_lock_drop(&queue->life);
    error_bring_back(&kept);
}

void queue_close(weft_queue *queue) {
    drain_and_shut(queue);
    queue->is_users = false;
    /* A lent buffer may be waiting for the next operation. */
    queue_mark_done(queue, ++queue->submitted);
    if (queue->companion)
        queue_close(queue->companion);
    queue->companion = NULL;
    trace_close(queue);
    if (queue->device->slots->queue_destroy)
        queue->device->slots->queue_destroy(queue->call.device, queue->call.queue);
    reliance_end(queue);
    queue->claimed = queue->has_relied;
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

void queue_raise(_Atomic(uint64_t) *kept, uint64_t number) {
    uint64_t seen = *kept;
    while (seen < number && !atomic_compare_exchange_weak(kept, &seen, number))
        continue;
}

weft_status queue_drain(weft_queue *queue) {
    TRY(drain(queue));
    return reliance_check(queue, UINT64_MAX);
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
        status = on_device ? fence(follower, leader) : drain(leader);
    os_lock_drop(&leader->life);
    return status;
}

void queue_await(weft_queue *queue) {
    error_kept kept;
    error_set_aside(&kept);
    (void)queue_follow(NULL, queue);
    error_bring_back(&kept);
}

weft_status queue_create(weft_device *device, const uintptr_t *native, weft_queue **out) {
    weft_queue *queue = NULL;
    TRY(open_as(device, native, "queue", &queue));
    weft_device_retain(device);
    queue->is_shared = native != NULL;
    queue->is_users = true;
    queue->references = 1;
    weft_status status = lent_admit(queue);
    if (status == WEFT_OK)
        *out = queue;
    else
        weft_queue_release(queue);
    return status;
}

static weft_status create(weft_device *device, weft_queue **out) {
    if (!out)
        return FAIL_NULL("out");
    *out = NULL;
    TRY(device_check(device));
    return queue_create(device, NULL, out);
}

weft_status weft_queue_create(weft_device *device, weft_queue **out) {
    return error_publish("queue_create", create(device, out));
}

weft_status weft_queue_finish(weft_queue *queue) {
    weft_status status = queue_check(queue);
    return error_publish("queue_finish",
                         status == WEFT_OK ? wrapped_collect(queue->device, queue_drain(queue)) : status);
}

weft_queue *weft_queue_retain(weft_queue *queue) {
    if (queue)
        queue->references++;
    return queue;
}

bool queue_pin(weft_queue *queue) {
    if (queue->references == 0)
        return false;
    queue->pins++;
    if (queue->references > 0)
        return true;
    queue_unpin(queue);
    return false;
}

/* It may come between a failure and its report, and the owners of wrapped buffers may call Weft. */
void weft_queue_release(weft_queue *queue) {
    if (!queue || queue->device->plugin->orphaned || --queue->references > 0)
        return;
    while (queue->pins > 0)
        os_thread_yield();
    error_kept kept;
    error_set_aside(&kept);
    buffer_use_record *markers = wrapped_take_markers(queue);
    queue_close(queue);
    wrapped_pass(markers);
    wrapped_collect(queue->device, WEFT_OK);
    weft_device_release(queue->device);
    error_bring_back(&kept);
}

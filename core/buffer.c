#include "buffer.h"

#include <stdlib.h>

#include "error.h"
#include "lent.h"
#include "wrapped.h"

void buffer_place(weft_buffer *buffer, weft_memory memory) {
    bool is_address = device_has(buffer->device, WEFT_OFFER_HOST_MEMORY | WEFT_OFFER_ADDRESSES);
    buffer->memory = memory;
    buffer->space = is_address ? 0 : memory;
    buffer->origin = is_address ? memory : 0;
}

static weft_status allocate_memory(weft_buffer *buffer) {
    weft_device *device = buffer->device;
    const weft_backend *slots = device->slots;
    if (buffer->kind == POOL_DEVICE) {
        weft_memory memory = 0;
        TRY(slots->memory_alloc(device->native, buffer->capacity, &memory));
        buffer_place(buffer, memory);
        if (device_has(device, WEFT_OFFER_HOST_MEMORY))
            buffer->host = (void *)buffer->memory;
        return WEFT_OK;
    }
    if (slots->pinned_alloc)
        return slots->pinned_alloc(device->native, buffer->capacity, &buffer->host, &buffer->memory);
    buffer->host = malloc(buffer->capacity);
    return buffer->host ? WEFT_OK : FAIL_HOST_MEMORY(buffer->capacity);
}

weft_status buffer_allocate(weft_device *device, pool_kind kind, size_t capacity, weft_buffer **out) {
    weft_buffer *buffer = calloc(1, sizeof *buffer);
    if (!buffer)
        return FAIL_HOST_MEMORY(sizeof *buffer);
    buffer->device = device;
    buffer->kind = kind;
    buffer->capacity = capacity;
    weft_status status = allocate_memory(buffer);
    if (status != WEFT_OK) {
        free(buffer);
        return device_report(device, status);
    }
    *out = buffer;
    return WEFT_OK;
}

void buffer_free(weft_buffer *buffer) {
    weft_device *device = buffer->device;
    if (buffer->kind == POOL_DEVICE)
        device->slots->memory_free(device->native, buffer->memory, buffer->capacity);
    else if (device->slots->pinned_free)
        device->slots->pinned_free(device->native, buffer->host, buffer->memory);
    else
        free(buffer->host);
    buffer_free_struct(buffer);
}

void buffer_free_struct(weft_buffer *buffer) {
    for (buffer_use_record *use = buffer->uses, *rest = NULL; use; use = rest) {
        rest = use->next;
        free(use);
    }
    free(buffer);
}

/* Orders `follower`, or with NULL the host, after the work of the buffer's earlier lives. */
static weft_status follow_inherited(const weft_buffer *buffer, weft_queue *follower) {
    for (const buffer_use_record *use = buffer->uses; use; use = use->next) {
        if (use->queue == follower || queue_is_done(use->queue, use->inherited))
            continue;
        weft_status status = queue_follow(follower, use->queue);
        if (status != WEFT_OK && !queue_is_done(use->queue, use->inherited))
            return status;
    }
    return WEFT_OK;
}

bool buffer_is_settled(const weft_buffer *buffer, const weft_queue *except) {
    const buffer_use_record *use = buffer->uses;
    while (use && (use->queue == except || queue_is_done(use->queue, use->inherited)))
        use = use->next;
    return !use;
}

weft_status buffer_await(const weft_buffer *buffer) {
    return follow_inherited(buffer, NULL);
}

void buffer_settle(weft_buffer *buffer) {
    for (buffer_use_record *use = buffer->uses; use; use = use->next)
        use->latest = use->inherited = 0;
}

buffer_use_record *buffer_record_make(weft_buffer *buffer, weft_queue *queue) {
    buffer_use_record *use = buffer_record(buffer, queue);
    if (use)
        return use;
    use = malloc(sizeof *use);
    if (!use)
        return NULL;
    *use = (buffer_use_record){.queue = queue, .next = buffer->uses};
    while (!atomic_compare_exchange_weak(&buffer->uses, &use->next, use))
        continue;
    return use;
}

weft_status buffer_use_first(weft_buffer *buffer, weft_queue *queue) {
    buffer_use_record *use = buffer_record_make(buffer, queue);
    if (!use)
        return FAIL_HOST_MEMORY(sizeof *use);
    TRY(follow_inherited(buffer, queue));
    use->latest = queue_current(queue);
    return WEFT_OK;
}

weft_status buffer_hand_over(weft_buffer *buffer, const weft_queue *leader, weft_queue *follower) {
    buffer_use_record *use = buffer_record(buffer, leader);
    if (!use || use->latest == 0)
        return WEFT_OK;
    TRY(buffer_use(buffer, follower));
    use->latest = 0;
    return WEFT_OK;
}

/* Any use in this life came after all inherited work, and so stands for it from now on. */
static void end_life(weft_buffer *buffer) {
    bool used = false;
    for (const buffer_use_record *use = buffer->uses; use; use = use->next)
        used |= use->latest != 0;
    for (buffer_use_record *use = buffer->uses; use && used; use = use->next) {
        use->inherited = use->latest;
        use->latest = 0;
    }
    pool_put(buffer);
}

static void hand_out(weft_buffer *buffer, size_t bytes) {
    atomic_store_explicit(&buffer->references, 1, memory_order_relaxed);
    buffer->bytes = bytes;
    weft_device_retain(buffer->device);
}

static weft_status begin_life(weft_device *device, pool_kind kind, size_t bytes, weft_buffer **out) {
    TRY(pool_take(device, device_has(device, WEFT_OFFER_HOST_MEMORY) ? POOL_DEVICE : kind, bytes, out));
    hand_out(*out, bytes);
    return WEFT_OK;
}

weft_status buffer_spare_pinned(weft_device *device, size_t bytes, weft_buffer **out) {
    TRY(pool_take_spare(device, POOL_PINNED, bytes, out));
    if (*out)
        hand_out(*out, bytes);
    return WEFT_OK;
}

void buffer_make_temporary(weft_buffer *buffer, weft_queue *queue) {
    buffer->next = queue->temporaries;
    queue->temporaries = buffer;
}

weft_status buffer_temporary(weft_queue *queue, weft_device *device, pool_kind kind, size_t bytes,
                             weft_buffer **out) {
    TRY(begin_life(device, kind, bytes, out));
    buffer_make_temporary(*out, queue);
    return WEFT_OK;
}

/* It follows a buffer struct of no device, which only holds its place in the list. */
weft_status buffer_temporary_plain(weft_queue *queue, size_t bytes, void **out) {
    weft_buffer *head = malloc(sizeof *head + bytes);
    if (!head)
        return FAIL_HOST_MEMORY(bytes);
    head->device = NULL;
    buffer_make_temporary(head, queue);
    *out = head + 1;
    return WEFT_OK;
}

void buffer_end_temporary(weft_buffer *temporary) {
    if (temporary->device)
        weft_buffer_release(temporary);
    else
        free(temporary);
}

weft_status buffer_scratch(const weft_call *call, size_t bytes, weft_memory *out) {
    weft_queue *queue = (weft_queue *)call;
    weft_buffer *buffer = NULL;
    *out = 0;
    TRY(buffer_temporary(queue, queue->device, POOL_DEVICE, bytes, &buffer));
    TRY(buffer_use(buffer, queue));
    *out = buffer->memory;
    return WEFT_OK;
}

static weft_status create(weft_device *device, size_t bytes, weft_buffer **out) {
    if (!out)
        return FAIL_NULL("out");
    *out = NULL;
    TRY(device_check(device));
    return begin_life(device, POOL_DEVICE, bytes, out);
}

static weft_status create_pinned(weft_device *device, size_t bytes, void **host, weft_buffer **out) {
    if (host)
        *host = NULL;
    if (out)
        *out = NULL;
    if (!host || !out)
        return FAIL_NULL(host ? "out" : "host");
    TRY(device_check(device));
    weft_buffer *buffer = NULL;
    TRY(begin_life(device, POOL_PINNED, bytes, &buffer));
    /* The caller may write to it at once. */
    weft_status status = buffer_await(buffer);
    if (status != WEFT_OK) {
        weft_buffer_release(buffer);
        return status;
    }
    *host = buffer->host;
    *out = buffer;
    return WEFT_OK;
}

weft_status weft_buffer_create(weft_device *device, size_t bytes, weft_buffer **out) {
    return error_publish("buffer_create", create(device, bytes, out));
}

weft_status weft_buffer_create_pinned(weft_device *device, size_t bytes, void **host, weft_buffer **out) {
    return error_publish("buffer_create_pinned", create_pinned(device, bytes, host, out));
}

size_t weft_buffer_size(const weft_buffer *buffer) {
    return buffer ? buffer->bytes : 0;
}

weft_buffer *weft_buffer_retain(weft_buffer *buffer) {
    if (buffer)
        buffer->references++;
    return buffer;
}

void weft_buffer_release(weft_buffer *buffer) {
    if (!buffer || --buffer->references > 0)
        return;
    if (atomic_load_explicit(&buffer->is_lent, memory_order_relaxed))
        lent_end(buffer);
    if (buffer->kind == POOL_NONE) {
        wrapped_retire(buffer);
        return;
    }
    weft_device *device = buffer->device;
    end_life(buffer);
    weft_device_release(device);
}

#include "wrapped.h"

#include <stdlib.h>

#include "error.h"

typedef struct wrapped {
    weft_buffer buffer;
    uintptr_t native;
    wrapped_owner owner;
    atomic_size_t holds; /* its markers, and one until they have all been left */
} wrapped;

static weft_status adopt(wrapped *self) {
    weft_buffer *buffer = &self->buffer;
    weft_device *device = buffer->device;
    uintptr_t end = 0;
    if (!self->native)
        return FAIL(WEFT_INVALID_ARGUMENT, "the handle of %zu bytes is 0; pass a valid one", buffer->bytes);
    if (device_has(device, WEFT_OFFER_HOST_MEMORY)) {
        if (__builtin_add_overflow(self->native, buffer->bytes, &end))
            return FAIL(WEFT_INVALID_ARGUMENT, "%zu bytes at %p overflow the address space; check the size",
                        buffer->bytes, (void *)self->native);
        buffer->host = (void *)self->native;
        buffer_place(buffer, self->native);
        return WEFT_OK;
    }
    weft_wrapping given = {0};
    TRY(device_report(device,
                      device->slots->memory_wrap(device->native, self->native, buffer->bytes, &given)));
    buffer_place(buffer, given.memory);
    buffer->is_read_only |= given.flags & WEFT_WRAPPING_READ_ONLY;
    buffer->is_host_address = (given.flags & WEFT_WRAPPING_HOST_ADDRESS) && !buffer->space;
    if (given.whole && buffer->space) {
        buffer->space = given.whole;
        buffer->origin = given.start_bytes;
    }
    return WEFT_OK;
}

weft_status wrapped_create(weft_device *device, uintptr_t native, size_t bytes, bool is_read_only,
                           wrapped_owner owner, weft_buffer **out) {
    wrapped *self = malloc(sizeof *self);
    if (!self)
        return FAIL_HOST_MEMORY(sizeof *self);
    *self = (wrapped){
        {.references = 1, .device = device, .bytes = bytes, .kind = POOL_NONE, .is_read_only = is_read_only},
        .native = native,
        .owner = owner,
        .holds = 1,
    };
    weft_status status = bytes > 0 ? adopt(self) : WEFT_OK;
    if (status != WEFT_OK) {
        free(self);
        return status;
    }
    weft_device_retain(device);
    *out = &self->buffer;
    return WEFT_OK;
}

uintptr_t wrapped_native(const weft_buffer *buffer) {
    return ((const wrapped *)buffer)->native;
}

static void let_go(wrapped *self) {
    if (--self->holds > 0)
        return;
    weft_buffer *buffer = &self->buffer;
    weft_device *device = buffer->device;
    wrapped_owner owner = self->owner;
    if (buffer->memory && !buffer->host && !device->plugin->orphaned)
        device->slots->memory_unwrap(device->native, buffer->memory);
    buffer_free_struct(buffer);
    /* The owner may need the context that the device holds, to free the memory in. */
    if (owner.done)
        owner.done(owner.owner);
    weft_device_release(device);
}

/* A driver that has called its device lost may yet be running other queues' work, so that does not count. */
static bool has_ended(const buffer_use_record *use) {
    return use->queue->completed >= use->latest || use->queue->device->plugin->orphaned;
}

/* Under the lock, so that each queue's markers are listed in the order in which they pass. One with no event
 * passes when its operation is known to be done. */
static bool leave_marker(wrapped *self, buffer_use_record *use, bool with_event) {
    weft_queue *queue = use->queue;
    weft_device *device = queue->device;
    weft_backend_event *event = NULL;
    os_lock_take(&device->markers_lock);
    weft_status status =
        with_event ? device->slots->event_record(device->native, queue->call.queue, 0, &event) : WEFT_OK;
    if (device_report(device, status) == WEFT_OK) {
        use->marker = event;
        use->marked = &self->buffer;
        *(queue->markers ? &queue->last_marker->next_marker : &queue->markers) = use;
        queue->last_marker = use;
        self->holds++;
        device->markers++;
    }
    os_lock_drop(&device->markers_lock);
    return status == WEFT_OK;
}

static void follow(wrapped *self, buffer_use_record *use) {
    weft_queue *queue = use->queue;
    if (!queue_pin(queue)) {
        queue_await(queue);
        return;
    }
    if (!leave_marker(self, use, true) && queue_follow(NULL, queue) != WEFT_OK)
        leave_marker(self, use, false);
    error_clear();
    queue_unpin(queue);
}

void wrapped_retire(weft_buffer *buffer) {
    wrapped *self = (wrapped *)buffer;
    weft_device *device = weft_device_retain(buffer->device);
    for (buffer_use_record *use = buffer->uses; use; use = use->next)
        if (!has_ended(use))
            follow(self, use);
    wrapped_collect(device, WEFT_OK);
    let_go(self);
    weft_device_release(device);
}

static bool has_passed(weft_device *device, const buffer_use_record *use) {
    if (!use->marker || has_ended(use))
        return has_ended(use);
    bool done = false;
    weft_status status = device_report(device, device->slots->event_poll(device->native, use->marker, &done));
    error_clear();
    return status == WEFT_OK && done;
}

void wrapped_collect_passed(weft_device *device) {
    if (device->plugin->orphaned)
        return;
    buffer_use_record *passed = NULL, **end = &passed;
    os_lock_take(&device->markers_lock);
    for (weft_queue *queue = device->queues; queue; queue = queue->next) {
        while (queue->markers && has_passed(device, queue->markers)) {
            *end = queue->markers;
            end = &queue->markers->next_marker;
            queue->markers = *end;
            *end = NULL;
        }
    }
    os_lock_drop(&device->markers_lock);
    wrapped_pass(passed);
}

buffer_use_record *wrapped_take_markers(weft_queue *queue) {
    os_lock_take(&queue->device->markers_lock);
    buffer_use_record *markers = queue->markers;
    queue->markers = NULL;
    os_lock_drop(&queue->device->markers_lock);
    return markers;
}

void wrapped_pass(buffer_use_record *markers) {
    for (buffer_use_record *rest = NULL; markers; markers = rest) {
        rest = markers->next_marker;
        weft_device *device = markers->marked->device;
        if (markers->marker)
            device->slots->event_destroy(device->native, markers->marker);
        device->markers--;
        let_go((wrapped *)markers->marked);
    }
}

#include "interop.h"

#include "error.h"
#include "lent.h"
#include "selector.h"

static weft_status check_has_handles(const weft_device *device, const char *what) {
    if (device->slots->device_native)
        return WEFT_OK;
    return FAIL(WEFT_UNSUPPORTED, "%s has no native %s; use one that Weft makes", device->info.backend, what);
}

uintptr_t weft_device_native(const weft_device *device) {
    if (!device || !device->slots->device_native || device->plugin->orphaned)
        return 0;
    return device->slots->device_native(device->native);
}

uintptr_t weft_queue_native(const weft_queue *queue) {
    if (!queue || !queue->device->slots->queue_native || queue->device->plugin->orphaned)
        return 0;
    ((weft_queue *)queue)->is_shared = true;
    return queue->device->slots->queue_native(queue->call.device, queue->call.queue);
}

weft_status interop_buffer_native(weft_buffer *buffer, uintptr_t *out) {
    if (!buffer)
        return FAIL_NULL("buffer");
    weft_device *device = buffer->device;
    TRY(device_check(device));
    TRY(buffer->host || buffer->kind == POOL_NONE ? WEFT_OK : check_has_handles(device, "memory"));
    TRY(lent_begin(buffer));
    if (buffer->kind == POOL_NONE)
        *out = wrapped_native(buffer);
    else
        *out = buffer->host ? (uintptr_t)buffer->host
                            : device->slots->memory_native(device->native, buffer->memory);
    return WEFT_OK;
}

uintptr_t weft_buffer_native(weft_buffer *buffer) {
    uintptr_t native = 0;
    error_publish("buffer_native", interop_buffer_native(buffer, &native));
    return native;
}

static weft_status wrap_device(const char *backend, uintptr_t context, uintptr_t handle, weft_device **out) {
    if (!out)
        return FAIL_NULL("out");
    *out = NULL;
    weft_device *any = NULL, *offered = NULL;
    TRY(selector_backend(backend, NULL, &any));
    TRY(check_has_handles(any, "context"));
    TRY(any->plugin->orphaned ? device_check(any) : WEFT_OK);
    if (!context)
        return FAIL_NULL("context");
    uint32_t ordinal = 0;
    bool is_usual = false;
    TRY(any->slots->device_find(context, handle, &ordinal, &is_usual));
    TRY(selector_backend(backend, &ordinal, &offered));
    return is_usual ? device_open(offered, out) : device_open_in(offered, context, handle, out);
}

weft_status weft_device_wrap(const char *backend, uintptr_t context, uintptr_t device, weft_device **out) {
    return error_publish("device_wrap", wrap_device(backend, context, device, out));
}

static weft_status wrap_queue(weft_device *device, uintptr_t native, weft_queue **out) {
    if (!out)
        return FAIL_NULL("out");
    *out = NULL;
    TRY(device_check(device));
    TRY(check_has_handles(device, "queue"));
    return queue_create(device, &native, out);
}

weft_status weft_queue_wrap(weft_device *device, uintptr_t native, weft_queue **out) {
    return error_publish("queue_wrap", wrap_queue(device, native, out));
}

weft_status interop_buffer_wrap(weft_device *device, uintptr_t native, size_t bytes, bool is_read_only,
                                wrapped_owner owner, weft_buffer **out) {
    if (!out)
        return FAIL_NULL("out");
    *out = NULL;
    TRY(wrapped_collect(device, device_check(device)));
    TRY(device_has(device, WEFT_OFFER_HOST_MEMORY) ? WEFT_OK : check_has_handles(device, "memory"));
    return wrapped_create(device, native, bytes, is_read_only, owner, out);
}

weft_status weft_buffer_wrap(weft_device *device, uintptr_t native, size_t bytes, void (*done)(void *),
                             void *owner, weft_buffer **out) {
    return error_publish(
        "buffer_wrap", interop_buffer_wrap(device, native, bytes, false, (wrapped_owner){done, owner}, out));
}

weft_status weft_buffer_wrap_read_only(weft_device *device, uintptr_t native, size_t bytes,
                                       void (*done)(void *), void *owner, weft_buffer **out) {
    return error_publish("buffer_wrap",
                         interop_buffer_wrap(device, native, bytes, true, (wrapped_owner){done, owner}, out));
}

/* The async plugin with native handles. A queue's or memory's handle is that plugin's own name for it. Each
 * of its two devices has one usual context; any other context, which is a twin of device 0, borrows device 1.
 */
#include "native.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

enum { WRAPS_MAX = 64 };

native_control native;

static const weft_host *host;
static weft_backend inner;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    weft_backend_device *device;
    uintptr_t context;
} opened[2];
static weft_backend_queue *wrapped_queues[WRAPS_MAX];

static weft_status open_in(uint32_t ordinal, uintptr_t context, weft_backend_device **out) {
    weft_status status = inner.device_open(ordinal, out);
    pthread_mutex_lock(&lock);
    if (status == WEFT_OK) {
        opened[ordinal].device = *out;
        opened[ordinal].context = context;
    }
    pthread_mutex_unlock(&lock);
    return status;
}

static weft_status device_open(uint32_t ordinal, weft_backend_device **out) {
    return open_in(ordinal, NATIVE_USUAL_CONTEXT + ordinal, out);
}

static weft_status device_wrap(uint32_t ordinal, uintptr_t context, uintptr_t device,
                               weft_backend_device **out) {
    if (ordinal != 0 || device != 0)
        abort();
    return open_in(1, context, out);
}

static weft_status device_find(uintptr_t context, uintptr_t device, uint32_t *ordinal, bool *is_usual) {
    if (context == NATIVE_STRANGER)
        return host->fail(WEFT_INVALID_ARGUMENT, "that is no context");
    *ordinal = (uint32_t)device;
    *is_usual = context == NATIVE_USUAL_CONTEXT + device;
    return WEFT_OK;
}

static uintptr_t device_native(weft_backend_device *device) {
    pthread_mutex_lock(&lock);
    uintptr_t context = opened[opened[1].device == device].context;
    pthread_mutex_unlock(&lock);
    return context;
}

static uintptr_t queue_native(weft_backend_device *device, weft_backend_queue *queue) {
    (void)device;
    return (uintptr_t)queue;
}

static uintptr_t memory_native(weft_backend_device *device, weft_memory memory) {
    (void)device;
    return memory;
}

static bool replace_wrapped(const weft_backend_queue *old, weft_backend_queue *new) {
    size_t at = 0;
    pthread_mutex_lock(&lock);
    while (at < WRAPS_MAX && wrapped_queues[at] != old)
        at++;
    if (at < WRAPS_MAX)
        wrapped_queues[at] = new;
    pthread_mutex_unlock(&lock);
    return at < WRAPS_MAX;
}

static weft_status queue_wrap(weft_backend_device *device, uintptr_t handle, weft_backend_queue **out) {
    (void)device;
    if (handle == NATIVE_STRANGER || !replace_wrapped(NULL, (weft_backend_queue *)handle))
        return host->fail(WEFT_INVALID_ARGUMENT, "the queue is of another context");
    *out = (weft_backend_queue *)handle;
    return WEFT_OK;
}

static void queue_destroy(weft_backend_device *device, weft_backend_queue *queue) {
    if (!replace_wrapped(queue, NULL))
        inner.queue_destroy(device, queue);
}

static weft_status memory_wrap(weft_backend_device *device, uintptr_t handle, size_t bytes,
                               weft_wrapping *out) {
    (void)device;
    if (handle == 0 || bytes == 0 || out->memory || out->flags || out->whole || out->start_bytes)
        abort();
    if (handle == NATIVE_STRANGER)
        return host->fail(WEFT_INVALID_ARGUMENT, "the memory is of another context");
    out->memory = handle;
    out->flags = native.wrapping_flags;
    native.wrapped++;
    return WEFT_OK;
}

static void memory_unwrap(weft_backend_device *device, weft_memory memory) {
    (void)device;
    (void)memory;
    native.wrapped--;
}

static weft_status event_poll(weft_backend_device *device, weft_backend_event *event, bool *done) {
    if (native.first_is_lost && device == opened[0].device)
        return host->fail(WEFT_DEVICE_LOST, "planted fault");
    return inner.event_poll(device, event, done);
}

const weft_backend *weft_backend_entry(const weft_host *given) {
    static weft_backend table;
    void *library = dlopen(ASYNC_PATH, RTLD_NOW);
    if (!library)
        return NULL;
    host = given;
    typedef const weft_backend *entry_point(const weft_host *);
    table = inner = *((entry_point *)host->library_function(library, "weft_backend_entry"))(host);
    table.name = "native";
    table.device_open = device_open;
    table.queue_destroy = queue_destroy;
    table.event_poll = event_poll;
    table.device_native = device_native;
    table.queue_native = queue_native;
    table.memory_native = memory_native;
    table.device_find = device_find;
    table.device_wrap = device_wrap;
    table.queue_wrap = queue_wrap;
    table.memory_wrap = memory_wrap;
    table.memory_unwrap = native.lacks_a_slot ? NULL : memory_unwrap;
    return &table;
}

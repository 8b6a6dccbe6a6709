#include "pool.h"

#include <inttypes.h>
#include <stdlib.h>

#include "error.h"
#include "wrapped.h"

enum {
    SMALLEST_GRANULE = 256,
    LARGEST_GRANULE = 2 << 20,
    IDLE_SHARE =
        4 /* a pool that must grow first sheds its idle buffers if over 1/4 of the memory is in them */
};

static os_lock lock = OS_LOCK_INIT;

void pool_lock(void) {
    os_lock_take(&lock);
}

void pool_unlock(void) {
    os_lock_drop(&lock);
}

/* A class is 2^step_bits bytes wide. bytes is at least SMALLEST_GRANULE. */
static unsigned step_bits(size_t bytes) {
    return 63 - (unsigned)__builtin_clzll(bytes) - POOL_STEP_BITS;
}

static size_t class_of(size_t capacity) {
    return ((size_t)step_bits(capacity) << POOL_STEP_BITS) + (capacity >> step_bits(capacity));
}

/* Small sizes round up to a class's edge, so that any buffer of the class fits. Large ones waste less. */
static size_t capacity_for(size_t bytes, uint64_t limit) {
    size_t granule = bytes < SMALLEST_GRANULE ? 0 : (size_t)1 << step_bits(bytes);
    granule = granule < SMALLEST_GRANULE ? SMALLEST_GRANULE : granule;
    granule = granule > LARGEST_GRANULE ? LARGEST_GRANULE : granule;
    size_t rounded = bytes == 0 ? granule : (bytes + granule - 1) & -granule;
    return rounded < bytes || (rounded > limit && bytes >= SMALLEST_GRANULE) ? bytes : rounded;
}

static weft_buffer *reuse(pool *self, size_t capacity) {
    weft_buffer *found = NULL;
    pool_lock();
    for (size_t first = class_of(capacity), at = first; at <= first + 1 && !found; at++) {
        weft_buffer **link = &self->idle[at];
        while (*link && (*link)->capacity < capacity)
            link = &(*link)->next;
        found = *link;
        if (found) {
            *link = found->next;
            self->idle_bytes -= found->capacity;
        }
    }
    pool_unlock();
    return found;
}

void pool_put(weft_buffer *buffer) {
    pool *self = &buffer->device->pools[buffer->kind];
    weft_buffer **head = &self->idle[class_of(buffer->capacity)];
    pool_lock();
    buffer->next = *head;
    *head = buffer;
    self->idle_bytes += buffer->capacity;
    pool_unlock();
}

/* Counts memory as held, unless the device would then be over-full: drivers and kernels that allocate
 * lazily would say yes now, and fail or kill the process at first use. */
static weft_status reserve(weft_device *device, pool_kind kind, size_t capacity) {
    pool *self = &device->pools[kind];
    uint64_t total = device->info.memory_bytes;
    pool_lock();
    uint64_t held = self->held_bytes;
    bool fits = kind == POOL_PINNED || capacity <= total - held;
    self->held_bytes += fits ? capacity : 0;
    pool_unlock();
    if (fits)
        return WEFT_OK;
    return FAIL(WEFT_OUT_OF_MEMORY, "buffers already hold %" PRIu64 " of its %" PRIu64 " bytes", held, total);
}

static void unreserve(weft_device *device, pool_kind kind, size_t capacity) {
    pool_lock();
    device->pools[kind].held_bytes -= capacity;
    pool_unlock();
}

static weft_status allocate(weft_device *device, pool_kind kind, size_t capacity, weft_buffer **out) {
    TRY(reserve(device, kind, capacity));
    weft_status status = buffer_allocate(device, kind, capacity, out);
    if (status != WEFT_OK)
        unreserve(device, kind, capacity);
    return status;
}

static weft_buffer *take_all(pool *self) {
    weft_buffer *all = NULL;
    pool_lock();
    for (size_t at = 0; at < POOL_CLASSES; at++) {
        while (self->idle[at]) {
            weft_buffer *buffer = self->idle[at];
            self->idle[at] = buffer->next;
            buffer->next = all;
            all = buffer;
        }
    }
    self->idle_bytes = 0;
    pool_unlock();
    return all;
}

typedef enum trim_mode {
    TRIM_SETTLED, /* only the buffers that need no wait */
    TRIM_ALL,     /* but for those whose wait fails */
    TRIM_CLOSING  /* those too, since there is no later chance */
} trim_mode;

static weft_status trim(weft_device *device, trim_mode mode) {
    weft_status status = WEFT_OK;
    for (pool_kind kind = 0; kind < POOL_KINDS; kind++) {
        for (weft_buffer *buffer = take_all(&device->pools[kind]), *rest = NULL; buffer; buffer = rest) {
            rest = buffer->next;
            weft_status waited = mode == TRIM_SETTLED ? WEFT_OK : buffer_await(buffer);
            status = status == WEFT_OK ? waited : status;
            if (mode == TRIM_SETTLED ? buffer_is_settled(buffer, NULL)
                                     : waited == WEFT_OK || mode == TRIM_CLOSING) {
                unreserve(device, kind, buffer->capacity);
                buffer_free(buffer);
            } else {
                pool_put(buffer);
            }
        }
    }
    return status;
}

weft_status pool_trim(weft_device *device) {
    return trim(device, TRIM_ALL);
}

weft_status pool_trim_for(const weft_call *call) {
    return pool_trim(((const weft_queue *)call)->device);
}

static bool is_hoarding(const weft_device *device, pool_kind kind) {
    pool_lock();
    uint64_t idle = device->pools[kind].idle_bytes;
    pool_unlock();
    return idle > device->info.memory_bytes / IDLE_SHARE;
}

static weft_status take_at_once(weft_device *device, pool_kind kind, size_t capacity, weft_buffer **out) {
    *out = reuse(&device->pools[kind], capacity);
    if (*out)
        return WEFT_OK;
    if (is_hoarding(device, kind))
        TRY(trim(device, TRIM_SETTLED));
    return allocate(device, kind, capacity, out);
}

weft_status pool_take_spare(weft_device *device, pool_kind kind, size_t bytes, weft_buffer **out) {
    uint64_t limit = device->info.max_buffer_bytes;
    *out = NULL;
    if (bytes > limit)
        return WEFT_OK;
    return error_do_without(take_at_once(device, kind, capacity_for(bytes, limit), out));
}

weft_status pool_take(weft_device *device, pool_kind kind, size_t bytes, weft_buffer **out) {
    const weft_device_info *info = &device->info;
    if (bytes > info->max_buffer_bytes)
        return FAIL(WEFT_OUT_OF_MEMORY,
                    "%zu bytes is more than the %" PRIu64 " that one buffer of %s can hold; split the data",
                    bytes, info->max_buffer_bytes, info->selector);
    size_t capacity = capacity_for(bytes, info->max_buffer_bytes);
    weft_status status = take_at_once(device, kind, capacity, out);
    if (status == WEFT_OUT_OF_MEMORY) {
        TRY(pool_trim(device));
        status = allocate(device, kind, capacity, out);
    }
    if (status == WEFT_OUT_OF_MEMORY)
        error_set("no room for %zu bytes on %s (%s); release some buffers, or work in smaller parts", bytes,
                  info->selector, error_pending());
    return status;
}

void pool_close(weft_device *device) {
    error_kept kept;
    error_set_aside(&kept);
    (void)trim(device, TRIM_CLOSING);
    error_bring_back(&kept);
}

static weft_status trim_device(weft_device *device) {
    TRY(device_check(device));
    TRY(wrapped_collect(device, pool_trim(device)));
    return device_check(device);
}

weft_status weft_device_trim(weft_device *device) {
    return error_publish("device_trim", trim_device(device));
}

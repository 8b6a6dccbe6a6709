/* A buffer of another library's memory. Its last release waits for nothing: it leaves a marker in each queue
 * that may still be using the memory, and the owner is told when the last marker is seen to have passed. */
#ifndef CORE_WRAPPED_H
#define CORE_WRAPPED_H

#include "buffer.h"

typedef struct wrapped_owner {
    void (*done)(void *owner);
    void *owner;
} wrapped_owner;

weft_status wrapped_create(weft_device *device, uintptr_t native, size_t bytes, bool is_read_only,
                           wrapped_owner owner, weft_buffer **out);

/* What it was made from. */
uintptr_t wrapped_native(const weft_buffer *buffer);

/* These may call the user's code, so the caller is in no operation, and holds no lock and no pending error.
 */

/* At the last release. */
void wrapped_retire(weft_buffer *buffer);

void wrapped_collect_passed(weft_device *device);

/* Ends a call that has learnt of the device's progress, and returns `status`. */
static inline weft_status wrapped_collect(weft_device *device, weft_status status) {
    if (status == WEFT_OK && atomic_load_explicit(&device->markers, memory_order_relaxed) > 0)
        wrapped_collect_passed(device);
    return status;
}

/* Around the closing of a queue, which makes all its markers pass. */
buffer_use_record *wrapped_take_markers(weft_queue *queue);
void wrapped_pass(buffer_use_record *markers);

#endif

/* A buffer struct stays with its memory through many lives, each from a create to the last release.
 *
 * It remembers the last operation that used it on each queue. A release waits for nothing: the next life
 * inherits those operations, and each queue is ordered after the unfinished ones at its first use of the
 * buffer. So reuse on one queue costs no driver call at all. */
#ifndef CORE_BUFFER_H
#define CORE_BUFFER_H

#include "queue.h"

struct weft_buffer {
    atomic_size_t references;
    weft_device *device;
    size_t bytes, capacity;
    pool_kind kind;
    weft_memory memory; /* for pinned memory, the plugin's handle */
    void *host;         /* its address, if the host can reach it */
    _Atomic(struct buffer_use_record *) uses;
    weft_buffer *next; /* in the pool, or among a queue's temporaries */
};

/* The driver's memory and the struct, for the pool. */
weft_status buffer_allocate(weft_device *device, pool_kind kind, size_t capacity, weft_buffer **out);
void buffer_free(weft_buffer *buffer);

/* Call in an operation, before any of its work that touches the buffer. NULL, for plain host memory, does
 * nothing. */
weft_status buffer_use(weft_buffer *buffer, weft_queue *queue);

/* Whether the work of the buffer's earlier lives is known to be done. */
bool buffer_is_settled(const weft_buffer *buffer);

/* Waits on the host for the work of the buffer's earlier lives. */
weft_status buffer_await(const weft_buffer *buffer);

/* A buffer of `device` that lasts until the queue's operation ends. */
weft_status buffer_temporary(weft_queue *queue, weft_device *device, pool_kind kind, size_t bytes,
                             weft_buffer **out);

/* weft_host.scratch */
weft_status buffer_scratch(const weft_call *call, size_t bytes, weft_memory *out);

#endif

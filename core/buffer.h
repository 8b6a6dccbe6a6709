/* A buffer struct stays with its memory through many lives, each from a create to the last release.
 *
 * It remembers the last operation that used it on each queue. A release waits for nothing: the next life
 * inherits those operations, and each queue is ordered after the unfinished ones at its first use of the
 * buffer. So reuse on one queue costs no driver call at all. */
#ifndef CORE_BUFFER_H
#define CORE_BUFFER_H

#include "queue.h"

/* Written only in that queue's operations and at the last release, so it needs no lock of its own. */
typedef struct buffer_use_record {
    weft_queue *queue;
    uint64_t latest;    /* the last operation in this life, or 0 */
    uint64_t inherited; /* the last in earlier lives that may still matter, or 0 */
    struct buffer_use_record *next;

    /* After a wrapped buffer's last release; see wrapped.h. */
    weft_backend_event *marker;
    weft_buffer *marked;
    struct buffer_use_record *next_marker; /* in that queue */
} buffer_use_record;

struct weft_buffer {
    atomic_size_t references;
    weft_device *device;
    size_t bytes, capacity;
    pool_kind kind;
    weft_memory memory; /* for pinned memory, the plugin's handle */
    void *host;         /* its address, if the host can reach it */
    _Atomic(buffer_use_record *) uses;
    weft_buffer *next; /* in the pool, or among a queue's temporaries */

    /* Wrapped buffers may share bytes with others. Those of one device can if their spaces are equal. */
    weft_memory space;    /* 0 for addresses */
    uintptr_t origin;     /* where the buffer starts in it */
    bool is_host_address; /* so a host view can share them too */
    bool is_read_only;
    atomic_bool is_lent; /* see lent.h */
};

/* The driver's memory and the struct, for the pool. */
weft_status buffer_allocate(weft_device *device, pool_kind kind, size_t capacity, weft_buffer **out);
void buffer_free(weft_buffer *buffer);
void buffer_free_struct(weft_buffer *buffer);

/* Sets its memory, and the place of that. */
void buffer_place(weft_buffer *buffer, weft_memory memory);

/* buffer_record, which it makes if there is none. NULL if there is no memory for one. */
buffer_use_record *buffer_record_make(weft_buffer *buffer, weft_queue *queue);

/* buffer_use, where the queue has not used the buffer in this life. */
weft_status buffer_use_first(weft_buffer *buffer, weft_queue *queue);

static inline buffer_use_record *buffer_record(const weft_buffer *buffer, const weft_queue *queue) {
    buffer_use_record *use = buffer->uses;
    while (use && use->queue != queue)
        use = use->next;
    return use;
}

/* Call in an operation, before any of its work that touches the buffer. NULL, for plain host memory, does
 * nothing. */
static inline weft_status buffer_use(weft_buffer *buffer, weft_queue *queue) {
    if (!buffer)
        return WEFT_OK;
    buffer_use_record *use = buffer_record(buffer, queue);
    if (__builtin_expect(!use || use->latest == 0, 0))
        return buffer_use_first(buffer, queue);
    use->latest = queue_current(queue);
    return WEFT_OK;
}

/* Whether the work of the buffer's earlier lives is known to be done, or is in the queue `except`. */
bool buffer_is_settled(const weft_buffer *buffer, const weft_queue *except);

/* Waits on the host for the work of the buffer's earlier lives. */
weft_status buffer_await(const weft_buffer *buffer);

/* Forgets the work of this life and the earlier ones, which the only holder has seen end. */
void buffer_settle(weft_buffer *buffer);

/* Counts the leader's use of the buffer as that of a queue that has just followed it, in its operation. */
weft_status buffer_hand_over(weft_buffer *buffer, const weft_queue *leader, weft_queue *follower);

/* Pinned memory that a call can do without: NULL, where pool_take_spare has none. */
weft_status buffer_spare_pinned(weft_device *device, size_t bytes, weft_buffer **out);

/* Leaves the buffer's release to the end of the queue's operation. */
void buffer_make_temporary(weft_buffer *buffer, weft_queue *queue);

/* A buffer of `device` that lasts until the queue's operation ends. */
weft_status buffer_temporary(weft_queue *queue, weft_device *device, pool_kind kind, size_t bytes,
                             weft_buffer **out);

/* Plain host memory that lasts as long. */
weft_status buffer_temporary_plain(weft_queue *queue, size_t bytes, void **out);

void buffer_end_temporary(weft_buffer *temporary);

/* weft_host.scratch */
weft_status buffer_scratch(const weft_call *call, size_t bytes, weft_memory *out);

#endif

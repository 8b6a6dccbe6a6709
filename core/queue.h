/* A queue numbers its operations, so that memory can remember its last use without an event.
 *
 * A queue struct is never freed: its device reuses it, and the numbers go on rising. So a pair of queue
 * and number can be asked about at any later time, and holds no reference. */
#ifndef CORE_QUEUE_H
#define CORE_QUEUE_H

#include <weft/queue.h>

#include "device.h"
#include "trace.h"

struct weft_queue {
    weft_call call; /* first, so that a plugin's pointer to it leads back here */
    weft_device *device;
    weft_queue *next; /* of the device's */
    atomic_bool claimed;
    atomic_bool is_shared;    /* other libraries have its native handle */
    atomic_bool is_users;     /* until its work has ended, after the last release */
    atomic_size_t references; /* 0 for those that the core keeps for itself */
    atomic_size_t pins;       /* the last release waits until there are none */

    os_lock turn;             /* held through a whole operation; a relay's or companion's under another's */
    weft_buffer *temporaries; /* released when the operation ends */

    weft_queue *companion; /* runs a long call's downloads beside its uploads; made on first need */

    os_lock life; /* keeps `is_open` as it is for a thread with no reference; only the trace locks under it */
    bool is_open;

    _Atomic(uint64_t) submitted; /* the last operation to have ended on the host */
    _Atomic(uint64_t) completed; /* and the last known to be done on the device */

    _Atomic(uint64_t) lent_after;                    /* see lent.h */
    struct buffer_use_record *markers, *last_marker; /* see wrapped.h; under the device's markers_lock */
    trace_track track;

    /* See reliance.h. A queue that has failed so is never reused, since its events may outlive it. */
    atomic_bool has_relied;
    os_lock reliance_lock; /* for the rest */
    struct reliance *relied_on;
    const weft_device *failed_by;
    uint64_t failed_from;
};

void queue_reset_locks(weft_queue *queue);

/* A queue for the user. It wraps *native, unless that is NULL. */
weft_status queue_create(weft_device *device, const uintptr_t *native, weft_queue **out);

/* Keeps a queue open for a moment, unless the user does not hold it. A reference would not do: the user's
 * last release would return without having waited for the queue's work. */
bool queue_pin(weft_queue *queue);

static inline void queue_unpin(weft_queue *queue) {
    queue->pins--;
}

/* A queue for the core itself. These two leave all references alone. Closing waits for the queue's work. */
weft_status queue_open(weft_device *device, weft_queue **out);
void queue_close(weft_queue *queue);

/* In an operation: gives the queue's companion, or the queue itself if the driver has none to spare. */
weft_status queue_companion(weft_queue *queue, weft_queue **out);

/* Refuses a NULL queue or a lost device. */
weft_status queue_check(const weft_queue *queue);

/* Whether a call can take the short way (direct.h): queue_check would pass, and there is no trace to write.
 */
static inline bool queue_is_direct(const weft_queue *queue) {
    return queue && !queue->track.is_on && !device_is_gone(queue->device);
}

/* Releases early the temporaries made since `kept` was the newest. All their work has been submitted. */
void queue_release_temporaries(weft_queue *queue, const weft_buffer *kept);

/* The number of the operation under way. */
static inline uint64_t queue_current(const weft_queue *queue) {
    return queue->submitted + 1;
}

/* Around each operation. queue_end returns `status`. */
static inline void queue_begin(weft_queue *queue) {
    os_lock_take(&queue->turn);
}

static inline weft_status queue_end(weft_queue *queue, weft_status status) {
    if (queue->track.is_on)
        trace_end_all(queue, status);
    uint64_t number = queue_current(queue);
    atomic_store_explicit(&queue->submitted, number, memory_order_release);
    if (!plugin_is_asynchronous(queue->device->plugin))
        atomic_store_explicit(&queue->completed, number, memory_order_release);
    if (queue->temporaries)
        queue_release_temporaries(queue, NULL);
    os_lock_drop(&queue->turn);
    return status;
}

/* A lost device runs nothing more, nor does the parent's in a forked child, so that counts as done. */
static inline bool queue_is_done(const weft_queue *queue, uint64_t number) {
    return queue->completed >= number || device_is_gone(queue->device);
}

/* Makes one of a queue's numbers at least `number`. */
void queue_raise(_Atomic(uint64_t) *kept, uint64_t number);

static inline void queue_mark_done(weft_queue *queue, uint64_t number) {
    queue_raise(&queue->completed, number);
}

/* Waits on the host for the work submitted so far. The caller keeps the queue open. */
weft_status queue_drain(weft_queue *queue);

/* Orders what follows after the work submitted so far to `leader`, which may have been closed. What
 * follows is the later work of `follower`, which is in an operation, or if that is NULL, the caller's. */
weft_status queue_follow(weft_queue *follower, weft_queue *leader);

/* queue_follow on the host, for a release, which cannot fail. A loss is latched for the next call that can.
 */
void queue_await(weft_queue *queue);

#endif

/* Moving elements between any two places, within an operation of `queue`. */
#ifndef CORE_TRANSFER_H
#define CORE_TRANSFER_H

#include "queue.h"

/* The views are checked, not empty, of one type and shape, and share no byte. `to` may have a stride of 0
 * where `from` has. Plain host memory is done with on return, after a failure too. */
weft_status transfer(weft_queue *queue, const weft_view *from, const weft_view *to);

/* Likewise, for the one that the user asked for, which a trace does not show as staging. */
weft_status transfer_asked(weft_queue *queue, const weft_view *from, const weft_view *to);

/* Around a copy that the user did not ask for. The second returns `status`. */
static inline void transfer_trace_begin(weft_queue *queue, const weft_view *from, const weft_view *to) {
    TRACE(queue, "staging copy", "staging", TRACE_VIEW("from", from), TRACE_VIEW("to", to));
}

static inline weft_status transfer_trace_end(weft_queue *queue, weft_status status) {
    if (queue->track.is_on)
        trace_end(queue, status);
    return status;
}

/* Has another queue do it, after this one's work so far. This one does not wait for it. */
weft_status transfer_beside(weft_queue *queue, weft_queue *other, const weft_view *from, const weft_view *to);

/* A temporary on the queue's device for the elements of `like`: dense, or else laid out as they are. */
weft_status transfer_temporary(weft_queue *queue, const weft_view *like, bool dense, weft_view *out);

/* A temporary that is laid out as `like` is, and is on the host if that has more than a chunk there. */
weft_status transfer_aside(weft_queue *queue, const weft_view *like, weft_view *out);

/* A view of the given shape, local to the queue's device, with `value` in every element. The value lives
 * until the work is done, so nothing waits for it to be read. */
weft_status transfer_constant(weft_queue *queue, const void *value, const weft_view *like, weft_view *out);

#endif

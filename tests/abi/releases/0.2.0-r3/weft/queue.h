/* Queues and events.
 *
 * A queue runs its work in order. On a GPU a call returns before its work is done, unless it names plain
 * host memory, builds a kernel on first use, waits for another driver, or has to empty the pool to find
 * memory. Different queues run independently: where one reads what another writes, order them with an
 * event. If a device is lost before work that another's queue waited for, that queue's waits fail too. */
#ifndef WEFT_QUEUE_H
#define WEFT_QUEUE_H

#include <weft/status.h>

WEFT_BEGIN_DECLS

WEFT_API weft_status weft_queue_create(weft_device *device, weft_queue **out);

/* Returns when all the work given to the queue before this call is done. */
WEFT_API weft_status weft_queue_finish(weft_queue *queue);

/* Holds the queue's later work back until the event, of any queue or device, is done. */
WEFT_API weft_status weft_queue_wait(weft_queue *queue, weft_event *event);

WEFT_API weft_queue *weft_queue_retain(weft_queue *queue);

/* The last release waits for the queue's work. */
WEFT_API void weft_queue_release(weft_queue *queue);

/* An event is done when all the work given to the queue before it is. */
WEFT_API weft_status weft_event_record(weft_queue *queue, weft_event **out);
WEFT_API weft_status weft_event_wait(weft_event *event);

/* Never blocks. Polling alone is enough for an event to become done. */
WEFT_API weft_status weft_event_poll(weft_event *event, bool *done);

/* Waits for two events of one device, and gives the device's time from start to end. */
WEFT_API weft_status weft_event_elapsed(weft_event *start, weft_event *end, double *seconds);

WEFT_API weft_event *weft_event_retain(weft_event *event);
WEFT_API void weft_event_release(weft_event *event);

WEFT_END_DECLS

#endif

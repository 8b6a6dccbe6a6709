/* A queue that waits for another device, with no help from the host, may go on though a fault has dropped the
 * work that it waited for. So it keeps each such event, and those that the queues it waits for keep, until
 * that is seen to have passed. If one never will, every later wait for the queue gives WEFT_DEVICE_LOST. That
 * is of the other device, so it must not reach device_report. */
#ifndef CORE_RELIANCE_H
#define CORE_RELIANCE_H

#include "event.h"

/* In an operation. The event is of a device that cooperates with the queue's. */
weft_status reliance_wait(weft_queue *queue, weft_event *event);

weft_status reliance_check_all(weft_queue *queue, uint64_t number);

/* After the host has waited for the queue's operations up to `number`. The queue may have been closed. */
static inline weft_status reliance_check(weft_queue *queue, uint64_t number) {
    return atomic_load_explicit(&queue->has_relied, memory_order_relaxed) ? reliance_check_all(queue, number)
                                                                          : WEFT_OK;
}

/* When the queue has ended its work for good. */
void reliance_end(weft_queue *queue);

#endif

#ifndef CORE_EVENT_H
#define CORE_EVENT_H

#include "queue.h"

struct weft_event {
    atomic_size_t references;
    weft_device *device;
    weft_queue *queue; /* with `number`, the operation that it follows; not a reference */
    uint64_t number;
    weft_backend_event *native;
    int64_t nanoseconds; /* in its place, on a synchronous backend */
};

/* flags: of weft_event_flag */
weft_status event_create(weft_queue *queue, uint32_t flags, weft_event **out);

#endif

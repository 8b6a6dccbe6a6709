/* The async plugin's queues and events. One lock guards them all. */
#ifndef WEFT_TESTS_STREAM_H
#define WEFT_TESTS_STREAM_H

#include "driver.h"

struct weft_backend_device {
    weft_offer offer;
    atomic_bool is_open, is_lost;
    atomic_size_t objects, bytes;
};

/* NULL if the system has no thread for it. */
weft_backend_queue *stream_create(weft_backend_device *device);
void stream_destroy(weft_backend_queue *queue);
weft_backend_device *stream_device(const weft_backend_queue *queue);

/* Around a slot that takes a weft_call, to catch two at once. */
void stream_enter(const weft_call *call);
void stream_leave(const weft_call *call);

void stream_submit(weft_backend_queue *queue, const work *task);
void stream_wait(weft_backend_queue *queue, weft_backend_event *event);
void stream_finish(weft_backend_queue *queue);

/* Returns when the device's queues have dropped all their work. */
void stream_lose(weft_backend_device *device);

void stream_hold(void);
bool stream_release(void);

struct weft_backend_event {
    weft_backend_device *device;
    bool is_timed;
    atomic_bool is_done;
    bool is_void; /* the work before it was dropped */
    double seconds;
    atomic_size_t references;
};

weft_backend_event *mark_record(weft_backend_queue *queue, bool is_timed);
void mark_await(const weft_backend_event *event);
void mark_release(weft_backend_event *event);

#endif

#include "trace.h"

#include <stdio.h>
#include <stdlib.h>

#include "error.h"
#include "queue.h"

/* A moment in a queue's order. */
typedef struct trace_mark {
    struct trace_mark *next;
    struct trace_span *span;
    weft_backend_event *event; /* NULL where there is only the host's clock */
    int64_t at;                /* when it was left, and once it has passed, when it did */
} trace_mark;

typedef struct trace_span {
    trace_mark start, end;
    struct trace_span *outer;
    char *label;
    weft_status status;
} trace_span;

static _Atomic(weft_queue *) traced;

/* Gives the event's time on the host's clock, if the device can tell how long after the last one it came. */
static bool measure(weft_queue *queue, weft_backend_event *event, int64_t *out) {
    const trace_track *track = &queue->track;
    double seconds = 0;
    if (!event || !track->passed ||
        queue->device->slots->event_elapsed(queue->call.device, track->passed, event, &seconds) != WEFT_OK)
        return false;
    *out = track->passed_at + (seconds > 0 ? (int64_t)(seconds * 1e9) : 0);
    return true;
}

static void forget(const weft_queue *queue, weft_backend_event **event) {
    if (*event)
        queue->device->slots->event_destroy(queue->call.device, *event);
    *event = NULL;
}

static int64_t earlier(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int64_t later(int64_t a, int64_t b) {
    return a > b ? a : b;
}

/* An operation starts after it is given and before it is seen to, which keeps the two clocks together. Inside
 * an operation only the device's counts, so that lengths are its own. */
static void pass(weft_queue *queue, trace_mark *mark) {
    trace_track *track = &queue->track;
    trace_span *span = mark->span;
    int64_t at = track->passed_at;
    bool is_measured = measure(queue, mark->event, &at);
    if (is_measured && (span->outer || mark == &span->end))
        mark->at = at;
    else
        mark->at = later(later(mark->at, track->passed_at), earlier(at, os_nanoseconds()));
    forget(queue, &track->passed);
    track->passed = mark->event;
    track->passed_at = mark->at;
    if (mark != &span->end)
        return;
    bool is_devices = is_measured || !plugin_is_asynchronous(queue->device->plugin);
    trace_file_add(&track->lane, span->label, span->start.at, mark->at, is_devices ? "device" : "host",
                   span->status == WEFT_OK ? NULL : weft_status_name(span->status));
    free(span->label);
    free(span);
}

/* With `is_last`, the marks that have not passed get the host's times. */
static void collect(weft_queue *queue, bool is_last) {
    trace_track *track = &queue->track;
    weft_device *device = queue->device;
    error_kept kept;
    error_set_aside(&kept);
    os_lock_take(&track->lock);
    for (trace_mark *mark = NULL; (mark = track->oldest);) {
        bool done = !mark->event;
        bool is_known = done || device_report(device, device->slots->event_poll(
                                                          queue->call.device, mark->event, &done)) == WEFT_OK;
        if (is_known && !done && !is_last)
            break;
        if (!is_known || !done)
            forget(queue, &mark->event);
        track->oldest = mark->next;
        pass(queue, mark);
    }
    if (is_last)
        forget(queue, &track->passed);
    os_lock_drop(&track->lock);
    error_bring_back(&kept);
}

void trace_collect(weft_queue *queue) {
    collect(queue, false);
}

static void collect_at_exit(void) {
    for (weft_queue *queue = traced; queue; queue = queue->track.next)
        collect(queue, true);
}

/* Ties the device's clock to the host's, by an event in a new queue: the traced one may be busy already. */
static void anchor(weft_queue *queue) {
    const weft_backend *slots = queue->device->slots;
    weft_backend_device *device = queue->call.device;
    trace_track *track = &queue->track;
    weft_backend_queue *idle = NULL;
    weft_backend_event *event = NULL;
    if (!slots->event_record || !slots->event_elapsed || !slots->queue_create ||
        device_report(queue->device, slots->queue_create(device, &idle)) != WEFT_OK)
        return;
    int64_t now = os_nanoseconds();
    if (device_report(queue->device, slots->event_record(device, idle, WEFT_EVENT_TIMED, &event)) != WEFT_OK)
        event = NULL;
    if (device_report(queue->device, slots->queue_finish(device, idle)) != WEFT_OK)
        forget(queue, &event);
    slots->queue_destroy(device, idle);
    os_lock_take(&track->lock);
    track->passed = event;
    track->passed_at = now;
    os_lock_drop(&track->lock);
}

static void enlist(weft_queue *queue) {
    trace_track *track = &queue->track;
    track->is_listed = true;
    os_lock_reset(&track->lock);
    track->next = traced;
    while (!atomic_compare_exchange_weak(&traced, &track->next, queue))
        continue;
    /* Again each time, so that it runs before the handlers of every driver that has a queue. */
    (void)atexit(collect_at_exit);
}

void trace_open(weft_queue *queue, const char *role) {
    static atomic_uint count;
    trace_track *track = &queue->track;
    track->is_on = trace_file_is_on();
    if (!track->is_on)
        return;
    track->lane = (trace_lane){0};
    snprintf(track->lane.name, sizeof track->lane.name, "%s %s %u", queue->device->info.selector, role,
             ++count);
    if (!track->is_listed)
        enlist(queue);
    anchor(queue);
    error_clear();
}

void trace_close(weft_queue *queue) {
    if (queue->track.is_on)
        collect(queue, true);
}

static void leave(weft_queue *queue, trace_span *span, trace_mark *mark) {
    trace_track *track = &queue->track;
    weft_device *device = queue->device;
    *mark = (trace_mark){.span = span, .at = os_nanoseconds()};
    if (plugin_is_asynchronous(device->plugin) && device->slots->event_elapsed && !device->lost &&
        device_report(device, device->slots->event_record(queue->call.device, queue->call.queue,
                                                          WEFT_EVENT_TIMED, &mark->event)) != WEFT_OK)
        mark->event = NULL;
    os_lock_take(&track->lock);
    *(track->oldest ? &track->newest->next : &track->oldest) = mark;
    track->newest = mark;
    os_lock_drop(&track->lock);
}

void trace_begin(weft_queue *queue, const char *name, const char *category, const trace_field *fields) {
    trace_track *track = &queue->track;
    error_kept kept;
    error_set_aside(&kept);
    char *label = track->dropped == 0 && trace_file_is_on() ? trace_label(name, category, fields) : NULL;
    trace_span *span = label ? malloc(sizeof *span) : NULL;
    if (span) {
        *span = (trace_span){.outer = track->innermost, .label = label};
        track->innermost = span;
        leave(queue, span, &span->start);
    } else {
        track->dropped++;
        free(label);
    }
    error_bring_back(&kept);
}

void trace_end(weft_queue *queue, weft_status status) {
    trace_track *track = &queue->track;
    if (track->dropped > 0) {
        track->dropped--;
        return;
    }
    error_kept kept;
    error_set_aside(&kept);
    trace_span *span = track->innermost;
    track->innermost = span->outer;
    span->status = status;
    leave(queue, span, &span->end);
    error_bring_back(&kept);
}

void trace_end_all(weft_queue *queue, weft_status status) {
    while (queue->track.dropped > 0 || queue->track.innermost)
        trace_end(queue, status);
    trace_collect(queue);
}

int64_t trace_host_begin(void) {
    return trace_file_is_on() ? os_nanoseconds() : 0;
}

void trace_host_end(int64_t began, const char *name, const char *subject) {
    static _Thread_local trace_lane lane = {.name = "host thread"};
    if (began == 0)
        return;
    int64_t ended = os_nanoseconds();
    error_kept kept;
    error_set_aside(&kept);
    char *label = trace_label(name, "host", (const trace_field[]){TRACE_TEXT("subject", subject), {0}});
    if (label)
        trace_file_add(&lane, label, began, ended, "host", NULL);
    free(label);
    error_bring_back(&kept);
}

/* What has not been written is the parent's to write. */
void trace_reset_after_fork(void) {
    trace_file_reset_after_fork();
    for (weft_queue *queue = traced; queue; queue = queue->track.next) {
        trace_track *track = &queue->track;
        os_lock_reset(&track->lock);
        track->innermost = NULL;
        track->dropped = 0;
        track->oldest = NULL;
        track->passed = NULL;
    }
}

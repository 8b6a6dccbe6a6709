#include "event.h"

#include <stdlib.h>

#include "error.h"
#include "reliance.h"
#include "wrapped.h"

static bool is_native(const weft_event *event) {
    return plugin_is_asynchronous(event->device->plugin);
}

static weft_status check_event(const char *name, const weft_event *event) {
    return event ? device_check(event->device) : FAIL_NULL(name);
}

static weft_status record_native(weft_event *event, uint32_t flags) {
    const weft_call *call = &event->queue->call;
    return event->device->slots->event_record(call->device, call->queue, flags, &event->native);
}

weft_status event_create(weft_queue *queue, uint32_t flags, weft_event **out) {
    weft_event *event = calloc(1, sizeof *event);
    if (!event)
        return FAIL_HOST_MEMORY(sizeof *event);
    weft_device *device = queue->device;
    event->references = 1;
    event->device = device;
    event->queue = queue;
    event->number = queue->submitted;

    weft_status status = WEFT_OK;
    if (is_native(event))
        status = record_native(event, flags);
    else
        event->nanoseconds = os_nanoseconds();
    if (status == WEFT_OUT_OF_MEMORY && (status = pool_trim(device)) == WEFT_OK)
        status = record_native(event, flags);
    if (status != WEFT_OK) {
        free(event);
        return device_report(device, status);
    }
    weft_device_retain(device);
    *out = event;
    return WEFT_OK;
}

static weft_status record(weft_queue *queue, weft_event **out) {
    if (!out)
        return FAIL_NULL("out");
    *out = NULL;
    TRY(queue_check(queue));
    return event_create(queue, WEFT_EVENT_TIMED, out);
}

static weft_status note_done(const weft_event *event) {
    queue_mark_done(event->queue, event->number);
    return reliance_check(event->queue, event->number);
}

static weft_status wait_on_host(const char *name, weft_event *event) {
    TRY(check_event(name, event));
    weft_device *device = event->device;
    if (is_native(event)) {
        TRY(device_report(device, device->slots->event_wait(device->native, event->native)));
        TRY(note_done(event));
    }
    return wrapped_collect(device, WEFT_OK);
}

static weft_status wait_on_queue(weft_queue *queue, weft_event *event) {
    TRY(queue_check(queue));
    TRY(check_event("event", event));
    weft_device *device = queue->device;
    if (!is_native(event))
        return WEFT_OK;
    if (!devices_cooperate(device, event->device)) {
        int64_t began = trace_host_begin();
        weft_status status = wait_on_host("event", event);
        trace_host_end(began, "wait", event->device->info.selector);
        return status;
    }
    queue_begin(queue);
    TRACE(queue, "wait", "call", TRACE_TEXT("for", event->device->info.selector));
    return queue_end(queue, reliance_wait(queue, event));
}

static weft_status poll(weft_event *event, bool *done) {
    if (!done)
        return FAIL_NULL("done");
    *done = false;
    TRY(check_event("event", event));
    weft_device *device = event->device;
    bool reached = true;
    if (is_native(event))
        TRY(device_report(device, device->slots->event_poll(device->native, event->native, &reached)));
    if (reached)
        TRY(note_done(event));
    *done = reached;
    return wrapped_collect(device, WEFT_OK);
}

static weft_status measure(weft_event *start, weft_event *end, double *seconds) {
    if (!seconds)
        return FAIL_NULL("seconds");
    TRY(check_event("start", start));
    TRY(check_event("end", end));
    weft_device *device = start->device;
    if (device != end->device)
        return FAIL(WEFT_INVALID_ARGUMENT, "start is of %s but end is of %s; record both on one device",
                    device->info.selector, end->device->info.selector);
    if (!is_native(start)) {
        *seconds = (double)(end->nanoseconds - start->nanoseconds) * 1e-9;
        return WEFT_OK;
    }
    if (!device->slots->event_elapsed)
        return FAIL(WEFT_UNSUPPORTED, "%s has no timer; use the host's clock around weft_queue_finish",
                    device->info.selector);
    TRY(wait_on_host("start", start));
    TRY(wait_on_host("end", end));
    return device_report(device,
                         device->slots->event_elapsed(device->native, start->native, end->native, seconds));
}

weft_status weft_event_record(weft_queue *queue, weft_event **out) {
    return error_publish("event_record", record(queue, out));
}

weft_status weft_event_wait(weft_event *event) {
    return error_publish("event_wait", wait_on_host("event", event));
}

weft_status weft_queue_wait(weft_queue *queue, weft_event *event) {
    return error_publish("queue_wait", wait_on_queue(queue, event));
}

weft_status weft_event_poll(weft_event *event, bool *done) {
    return error_publish("event_poll", poll(event, done));
}

weft_status weft_event_elapsed(weft_event *start, weft_event *end, double *seconds) {
    return error_publish("event_elapsed", measure(start, end, seconds));
}

weft_event *weft_event_retain(weft_event *event) {
    if (event)
        event->references++;
    return event;
}

void weft_event_release(weft_event *event) {
    if (!event || --event->references > 0)
        return;
    weft_device *device = event->device;
    if (is_native(event) && !device->plugin->orphaned)
        device->slots->event_destroy(device->native, event->native);
    free(event);
    weft_device_release(device);
}

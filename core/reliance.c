#include "reliance.h"

#include <stdlib.h>

#include "error.h"

typedef struct reliance {
    struct reliance *next;
    weft_event *event;
    uint64_t number; /* of the operation that waited */
} reliance;

static void forget(reliance *list) {
    for (reliance *rest = NULL; list; list = rest) {
        rest = list->next;
        weft_event_release(list->event);
        free(list);
    }
}

static bool is_decided(weft_queue *queue, const reliance *each) {
    weft_device *device = each->event->device;
    bool done = false;
    if (device_report(device, device->slots->event_poll(device->native, each->event->native, &done)) ==
        WEFT_OK)
        return done;
    if (device->lost && !queue->failed_by) {
        queue->failed_by = device;
        queue->failed_from = each->number;
    }
    return device->lost;
}

/* The queue passes its waits in order. The caller holds its reliance_lock. */
static reliance *take_decided(weft_queue *queue) {
    error_kept kept;
    error_set_aside(&kept);
    reliance *decided = NULL;
    while (queue->relied_on && is_decided(queue, queue->relied_on)) {
        reliance *oldest = queue->relied_on;
        queue->relied_on = oldest->next;
        oldest->next = decided;
        decided = oldest;
    }
    error_bring_back(&kept);
    return decided;
}

weft_status reliance_wait(weft_queue *queue, weft_event *event) {
    TRY(device_report(queue->device, queue->device->slots->queue_wait(&queue->call, event->native)));
    if (event->device == queue->device)
        return WEFT_OK;
    reliance *added = malloc(sizeof *added);
    if (!added)
        return FAIL_HOST_MEMORY(sizeof *added);
    *added = (reliance){.event = weft_event_retain(event), .number = queue_current(queue)};
    os_lock_take(&queue->reliance_lock);
    reliance *decided = take_decided(queue);
    *(queue->relied_on ? &queue->last_relied_on->next : &queue->relied_on) = added;
    queue->last_relied_on = added;
    queue->has_relied = true;
    os_lock_drop(&queue->reliance_lock);
    forget(decided);
    return WEFT_OK;
}

weft_status reliance_check_all(weft_queue *queue, uint64_t number) {
    os_lock_take(&queue->reliance_lock);
    reliance *decided = take_decided(queue);
    const weft_device *lost = number >= queue->failed_from ? queue->failed_by : NULL;
    os_lock_drop(&queue->reliance_lock);
    forget(decided);
    if (!lost)
        return WEFT_OK;
    return FAIL(
        WEFT_DEVICE_LOST,
        "this queue's work waited for %s, which was lost to a fault, so its results may be wrong; go on "
        "with a new queue",
        lost->info.selector);
}

void reliance_end(weft_queue *queue) {
    os_lock_take(&queue->reliance_lock);
    reliance *decided = take_decided(queue), *others = queue->relied_on;
    queue->relied_on = NULL;
    queue->has_relied = queue->failed_by != NULL;
    os_lock_drop(&queue->reliance_lock);
    forget(decided);
    forget(others);
}

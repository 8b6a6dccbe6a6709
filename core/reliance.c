#include "reliance.h"

#include <stdlib.h>

#include "error.h"

/* A queue has one for each other queue at most, since a later event stands for the earlier ones. */
typedef struct reliance {
    struct reliance *next;
    weft_event *event;
    uint64_t number; /* of the first operation that needs it */
} reliance;

static weft_status push(reliance **list, weft_event *event, uint64_t number) {
    reliance *added = malloc(sizeof *added);
    if (!added)
        return FAIL_HOST_MEMORY(sizeof *added);
    *added = (reliance){*list, weft_event_retain(event), number};
    *list = added;
    return WEFT_OK;
}

static void move_first(reliance **from, reliance **to) {
    reliance *moved = *from;
    *from = moved->next;
    moved->next = *to;
    *to = moved;
}

/* With no lock held, since a release may close a device. */
static void forget(reliance *list) {
    for (reliance *rest = NULL; list; list = rest) {
        rest = list->next;
        weft_event_release(list->event);
        free(list);
    }
}

/* ---- Under the queue's reliance_lock */

static void fail_from(weft_queue *queue, const weft_device *lost, uint64_t number) {
    if (!lost || (queue->failed_by && queue->failed_from <= number))
        return;
    queue->failed_by = lost;
    queue->failed_from = number;
}

static const weft_device *failure_at(const weft_queue *queue, uint64_t number) {
    return number >= queue->failed_from ? queue->failed_by : NULL;
}

static bool is_decided(weft_queue *queue, const reliance *each) {
    weft_device *device = each->event->device;
    bool done = false;
    if (device_report(device, device->slots->event_poll(device->native, each->event->native, &done)) ==
        WEFT_OK)
        return done;
    bool is_lost = device->lost;
    fail_from(queue, is_lost ? device : NULL, each->number);
    return is_lost;
}

static reliance *take_decided(weft_queue *queue) {
    error_kept kept;
    error_set_aside(&kept);
    reliance *decided = NULL;
    for (reliance **at = &queue->relied_on; *at;)
        if (is_decided(queue, *at))
            move_first(at, &decided);
        else
            at = &(*at)->next;
    error_bring_back(&kept);
    return decided;
}

/* Moves the first of *added to the queue's list, or to *spare once the list's own has the later event. */
static void merge_first(weft_queue *queue, reliance **added, reliance **spare) {
    reliance *kept = queue->relied_on;
    weft_event *event = (*added)->event;
    while (kept && kept->event->queue != event->queue)
        kept = kept->next;
    if (kept && kept->event->number <= event->number) {
        (*added)->event = kept->event;
        kept->event = event;
    }
    move_first(added, kept ? spare : &queue->relied_on);
}

/* ---- */

/* Lists what a wait for the event relies on, and gives the device that has failed it already, if one has. */
static weft_status gather(const weft_queue *queue, weft_event *event, reliance **out,
                          const weft_device **lost) {
    weft_queue *leader = event->queue;
    weft_status status = event->device == queue->device ? WEFT_OK : push(out, event, queue_current(queue));
    os_lock_take(&leader->reliance_lock);
    *lost = failure_at(leader, event->number);
    for (const reliance *each = leader->relied_on; each && status == WEFT_OK; each = each->next)
        if (each->number <= event->number && each->event->device != queue->device)
            status = push(out, each->event, queue_current(queue));
    os_lock_drop(&leader->reliance_lock);
    return status;
}

weft_status reliance_wait(weft_queue *queue, weft_event *event) {
    TRY(device_report(queue->device, queue->device->slots->queue_wait(&queue->call, event->native)));
    if (event->device == queue->device && !event->queue->has_relied)
        return WEFT_OK;
    reliance *added = NULL;
    const weft_device *lost = NULL;
    weft_status status = gather(queue, event, &added, &lost);
    os_lock_take(&queue->reliance_lock);
    reliance *spare = take_decided(queue);
    while (added)
        merge_first(queue, &added, &spare);
    fail_from(queue, lost, queue_current(queue));
    queue->has_relied = true;
    os_lock_drop(&queue->reliance_lock);
    forget(spare);
    return status;
}

weft_status reliance_check_all(weft_queue *queue, uint64_t number) {
    os_lock_take(&queue->reliance_lock);
    reliance *decided = take_decided(queue);
    const weft_device *lost = failure_at(queue, number);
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

/* Queues that run nothing until something waits for it, so that a fault of order shows every time. */
#include "planted.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct entry {
    struct entry *next;
    const weft_backend_queue *queue;
    uint64_t number;
    work work;
} entry;

struct weft_backend_queue {
    uint64_t last; /* the number of its newest entry */
};

struct weft_backend_event {
    const weft_backend_queue *queue; /* only compared, since it may have gone */
    uint64_t last;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static entry *pending, **end = &pending;
static uint64_t submitted;

static void *allocate(size_t bytes) {
    void *memory = calloc(1, bytes);
    if (!memory)
        abort();
    return memory;
}

static weft_status submit(const weft_call *call, work task) {
    entry *added = allocate(sizeof *added);
    pthread_mutex_lock(&lock);
    call->queue->last = ++submitted;
    *added = (entry){NULL, call->queue, submitted, task};
    *end = added;
    end = &added->next;
    pthread_mutex_unlock(&lock);
    return WEFT_OK;
}

static weft_status run_until(const weft_backend_queue *queue, uint64_t last) {
    pthread_mutex_lock(&lock);
    for (end = &pending; *end;) {
        entry *each = *end;
        if (each->queue != queue || each->number > last) {
            end = &each->next;
            continue;
        }
        work_run(each->work);
        *end = each->next;
        free(each);
    }
    pthread_mutex_unlock(&lock);
    return WEFT_OK;
}

static weft_status queue_create(weft_backend_device *device, weft_backend_queue **out) {
    (void)device;
    *out = allocate(sizeof **out);
    return WEFT_OK;
}

static void queue_destroy(weft_backend_device *device, weft_backend_queue *queue) {
    (void)device;
    free(queue);
}

static weft_status queue_finish(weft_backend_device *device, weft_backend_queue *queue) {
    (void)device;
    return run_until(queue, UINT64_MAX);
}

static weft_status queue_wait(const weft_call *call, weft_backend_event *event) {
    (void)call;
    return planted("ignored-wait") ? WEFT_OK : run_until(event->queue, event->last);
}

static weft_status event_record(weft_backend_device *device, weft_backend_queue *queue, uint32_t flags,
                                weft_backend_event **out) {
    (void)device;
    *out = allocate(sizeof **out);
    pthread_mutex_lock(&lock);
    **out = (weft_backend_event){queue, queue->last};
    pthread_mutex_unlock(&lock);
    /* The user's events alone, so that the core's own waits do not give the fault away. */
    if (flags & WEFT_EVENT_TIMED && (*out)->last && planted("early-event"))
        (*out)->last--;
    return WEFT_OK;
}

static weft_status event_wait(weft_backend_device *device, weft_backend_event *event) {
    (void)device;
    return run_until(event->queue, event->last);
}

static weft_status event_poll(weft_backend_device *device, weft_backend_event *event, bool *done) {
    *done = !planted("endless-poll");
    return planted("early-poll") ? WEFT_OK : event_wait(device, event);
}

static void event_destroy(weft_backend_device *device, weft_backend_event *event) {
    (void)device;
    free(event);
}

static weft_status upload(const weft_call *call, const weft_transfer_task *task) {
    return submit(call, (work){SLOT_UPLOAD, .transfer = *task});
}

static weft_status download(const weft_call *call, const weft_transfer_task *task) {
    return submit(call, (work){SLOT_DOWNLOAD, .transfer = *task});
}

static weft_status copy(const weft_call *call, const weft_copy_task *task) {
    return submit(call, (work){SLOT_COPY, .copy = *task});
}

static weft_status add(const weft_call *call, const weft_add_task *task) {
    if (task->dtype == WEFT_I64 && planted("offered-type-refused"))
        return planted_host->fail(WEFT_UNSUPPORTED, "no i64 after all");
    return submit(call, (work){SLOT_ADD, .add = *task});
}

static weft_status scan(const weft_call *call, const weft_scan_task *task) {
    return submit(call, (work){SLOT_SCAN, .scan = *task});
}

static weft_status reduce(const weft_call *call, const weft_reduce_task *task) {
    return submit(call, (work){SLOT_REDUCE, .reduce = *task});
}

static weft_status matmul(const weft_call *call, const weft_matmul_task *task) {
    return submit(call, (work){SLOT_MATMUL, .matmul = *task});
}

void queue_install(weft_backend *table) {
    table->queue_create = queue_create;
    table->queue_destroy = queue_destroy;
    table->queue_finish = queue_finish;
    table->queue_wait = queue_wait;
    table->event_record = event_record;
    table->event_wait = event_wait;
    table->event_poll = event_poll;
    table->event_destroy = event_destroy;
    table->upload = upload;
    table->download = download;
    table->copy = copy;
    table->add = add;
    table->scan = scan;
    table->reduce = reduce;
    table->matmul = matmul;
}

#include "stream.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

typedef struct step {
    work task;
    weft_backend_event *signals, *awaits; /* with either of these there is no task */
    struct step *next;
} step;

struct weft_backend_queue {
    weft_backend_device *device;
    pthread_t worker;
    step *first, *last; /* a step stays first while it runs */
    size_t submitted, completed;
    bool is_held, is_closing;
    /* Several of the core's queues may wrap this one, each with its own call. */
    _Atomic(const weft_call *) in_slot;
    weft_backend_queue *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static weft_backend_queue *queues;
static bool gate_is_shut;

static void unlock_and_wake(void) {
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}

static bool can_run(const weft_backend_queue *queue) {
    if (!queue->first || queue->device->is_lost)
        return queue->first != NULL;
    return !(gate_is_shut && queue->is_held) && (!queue->first->awaits || queue->first->awaits->is_done);
}

static void dawdle(unsigned *seed) {
    if (rand_r(seed) % 8 == 0)
        nanosleep(&(struct timespec){.tv_nsec = rand_r(seed) % 200000}, NULL);
}

static void complete_first(weft_backend_queue *queue) {
    step *done = queue->first;
    for (size_t i = 0; i < done->task.use_count; i++)
        done->task.uses[i]->users--;
    if (done->signals) {
        struct timespec now;
        clock_gettime(CLOCK_MONOTONIC, &now);
        done->signals->seconds = (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
        done->signals->is_void = queue->device->is_lost;
        done->signals->is_done = true;
    }
    /* The core relies on the driver for this: it has no other way to learn that the data never came. */
    if (done->awaits && done->awaits->is_done && done->awaits->is_void)
        queue->device->is_lost = true;
    mark_release(done->signals ? done->signals : done->awaits);
    queue->first = done->next;
    queue->completed++;
    free(done);
}

static void *run_queue(void *argument) {
    weft_backend_queue *queue = argument;
    unsigned seed = (unsigned)(uintptr_t)queue;
    pthread_mutex_lock(&lock);
    while (!queue->is_closing) {
        if (!can_run(queue)) {
            pthread_cond_wait(&changed, &lock);
            continue;
        }
        const step *next = queue->first;
        pthread_mutex_unlock(&lock);
        dawdle(&seed);
        if (!next->signals && !next->awaits && !queue->device->is_lost)
            work_run(&next->task);
        pthread_mutex_lock(&lock);
        complete_first(queue);
        pthread_cond_broadcast(&changed);
    }
    pthread_mutex_unlock(&lock);
    return NULL;
}

/* One round of a host's wait, with the lock held. */
static void wait_for_progress(void) {
    const weft_backend_queue *runnable = queues;
    while (runnable && !can_run(runnable))
        runnable = runnable->next;
    if (runnable) {
        pthread_cond_wait(&changed, &lock);
        return;
    }
    GUARANTEED(gate_is_shut); /* or else queues are waiting for each other */
    gate_is_shut = false;
    pthread_cond_broadcast(&changed);
}

weft_backend_queue *stream_create(weft_backend_device *device) {
    weft_backend_queue *queue = driver_memory(sizeof *queue);
    queue->device = device;
    if (pthread_create(&queue->worker, NULL, run_queue, queue) != 0) {
        free(queue);
        return NULL;
    }
    pthread_mutex_lock(&lock);
    queue->next = queues;
    queues = queue;
    pthread_mutex_unlock(&lock);
    return queue;
}

void stream_destroy(weft_backend_queue *queue) {
    pthread_mutex_lock(&lock);
    GUARANTEED(!queue->first && !queue->in_slot);
    weft_backend_queue **link = &queues;
    while (*link != queue)
        link = &(*link)->next;
    *link = queue->next;
    queue->is_closing = true;
    unlock_and_wake();
    pthread_join(queue->worker, NULL);
    free(queue);
}

weft_backend_device *stream_device(const weft_backend_queue *queue) {
    return queue->device;
}

void stream_enter(const weft_call *call) {
    GUARANTEED(atomic_exchange(&call->queue->in_slot, call) != call);
}

void stream_leave(const weft_call *call) {
    call->queue->in_slot = NULL;
}

static void push(weft_backend_queue *queue, step contents) {
    step *added = driver_memory(sizeof *added);
    *added = contents;
    pthread_mutex_lock(&lock);
    *(queue->first ? &queue->last->next : &queue->first) = added;
    queue->last = added;
    queue->submitted++;
    unlock_and_wake();
}

void stream_submit(weft_backend_queue *queue, const work *task) {
    for (size_t i = 0; i < task->use_count; i++)
        task->uses[i]->users++;
    push(queue, (step){.task = *task});
}

void stream_wait(weft_backend_queue *queue, weft_backend_event *event) {
    event->references++;
    push(queue, (step){.awaits = event});
}

void stream_finish(weft_backend_queue *queue) {
    pthread_mutex_lock(&lock);
    for (size_t goal = queue->submitted; queue->completed < goal;)
        wait_for_progress();
    pthread_mutex_unlock(&lock);
}

static bool has_work(const weft_backend_device *device) {
    for (const weft_backend_queue *queue = queues; queue; queue = queue->next)
        if (queue->device == device && queue->first)
            return true;
    return false;
}

void stream_lose(weft_backend_device *device) {
    pthread_mutex_lock(&lock);
    device->is_lost = true;
    pthread_cond_broadcast(&changed);
    while (has_work(device))
        wait_for_progress();
    pthread_mutex_unlock(&lock);
}

void stream_hold(void) {
    pthread_mutex_lock(&lock);
    gate_is_shut = true;
    for (weft_backend_queue *queue = queues; queue; queue = queue->next)
        queue->is_held = true;
    pthread_mutex_unlock(&lock);
}

bool stream_release(void) {
    pthread_mutex_lock(&lock);
    bool was_shut = gate_is_shut;
    gate_is_shut = false;
    unlock_and_wake();
    return was_shut;
}

weft_backend_event *mark_record(weft_backend_queue *queue, bool is_timed) {
    weft_backend_event *event = driver_memory(sizeof *event);
    event->device = queue->device;
    event->is_timed = is_timed;
    event->references = 2; /* the caller's and the step's */
    push(queue, (step){.signals = event});
    return event;
}

void mark_await(const weft_backend_event *event) {
    pthread_mutex_lock(&lock);
    while (!event->is_done)
        wait_for_progress();
    pthread_mutex_unlock(&lock);
}

void mark_release(weft_backend_event *event) {
    if (event && --event->references == 0)
        free(event);
}

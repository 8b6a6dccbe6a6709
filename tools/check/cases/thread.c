/* Any thread may use any handle. */
#include "job.h"

#include <pthread.h>

#define MAX_THREADS 6

static void *allocate(void *work) {
    *(job *)work = job_create(job_long());
    return NULL;
}

static void *launch(void *work) {
    job_submit(work, suite.queue);
    return NULL;
}

static void *read_back(void *argument) {
    const job *work = argument;
    suite_expect(suite.queue, work->out, work->want);
    return NULL;
}

static void *release(void *work) {
    job_destroy(work);
    CHECK_OK(weft_device_trim(suite.device));
    return NULL;
}

static void each_step_on_its_own_thread(void) {
    void *(*const steps[])(void *) = {allocate, launch, read_back, release};
    job work;
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        pthread_t thread;
        CHECK(pthread_create(&thread, NULL, steps[i], &work) == 0);
        CHECK(pthread_join(thread, NULL) == 0);
    }
}

typedef struct worker {
    pthread_t thread;
    uint64_t seed;
    weft_queue *queue;
    const job *shared; /* whose input all the workers read */
} worker;

static void scan_and_reduce(const worker *self) {
    size_t count = random_size(self->shared->count);
    weft_buffer *buffer;
    CHECK_OK(weft_buffer_create(suite.device, count * sizeof(uint32_t), &buffer));
    weft_view in = weft_slice(self->shared->in, 0, 0, count), out = weft_vector(buffer, WEFT_U32, count);
    uint32_t total = 0;
    CHECK_OK(weft_copy(self->queue, in, layout_reverse(out, 0)));
    CHECK_OK(weft_scan(self->queue, WEFT_SUM, WEFT_INCLUSIVE, layout_reverse(out, 0), out));
    CHECK_OK(weft_reduce(self->queue, WEFT_SUM, in, weft_host_scalar(&total, WEFT_U32)));
    CHECK_EQUAL(total, self->shared->want[count - 1]);
    suite_expect(self->queue, out, self->shared->want);
    /* Leaves work in flight on memory that another thread is about to get. */
    CHECK_OK(weft_add(self->queue, in, in, out));
    weft_buffer_release(buffer);
}

static void multiply(const worker *self) {
    enum { SIDE = 6 };
    float a[SIDE][SIDE], c[SIDE][SIDE] = {{0}}, scale = (float)random_size(100);
    for (size_t i = 0; i < SIDE; i++)
        for (size_t j = 0; j < SIDE; j++)
            a[i][j] = scale * (float)i;
    weft_view in = weft_host_matrix(a, WEFT_F32, SIDE, SIDE);
    CHECK_OK(weft_matmul(self->queue, in, weft_transpose(in), weft_host_matrix(c, WEFT_F32, SIDE, SIDE)));
    for (size_t i = 0; i < SIDE; i++)
        for (size_t j = 0; j < SIDE; j++)
            CHECK(c[i][j] == scale * scale * (float)(SIDE * i * j));
}

static void *work_alongside(void *argument) {
    const worker *self = argument;
    random_seed(self->seed, "worker");
    for (size_t round = 0; round < suite_scale(2, 40); round++) {
        weft_event *event;
        scan_and_reduce(self);
        CHECK_OK(weft_event_record(self->queue, &event));
        CHECK_OK(weft_queue_wait(suite.queue, event));
        multiply(self);
        CHECK_OK(random_one_in(2) ? weft_event_wait(event) : weft_queue_finish(self->queue));
        weft_event_release(event);
        if (random_one_in(10))
            CHECK_OK(weft_device_trim(suite.device));
    }
    return NULL;
}

static void run_workers(bool share_a_queue) {
    job shared = job_create(suite_scale(300, 200000));
    worker workers[MAX_THREADS];
    size_t count = suite_scale(2, MAX_THREADS);
    for (size_t i = 0; i < count; i++) {
        workers[i] = (worker){.seed = random_bits(), .shared = &shared};
        if (share_a_queue)
            workers[i].queue = weft_queue_retain(suite.queue);
        else
            CHECK_OK(weft_queue_create(suite.device, &workers[i].queue));
    }
    for (size_t i = 0; i < count; i++)
        CHECK(pthread_create(&workers[i].thread, NULL, work_alongside, &workers[i]) == 0);
    for (size_t i = 0; i < count; i++) {
        CHECK(pthread_join(workers[i].thread, NULL) == 0);
        weft_queue_release(workers[i].queue);
    }
    job_destroy(&shared);
}

static void threads_share_a_queue(void) {
    run_workers(true);
}

static void threads_with_their_own_queues_share_a_device(void) {
    run_workers(false);
}

const check_case thread_cases[] = {
    CASE(each_step_on_its_own_thread),
    CASE(threads_share_a_queue),
    CASE(threads_with_their_own_queues_share_a_device),
    {0},
};

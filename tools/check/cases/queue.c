/* Queues and events. */
#include "job.h"

#include <sched.h>
#include <stdlib.h>
#include <time.h>

static weft_queue *new_queue(void) {
    weft_queue *queue;
    CHECK_OK(weft_queue_create(suite.device, &queue));
    return queue;
}

static weft_event *record(weft_queue *queue) {
    weft_event *event;
    CHECK_OK(weft_event_record(queue, &event));
    return event;
}

static void wait_for(weft_queue *queue, weft_queue *other) {
    weft_event *event = record(other);
    CHECK_OK(weft_queue_wait(queue, event));
    weft_event_release(event);
}

static void a_second_queue_waits_for_a_scan(void) {
    job work = job_create(job_long());
    weft_queue *second = new_queue();
    for (size_t round = 0; round < suite_scale(2, 10); round++) {
        job_submit(&work, suite.queue);
        wait_for(second, suite.queue);
        suite_expect(second, work.out, work.want);
    }
    weft_queue_release(second);
    job_destroy(&work);
}

static void waits_pass_through_an_idle_queue(void) {
    job work = job_create(job_long());
    weft_queue *middle = new_queue(), *last = new_queue();
    job_submit(&work, suite.queue);
    wait_for(suite.queue, suite.queue);
    wait_for(middle, suite.queue);
    wait_for(last, middle);
    suite_expect(last, work.out, work.want);
    weft_queue_release(middle);
    weft_queue_release(last);
    job_destroy(&work);
}

static void queues_of_two_devices_wait_for_each_other(void) {
    if (suite.peer_count == 0)
        check_skip("there is no second device");
    for (size_t i = 0; i < suite.peer_count; i++) {
        job work = job_create(job_long());
        weft_queue *peer = suite.peers[i].queue;
        weft_buffer *buffer;
        CHECK_OK(weft_buffer_create(suite.peers[i].device, work.count * sizeof(uint32_t), &buffer));
        weft_view there = weft_vector(buffer, WEFT_U32, work.count);
        job_submit(&work, suite.queue);
        wait_for(peer, suite.queue);
        CHECK_OK(weft_copy(peer, work.out, there));
        wait_for(suite.queue, peer);
        CHECK_OK(weft_copy(suite.queue, there, work.in));
        weft_buffer_release(buffer);
        suite_expect(suite.queue, work.in, work.want);
        job_destroy(&work);
    }
}

/* Reads the job's result from pinned memory, with nothing but `complete` to wait for it. */
static void check_completion(void (*complete)(weft_queue *)) {
    job work = job_create(job_long());
    size_t bytes = work.count * sizeof(uint32_t);
    weft_queue *queue = new_queue();
    weft_buffer *pinned;
    void *host;
    CHECK_OK(weft_buffer_create_pinned(suite.device, bytes, &host, &pinned));
    for (size_t round = 0; round < suite_scale(1, 5); round++) {
        memset(host, 0, bytes);
        job_submit(&work, queue);
        CHECK_OK(weft_copy(queue, work.out, weft_vector(pinned, WEFT_U32, work.count)));
        complete(queue);
        /* From the end, since a reader that starts at the front may never overtake the copy. */
        for (size_t i = work.count; i-- > 0;)
            CHECK_THAT(((const uint32_t *)host)[i] == work.want[i],
                       "the work counts as done, but element %zu of its %zu has not arrived", i, work.count);
    }
    weft_buffer_release(pinned);
    weft_queue_release(queue);
    job_destroy(&work);
}

static void by_finishing(weft_queue *queue) {
    CHECK_OK(weft_queue_finish(queue));
}

static void by_waiting(weft_queue *queue) {
    weft_event *event = record(queue);
    bool done = false;
    CHECK_OK(weft_event_wait(event));
    CHECK_OK(weft_event_wait(event));
    CHECK_OK(weft_event_poll(event, &done));
    CHECK(done);
    weft_event_release(event);
}

static void by_polling(weft_queue *queue) {
    weft_event *event = record(queue);
    /* One check after the loop, since each counts as progress and would hide an event that never ends. */
    weft_status status = WEFT_OK;
    for (bool done = false; !done && status == WEFT_OK; sched_yield())
        status = weft_event_poll(event, &done);
    CHECK_OK(status);
    weft_event_release(event);
}

static void by_polling_a_queue_that_waits(weft_queue *queue) {
    weft_queue *second = new_queue();
    wait_for(second, queue);
    by_polling(second);
    weft_queue_release(second);
}

static void finishing_completes_the_work(void) {
    check_completion(by_finishing);
}

static void waiting_completes_the_work(void) {
    check_completion(by_waiting);
}

static void polling_alone_completes_the_work(void) {
    check_completion(by_polling);
    check_completion(by_polling_a_queue_that_waits);
}

static double wall_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* The wall clock encloses both events however slow the machine is, so it only checks the unit. */
static void elapsed_time_is_in_seconds(void) {
    job work = job_create(job_long());
    double begun = wall_seconds(), seconds = NAN, nothing = NAN;
    weft_event *start = record(suite.queue);
    job_submit(&work, suite.queue);
    weft_event *end = record(suite.queue);
    weft_status status = weft_event_elapsed(start, end, &seconds);
    double wall = wall_seconds() - begun;
    if (status != WEFT_UNSUPPORTED) {
        CHECK_OK(status);
        CHECK_THAT(seconds >= 0 && seconds <= 2 * wall, "%g s passed on the device within %g s", seconds,
                   wall);
        CHECK_OK(weft_event_elapsed(end, end, &nothing));
        CHECK(nothing == 0);
    }
    weft_event_release(start);
    weft_event_release(end);
    job_destroy(&work);
    if (status == WEFT_UNSUPPORTED)
        check_skip("%s", weft_last_error());
}

/* A scan whose groups wait for each other can hang or mix up its state when another shares the device.
 * Each result is added to a total on the device, so that every run counts and no queue has to stop. */
static void two_queues_scan_at_once(void) {
    size_t count = suite_scale(1024, (size_t)1 << 22);
    uint32_t runs =
        suite.size == SUITE_LARGE ? 1000 : (uint32_t)suite_scale(2, suite.info->is_gpu ? 1000 : 10);
    uint32_t *zeros = check_calloc(count, sizeof *zeros);
    weft_queue *queues[] = {new_queue(), new_queue()};
    job jobs[] = {job_create(count), job_create(count)};
    weft_view totals[] = {suite_upload(zeros, count), suite_upload(zeros, count)};
    for (size_t run = 0; run < runs; run++) {
        for (size_t i = 0; i < 2; i++) {
            CHECK_OK(weft_copy(queues[i], jobs[i].in, jobs[i].out));
            CHECK_OK(weft_scan(queues[i], WEFT_SUM, WEFT_INCLUSIVE, jobs[i].out, jobs[i].out));
            CHECK_OK(weft_add(queues[i], totals[i], jobs[i].out, totals[i]));
        }
    }
    for (size_t i = 0; i < 2; i++) {
        for (size_t j = 0; j < count; j++)
            jobs[i].want[j] *= runs;
        suite_expect(queues[i], totals[i], jobs[i].want);
        weft_queue_release(queues[i]);
        weft_buffer_release(totals[i].buffer);
        job_destroy(&jobs[i]);
    }
    free(zeros);
}

const check_case queue_cases[] = {
    CASE(finishing_completes_the_work),
    CASE(waiting_completes_the_work),
    CASE(polling_alone_completes_the_work),
    CASE(a_second_queue_waits_for_a_scan),
    CASE(waits_pass_through_an_idle_queue),
    CASE(queues_of_two_devices_wait_for_each_other),
    CASE(elapsed_time_is_in_seconds),
    CASE(two_queues_scan_at_once),
    {0},
};

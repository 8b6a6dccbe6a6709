/* Buffers and host memory: zero sizes, lifetimes, and reuse while work is in flight. */
#include "job.h"
#include "scene.h"

#include <stdlib.h>

static void check_empty_calls(weft_view empty, weft_view other) {
    weft_queue *queue = suite.queue;
    const float one = 1;
    CHECK_OK(weft_copy(queue, empty, other));
    CHECK_OK(weft_copy(queue, other, empty));
    CHECK_OK(weft_fill(queue, weft_host_scalar(&one, WEFT_F32), empty));
    CHECK_OK(weft_add(queue, empty, other, empty));
    CHECK_OK(weft_scan(queue, WEFT_MAX, WEFT_EXCLUSIVE, other, empty));
}

static void zero_sizes_succeed(void) {
    weft_buffer *buffer, *pinned;
    void *host;
    CHECK_OK(weft_buffer_create(suite.device, 0, &buffer));
    CHECK_OK(weft_buffer_create_pinned(suite.device, 0, &host, &pinned));
    CHECK(buffer && pinned);
    CHECK_EQUAL(weft_buffer_size(buffer), 0);
    check_empty_calls(weft_vector(buffer, WEFT_F32, 0), weft_vector(pinned, WEFT_F32, 0));
    check_empty_calls(weft_matrix(buffer, WEFT_F32, 5, 0), weft_host_matrix(NULL, WEFT_F32, 5, 0));

    float sum = 123;
    CHECK_OK(weft_reduce(suite.queue, WEFT_SUM, weft_vector(buffer, WEFT_F32, 0),
                         weft_host_scalar(&sum, WEFT_F32)));
    CHECK(sum == 0);
    weft_buffer_release(buffer);
    weft_buffer_release(pinned);
}

static void empty_views_write_nothing(void) {
    for (placement place = ON_DEVICE; place < PLACEMENT_COUNT; place++) {
        weft_view x = scene_add(place, layout_matrix(WEFT_F32, 4, 4, false, 0, 0));
        weft_view y = scene_add(ON_DEVICE, layout_matrix(WEFT_F32, 4, 4, false, 0, 0));
        scene_upload("empty calls", (weft_view[]){x, y}, 2);
        for (int axis = 0; axis < 2; axis++)
            check_empty_calls(weft_slice(x, axis, 4, 0), weft_slice(y, axis, 1, 0));
        weft_view no_rows = weft_slice(x, 0, 0, 0), no_cols = weft_slice(x, 1, 0, 0);
        CHECK_OK(weft_reduce(suite.queue, WEFT_MIN, no_rows, weft_slice(weft_index(y, 0, 0), 0, 0, 0)));
        CHECK_OK(weft_matmul(suite.queue, no_rows, y, no_rows));
        CHECK_OK(weft_matmul(suite.queue, y, no_cols, no_cols));
        CHECK_OK(
            weft_matmul(suite.queue, layout_insert_axis(y, 0, 0, 16), y, layout_insert_axis(x, 0, 0, 16)));
        scene_verify(SAME_BITS);
    }
}

static void host_inputs_may_change_once_the_call_returns(void) {
    job work = job_create(job_long());
    const size_t counts[] = {1, 300, work.count};
    uint32_t *source = check_calloc(work.count, sizeof *source),
             *want = check_calloc(work.count, sizeof *want);
    for (size_t round = 0; round < 3 * COUNT_OF(counts); round++) {
        size_t count = counts[round / 3];
        weft_view host = weft_host_vector(source, WEFT_U32, count), out = weft_slice(work.out, 0, 0, count);
        for (size_t i = 0; i < count; i++) {
            source[i] = 7;
            want[i] = round % 3 == 2 ? 14 : 7;
        }
        job_submit(&work, suite.queue);
        if (round % 3 == 0)
            CHECK_OK(weft_copy(suite.queue, host, out));
        else if (round % 3 == 1)
            CHECK_OK(weft_fill(suite.queue, weft_host_scalar(source, WEFT_U32), out));
        else
            CHECK_OK(weft_add(suite.queue, host, layout_reverse(host, 0), out));
        memset(source, 0, count * sizeof *source);
        suite_expect(suite.queue, out, want);
    }
    free(source);
    free(want);
    job_destroy(&work);
}

static void a_host_view_of_pinned_memory_sees_earlier_work(void) {
    job work = job_create(job_long());
    weft_buffer *pinned;
    void *host;
    CHECK_OK(weft_buffer_create_pinned(suite.device, work.count * sizeof(uint32_t), &host, &pinned));
    memset(host, 0, work.count * sizeof(uint32_t));
    job_submit(&work, suite.queue);
    CHECK_OK(weft_copy(suite.queue, work.out, layout_reverse(weft_vector(pinned, WEFT_U32, work.count), 0)));
    CHECK_OK(
        weft_copy(suite.queue, layout_reverse(weft_host_vector(host, WEFT_U32, work.count), 0), work.in));
    suite_expect(suite.queue, work.in, work.want);
    weft_buffer_release(pinned);
    job_destroy(&work);
}

static void release_in_any_order_with_work_in_flight(void) {
    for (size_t round = 0; round < suite_scale(4, 24); round++) {
        job work = job_create(job_long() / 4);
        weft_device *device = weft_device_retain(suite.device);
        weft_queue *queue;
        weft_event *event;
        CHECK_OK(weft_queue_create(device, &queue));
        job_submit(&work, queue);
        CHECK_OK(weft_event_record(queue, &event));
        CHECK_OK(weft_queue_wait(suite.queue, event));
        size_t order[4] = {0};
        for (size_t i = 0; i < COUNT_OF(order); i++) {
            size_t other = random_below(i + 1);
            order[i] = order[other];
            order[other] = i;
        }
        for (size_t i = 0; i < COUNT_OF(order); i++) {
            switch (order[i]) {
            case 0: weft_device_release(device); break;
            case 1: weft_queue_release(queue); break;
            case 2: weft_event_release(event); break;
            default: weft_buffer_release(work.in.buffer);
            }
        }
        work.in.buffer = NULL;
        suite_expect(suite.queue, work.out, work.want);
        job_destroy(&work);
    }
}

static void an_event_outlives_its_queue(void) {
    job work = job_create(job_long());
    weft_queue *queue;
    weft_event *event;
    CHECK_OK(weft_queue_create(suite.device, &queue));
    job_submit(&work, queue);
    CHECK_OK(weft_event_record(queue, &event));
    weft_queue_release(queue);
    CHECK_OK(weft_queue_wait(suite.queue, event));
    CHECK_OK(weft_event_wait(event));
    weft_event_release(event);
    suite_expect(suite.queue, work.out, work.want);
    job_destroy(&work);
}

/* The new buffer probably gets the memory that the first queue has yet to read. */
static void memory_reused_on_another_queue_waits_its_turn(void) {
    weft_queue *second;
    CHECK_OK(weft_queue_create(suite.device, &second));
    for (size_t round = 0; round < suite_scale(2, 6); round++) {
        CHECK_OK(weft_device_trim(suite.device));
        job work = job_create(job_long());
        uint32_t *others = suite_random_words(work.count);
        job_submit(&work, suite.queue);
        weft_buffer_release(work.in.buffer);
        if (round % 3 == 2)
            CHECK_OK(weft_device_trim(suite.device));
        CHECK_OK(weft_buffer_create(suite.device, work.count * sizeof *others, &work.in.buffer));
        CHECK_OK(weft_copy(second, weft_host_vector(others, WEFT_U32, work.count), work.in));
        suite_expect(suite.queue, work.out, work.want);
        suite_expect(second, work.in, others);
        free(others);
        job_destroy(&work);
    }
    weft_queue_release(second);
}

static void reused_pinned_memory_is_free_to_write(void) {
    job work = job_create(job_long());
    size_t bytes = work.count * sizeof(uint32_t);
    weft_buffer *pinned;
    void *host;
    CHECK_OK(weft_buffer_create_pinned(suite.device, bytes, &host, &pinned));
    memcpy(host, work.want, bytes);
    job_submit(&work, suite.queue);
    CHECK_OK(weft_copy(suite.queue, weft_vector(pinned, WEFT_U32, work.count), work.in));
    weft_buffer_release(pinned);
    CHECK_OK(weft_buffer_create_pinned(suite.device, bytes, &host, &pinned));
    memset(host, 0, bytes);
    suite_expect(suite.queue, work.in, work.want);
    weft_buffer_release(pinned);
    job_destroy(&work);
}

static void live_buffers_never_share_memory(void) {
    struct {
        weft_view view;
        uint32_t *values;
    } live[16] = {0};
    size_t rounds = suite_scale(40, 400);
    for (size_t round = 0; round < rounds + COUNT_OF(live); round++) {
        size_t i = round < rounds ? random_below(COUNT_OF(live)) : round - rounds;
        if (live[i].values)
            suite_expect(suite.queue, live[i].view, live[i].values);
        weft_buffer_release(live[i].view.buffer);
        free(live[i].values);
        if (round >= rounds)
            continue;
        size_t count = random_size(suite_scale(300, 100000));
        live[i].values = suite_random_words(count);
        live[i].view = suite_upload(live[i].values, count);
        CHECK_EQUAL(weft_buffer_size(live[i].view.buffer), count * sizeof(uint32_t));
    }
}

const check_case buffer_cases[] = {
    CASE(zero_sizes_succeed),
    CASE(empty_views_write_nothing),
    CASE(host_inputs_may_change_once_the_call_returns),
    CASE(a_host_view_of_pinned_memory_sees_earlier_work),
    CASE(release_in_any_order_with_work_in_flight),
    CASE(an_event_outlives_its_queue),
    CASE(memory_reused_on_another_queue_waits_its_turn),
    CASE(reused_pinned_memory_is_free_to_write),
    CASE(live_buffers_never_share_memory),
    {0},
};

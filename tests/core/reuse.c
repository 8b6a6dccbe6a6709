/* Pooled memory that earlier work still uses. A queue made after the gate shuts runs as far ahead of the
 * held ones as the core lets it, so a missing fence gives a wrong result every time. */
#include "rig.h"

#define COUNT ((size_t)4096)

static weft_view take_from_pool(void) {
    size_t allocations = rig_driver()->allocations;
    weft_view view = rig_vector(rig.device, COUNT);
    CHECK_EQUAL(rig_driver()->allocations, allocations);
    return view;
}

static void overwrite(weft_queue *queue, weft_view view) {
    const uint32_t nine = 9;
    CHECK_OK(weft_fill(queue, weft_host_scalar(&nine, WEFT_U32), view));
    rig_expect(queue, view, 9, 0);
}

static void reuse_on_the_same_queue_needs_no_fence(void) {
    rig_open();
    weft_view saved = rig_release_while_read(rig_counting(rig.device, COUNT, 5));
    size_t calls = rig_driver()->calls;
    weft_view reused = rig_keep(take_from_pool());
    CHECK_OK(weft_add(rig.queue, saved, saved, reused));
    CHECK_EQUAL(rig_driver()->calls, calls + 1);
    rig_expect(rig.queue, reused, 10, 2);
    rig_close();
}

static void reuse_on_another_queue_waits(void) {
    rig_open();
    weft_view saved = rig_release_while_read(rig_counting(rig.device, COUNT, 5));
    overwrite(rig_queue(rig.device), rig_keep(take_from_pool()));
    rig_expect(rig.queue, saved, 5, 1);
    rig_close();
}

static void reuse_from_another_device_waits(void) {
    rig_open();
    weft_view saved = rig_release_while_read(rig_counting(rig.device, COUNT, 5));
    overwrite(rig_queue(rig.other), rig_keep(take_from_pool()));
    rig_expect(rig.queue, saved, 5, 1);
    rig_close();
}

static void an_unused_life_does_not_clear_the_debt(void) {
    rig_open();
    weft_view saved = rig_release_while_read(rig_counting(rig.device, COUNT, 5));
    weft_buffer_release(take_from_pool().buffer);
    overwrite(rig_queue(rig.device), rig_keep(take_from_pool()));
    rig_expect(rig.queue, saved, 5, 1);
    rig_close();
}

static void reuse_waits_for_every_queue_that_used_the_memory(void) {
    rig_open();
    weft_view shared = rig_counting(rig.device, COUNT, 5), other = rig_keep(rig_vector(rig.device, COUNT));
    weft_buffer_retain(shared.buffer);
    weft_view saved = rig_release_while_read(shared);
    weft_queue *second = rig_queue(rig.device);
    CHECK_OK(weft_copy(second, shared, other));
    weft_buffer_release(shared.buffer);
    overwrite(second, rig_keep(take_from_pool()));
    rig_expect(rig.queue, saved, 5, 1);
    rig_close();
}

/* The first queue's use of the new buffer is safe as it is, but says nothing about the second's. */
static void each_queue_of_the_next_life_waits(void) {
    rig_open();
    weft_view saved = rig_release_while_read(rig_counting(rig.device, COUNT, 5));
    weft_view reused = rig_keep(take_from_pool()), front = weft_slice(reused, 0, 0, 10);
    CHECK_OK(weft_add(rig.queue, front, front, front));
    overwrite(rig_queue(rig.device), weft_slice(reused, 0, 10, COUNT - 10));
    rig_expect(rig.queue, saved, 5, 1);
    rig_close();
}

/* The held reduce will scribble on its scratch memory. */
static void scratch_memory_is_fenced_too(void) {
    rig_open();
    weft_view x = rig_keep(rig_counting(rig.device, COUNT, 1)), sum = rig_keep(rig_vector(rig.device, COUNT));
    rig_driver()->hold();
    CHECK_OK(weft_reduce(rig.queue, WEFT_SUM, x, weft_index(sum, 0, 0)));
    size_t allocations = rig_driver()->allocations;
    weft_view reused = rig_keep(rig_counting(rig.device, 75, 3));
    CHECK_EQUAL(rig_driver()->allocations, allocations);
    rig_expect(rig.queue, reused, 3, 1);
    rig_close();
}

static void pinned_memory_is_reused_only_when_idle(void) {
    rig_open();
    weft_view saved = rig_release_while_read(rig_counting_pinned(rig.device, COUNT, 5, NULL));
    rig_keep(rig_counting_pinned(rig.device, COUNT, 9000, NULL));
    rig_expect(rig.queue, saved, 5, 1);
    rig_close();
}

static void each_operand_of_a_built_in_is_fenced(void) {
    for (size_t doomed = 0; doomed < 3; doomed++) {
        rig_open();
        weft_view views[3];
        for (size_t i = 0; i < COUNT_OF(views); i++) {
            views[i] = rig_counting(rig.device, COUNT, 5);
            if (i != doomed)
                rig_keep(views[i]);
        }
        rig_driver()->hold();
        CHECK_OK(weft_add(rig.queue, views[0], views[1], views[2]));
        weft_buffer_release(views[doomed].buffer);
        weft_view reused = rig_keep(take_from_pool());
        overwrite(rig_queue(rig.device), reused);
        rig_expect(rig.queue, reused, 9, 0);
        if (doomed != 2)
            rig_expect(rig.queue, views[2], 10, 2);
        rig_close();
    }
}

/* The core keeps an empty row's identity in a small buffer from the pool. */
static void a_constant_waits_for_its_memory(void) {
    rig_open();
    weft_view out = rig_keep(rig_vector(rig.device, COUNT));
    weft_view saved = rig_release_while_read(rig_counting(rig.device, 8, 5));
    weft_queue *second = rig_queue(rig.device);
    CHECK_OK(weft_reduce(second, WEFT_SUM, weft_matrix(out.buffer, WEFT_U32, COUNT, 0), out));
    rig_expect(second, out, 0, 0);
    rig_expect(rig.queue, saved, 5, 1);
    rig_close();
}

static void a_finished_event_says_nothing_of_later_work(void) {
    rig_open();
    weft_event *event;
    bool done = false;
    CHECK_OK(weft_event_record(rig.queue, &event));
    CHECK_OK(weft_event_wait(event));
    weft_view saved = rig_release_while_read(rig_counting(rig.device, COUNT, 5));
    CHECK_OK(weft_event_poll(event, &done));
    CHECK(done);
    weft_event_release(event);
    overwrite(rig_queue(rig.device), rig_keep(take_from_pool()));
    rig_expect(rig.queue, saved, 5, 1);
    rig_close();
}

const check_case reuse_cases[] = {
    CASE(reuse_on_the_same_queue_needs_no_fence),
    CASE(reuse_on_another_queue_waits),
    CASE(reuse_from_another_device_waits),
    CASE(an_unused_life_does_not_clear_the_debt),
    CASE(reuse_waits_for_every_queue_that_used_the_memory),
    CASE(each_queue_of_the_next_life_waits),
    CASE(scratch_memory_is_fenced_too),
    CASE(pinned_memory_is_reused_only_when_idle),
    CASE(each_operand_of_a_built_in_is_fenced),
    CASE(a_constant_waits_for_its_memory),
    CASE(a_finished_event_says_nothing_of_later_work),
    {0},
};

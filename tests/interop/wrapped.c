/* When the owner of wrapped memory is told, and what is refused. */
#include "cases.h"

static int calls;

/* Leaves the rig's queue with a copy to make from a wrapped buffer that has been released. */
static weft_view release_in_flight(void) {
    native_open();
    weft_view saved =
        rig_release_while_read(native_alias(rig_keep(rig_counting(rig.device, COUNT, 5)), &calls));
    CHECK_EQUAL(calls, 0);
    return saved;
}

static void expect_told_once(weft_view saved) {
    CHECK_EQUAL(calls, 1);
    CHECK_EQUAL(native_driver()->wrapped, 0);
    rig_expect(rig.queue, saved, 5, 1);
    rig_close();
    CHECK_EQUAL(calls, 1);
}

static void an_idle_release_tells_at_once(void) {
    native_open();
    weft_view owned = rig_keep(rig_counting(rig.device, COUNT, 5)), alias = native_alias(owned, &calls);
    CHECK_EQUAL(weft_buffer_native(alias.buffer), weft_buffer_native(owned.buffer));
    rig_expect(rig.queue, alias, 5, 1);
    CHECK_OK(weft_queue_finish(rig.queue));
    rig_driver()->hold();
    weft_buffer_release(weft_buffer_retain(alias.buffer));
    CHECK_EQUAL(calls, 0);
    weft_buffer_release(alias.buffer);
    CHECK(rig_driver()->release());
    expect_told_once(owned);
}

static void another_librarys_work_in_a_shared_queue_counts(void) {
    native_open();
    weft_view lent = native_alias(rig_keep(rig_counting(rig.device, COUNT, 5)), &calls);
    CHECK(weft_queue_native(rig.queue) != 0);
    weft_view saved = rig_release_while_read(native_alias(lent, NULL));
    weft_buffer_release(lent.buffer);
    CHECK_EQUAL(calls, 0);
    CHECK_OK(weft_queue_finish(rig.queue));
    expect_told_once(saved);
}

static void a_lost_device_may_still_be_running(void) {
    native_open();
    weft_view alias = native_alias(rig_keep(rig_counting(rig.device, COUNT, 5)), &calls);
    weft_event *event;
    bool done;
    rig_driver()->hold();
    CHECK_OK(weft_add(rig.queue, alias, alias, alias));
    CHECK_OK(weft_event_record(rig.queue, &event));
    native_driver()->first_is_lost = true;
    CHECK_FAILS(weft_event_poll(event, &done), WEFT_DEVICE_LOST, "planted");
    weft_event_release(event);
    weft_buffer_release(alias.buffer);
    CHECK_EQUAL(calls, 0);
    rig_close();
    CHECK_EQUAL(calls, 1);
}

static void a_busy_release_leaves_it_to_a_finish(void) {
    weft_view saved = release_in_flight();
    CHECK_OK(weft_queue_finish(rig_queue(rig.device)));
    CHECK_EQUAL(calls, 0);
    CHECK(rig_driver()->release());
    CHECK_OK(weft_queue_finish(rig.queue));
    expect_told_once(saved);
}

static void or_to_a_poll(void) {
    weft_view saved = release_in_flight();
    weft_event *event;
    CHECK_OK(weft_event_record(rig.queue, &event));
    CHECK(rig_driver()->release());
    for (bool done = false; !done;)
        CHECK_OK(weft_event_poll(event, &done));
    weft_event_release(event);
    expect_told_once(saved);
}

static void or_to_the_last_release_of_the_queue(void) {
    release_in_flight();
    rig_close();
    CHECK_EQUAL(calls, 1);
}

static void or_to_the_loss_of_the_device(void) {
    release_in_flight();
    rig_lose(rig.queue);
    rig_close();
    CHECK_EQUAL(calls, 1);
}

static void every_queue_that_used_it_counts(void) {
    native_open();
    weft_view alias = native_alias(rig_keep(rig_counting(rig.device, COUNT, 5)), &calls);
    weft_view saved = rig_release_while_read((weft_buffer_retain(alias.buffer), alias));
    weft_queue *eager = rig_queue(rig.device);
    CHECK_OK(weft_copy(eager, alias, rig_keep(rig_vector(rig.device, COUNT))));
    weft_buffer_release(alias.buffer);
    CHECK_OK(weft_queue_finish(eager));
    CHECK_EQUAL(calls, 0);
    CHECK_OK(weft_queue_finish(rig.queue));
    expect_told_once(saved);
}

static void with_no_event_the_release_waits(void) {
    native_open();
    weft_view alias = native_alias(rig_keep(rig_counting(rig.device, COUNT, 5)), &calls);
    rig_driver()->fail_in = 1;
    rig_driver()->fail_slot = "event_record";
    rig_driver()->fail_status = WEFT_DRIVER_ERROR;
    weft_view saved = rig_release_while_read(alias);
    CHECK(!rig_driver()->release());
    expect_told_once(saved);
}

static void call_weft(void *buffer) {
    calls++;
    weft_buffer_release(buffer);
    CHECK_OK(weft_queue_finish(rig.queue));
    CHECK_OK(weft_device_trim(rig.device));
}

static void the_owner_may_call_weft(void) {
    native_open();
    weft_view alias = rig_counting(rig.device, COUNT, 5);
    weft_buffer *owned = alias.buffer;
    CHECK_OK(weft_buffer_wrap(rig.device, weft_buffer_native(owned), weft_buffer_size(owned), call_weft,
                              owned, &alias.buffer));
    weft_view saved = rig_release_while_read(alias);
    CHECK_OK(weft_queue_finish(rig.queue));
    expect_told_once(saved);
}

static void a_refusal_tells_nobody(void) {
    native_open();
    weft_buffer *buffer = rig_keep(rig_vector(rig.device, 1)).buffer;
    CHECK_INVALID(weft_buffer_wrap(rig.device, NATIVE_STRANGER, 4, native_count_call, &calls, &buffer),
                  "buffer_wrap", "another context");
    CHECK(!buffer);
    CHECK_INVALID(weft_buffer_wrap(rig.device, 0, 4, native_count_call, &calls, &buffer), "is 0");
    CHECK_INVALID(weft_buffer_wrap(NULL, 1, 4, native_count_call, &calls, &buffer), "device is NULL");
    CHECK_INVALID(weft_buffer_wrap(rig.device, 1, 4, native_count_call, &calls, NULL), "out is NULL");
    rig_close();
    CHECK_EQUAL(calls, 0);
}

static void no_bytes_need_no_handle(void) {
    native_open();
    weft_buffer *buffer;
    CHECK_OK(weft_buffer_wrap(rig.device, 0, 0, native_count_call, &calls, &buffer));
    weft_view empty = weft_vector(buffer, WEFT_U32, 0);
    CHECK_OK(weft_add(rig.queue, empty, empty, empty));
    weft_buffer_release(buffer);
    CHECK_EQUAL(calls, 1);
    rig_close();
}

static void the_driver_can_forbid_writing(void) {
    native_open();
    native_driver()->wrapping_flags = WEFT_WRAPPING_READ_ONLY;
    weft_view alias = native_alias(rig_keep(rig_counting(rig.device, COUNT, 5)), NULL);
    CHECK_INVALID(weft_add(rig.queue, alias, alias, alias), "out", "read-only");
    rig_expect(rig.queue, alias, 5, 1);
    weft_buffer_release(alias.buffer);
    rig_close();
}

/* The plugin aborts if it is given views that overlap. */
static void two_names_for_one_memory_overlap(void) {
    native_open();
    weft_view owned = rig_keep(rig_counting(rig.device, COUNT + 1, 5)), alias = native_alias(owned, NULL);
    weft_view in = weft_slice(owned, 0, 0, COUNT), out = weft_slice(alias, 0, 1, COUNT);
    CHECK_OK(weft_add(rig.queue, in, in, out));
    rig_expect(rig.queue, out, 10, 2);

    size_t tasks = rig_driver()->tasks;
    CHECK_OK(weft_add(rig.queue, owned, owned, alias));
    CHECK_EQUAL(rig_driver()->tasks, tasks + 1);
    rig_expect(rig.queue, out, 20, 4);
    weft_buffer_release(alias.buffer);
    rig_close();
}

const check_case wrapped_cases[] = {
    CASE(an_idle_release_tells_at_once),
    CASE(another_librarys_work_in_a_shared_queue_counts),
    CASE(a_lost_device_may_still_be_running),
    CASE(a_busy_release_leaves_it_to_a_finish),
    CASE(or_to_a_poll),
    CASE(or_to_the_last_release_of_the_queue),
    CASE(or_to_the_loss_of_the_device),
    CASE(every_queue_that_used_it_counts),
    CASE(with_no_event_the_release_waits),
    CASE(the_owner_may_call_weft),
    CASE(a_refusal_tells_nobody),
    CASE(no_bytes_need_no_handle),
    CASE(the_driver_can_forbid_writing),
    CASE(two_names_for_one_memory_overlap),
    {0},
};

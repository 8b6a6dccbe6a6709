/* A fault on one device, which the driver does not pass on to another that waited for it. */
#include "cases.h"

static weft_queue *waiter;
static weft_view far, near;

static void open_both(void) {
    native_open();
    CHECK_OK(weft_device_open("native:1", 0, &rig.other));
    waiter = rig_queue(rig.other);
    far = rig_keep(rig_counting(rig.device, COUNT, 5));
    near = rig_keep(rig_counting(rig.other, COUNT, 9));
}

static void wait_for_first(weft_queue *queue) {
    weft_event *event;
    CHECK_OK(weft_event_record(rig.queue, &event));
    CHECK_OK(weft_queue_wait(queue, event));
    weft_event_release(event);
}

static void a_copy_from_the_lost_device_fails(void) {
    open_both();
    rig_driver()->hold();
    CHECK_OK(weft_copy(waiter, far, near));
    CHECK(rig_driver()->release());
    native_driver()->first_is_lost = true;
    uint32_t got = 0;
    CHECK_FAILS(weft_copy(waiter, weft_index(near, 0, 0), weft_host_scalar(&got, WEFT_U32)), WEFT_DEVICE_LOST,
                "waited for native:0", "new queue");
    CHECK_FAILS(weft_queue_finish(waiter), WEFT_DEVICE_LOST, "native:0");
    rig_expect(rig_queue(rig.other), rig_keep(rig_counting(rig.other, COUNT, 7)), 7, 1);
    rig_close();
}

static void only_later_events_fail_and_they_outlive_the_queue(void) {
    open_both();
    weft_queue *brief;
    weft_event *before, *after;
    CHECK_OK(weft_queue_create(rig.other, &brief));
    CHECK_OK(weft_event_record(brief, &before));
    wait_for_first(brief);
    CHECK_OK(weft_event_record(brief, &after));
    native_driver()->first_is_lost = true;
    weft_queue_release(brief);
    rig_expect(rig_queue(rig.other), near, 9, 1);
    bool done = true;
    CHECK_OK(weft_event_wait(before));
    CHECK_FAILS(weft_event_wait(after), WEFT_DEVICE_LOST, "native:0");
    CHECK_FAILS(weft_event_poll(after, &done), WEFT_DEVICE_LOST, "native:0");
    CHECK(!done);
    weft_event_release(before);
    weft_event_release(after);
    rig_close();
}

static void the_failure_passes_along_a_chain(void) {
    open_both();
    weft_queue *second = rig_queue(rig.other), *third = rig_queue(rig.other);
    weft_event *event;
    rig_driver()->hold();
    CHECK_OK(weft_copy(waiter, far, near));
    CHECK_OK(weft_event_record(waiter, &event));
    CHECK_OK(weft_queue_wait(second, event));
    CHECK(rig_driver()->release());
    native_driver()->first_is_lost = true;
    CHECK_FAILS(weft_queue_finish(second), WEFT_DEVICE_LOST, "native:0");
    CHECK_FAILS(weft_queue_finish(waiter), WEFT_DEVICE_LOST, "native:0");
    CHECK_OK(weft_queue_wait(third, event));
    CHECK_FAILS(weft_queue_finish(third), WEFT_DEVICE_LOST, "native:0");
    weft_event_release(event);
    rig_close();
}

static void waits_in_flight_are_kept_once(void) {
    open_both();
    size_t objects = rig_driver()->objects;
    rig_driver()->hold();
    CHECK_OK(weft_add(rig.queue, far, far, far));
    for (int round = 0; round < 100; round++)
        wait_for_first(waiter);
    CHECK_EQUAL(rig_driver()->objects, objects + 1);
    CHECK(rig_driver()->release());
    rig_close();
}

static void a_later_fault_spoils_nothing(void) {
    open_both();
    CHECK_OK(weft_copy(waiter, far, near));
    CHECK_OK(weft_queue_finish(waiter));
    native_driver()->first_is_lost = true;
    rig_expect(waiter, near, 5, 1);
    rig_close();
}

static void passed_waits_are_forgotten(void) {
    open_both();
    wait_for_first(waiter);
    size_t objects = rig_driver()->objects;
    for (int round = 0; round < 100; round++) {
        CHECK_OK(weft_queue_finish(rig.queue));
        wait_for_first(waiter);
    }
    CHECK_EQUAL(rig_driver()->objects, objects);
    rig_close();
}

const check_case reliance_cases[] = {
    CASE(a_copy_from_the_lost_device_fails),
    CASE(only_later_events_fail_and_they_outlive_the_queue),
    CASE(the_failure_passes_along_a_chain),
    CASE(waits_in_flight_are_kept_once),
    CASE(a_later_fault_spoils_nothing),
    CASE(passed_waits_are_forgotten),
    {0},
};

/* Wrapping contexts and queues. */
#include "cases.h"

enum { OWN_CONTEXT = 500 };

static void the_usual_context_gives_the_usual_handle(void) {
    CHECK_OK(weft_backend_load(NATIVE_PATH));
    weft_device *wrapped, *opened;
    CHECK_OK(weft_device_wrap(" Native ", NATIVE_USUAL_CONTEXT + 1, 1, &wrapped));
    CHECK_OK(weft_device_open("native:1", 0, &opened));
    CHECK(wrapped == opened);
    CHECK_EQUAL(weft_device_native(opened), NATIVE_USUAL_CONTEXT + 1);
    weft_device_release(wrapped);
    weft_device_release(opened);
    rig_close();
}

static void another_context_is_another_device(void) {
    native_open();
    weft_device *again;
    CHECK_OK(weft_device_wrap("native", OWN_CONTEXT, 0, &rig.other));
    CHECK_OK(weft_device_wrap("native", OWN_CONTEXT, 0, &again));
    CHECK(rig.other != rig.device && again == rig.other);
    weft_device_release(again);
    CHECK_EQUAL(weft_device_native(rig.other), OWN_CONTEXT);
    CHECK_TEXT(weft_device_describe(rig.other)->selector, "native:0");
    CHECK(weft_device_at(1) && !weft_device_at(2));

    weft_view here = rig_keep(rig_counting(rig.device, COUNT, 5)),
              there = rig_keep(rig_vector(rig.other, COUNT));
    weft_queue *queue = rig_queue(rig.other);
    CHECK_OK(weft_add(queue, here, here, there));
    rig_expect(queue, there, 10, 2);
    rig_close();
}

static void a_closed_context_costs_nothing(void) {
    native_open();
    weft_device *first, *next;
    CHECK_OK(weft_device_wrap("native", OWN_CONTEXT, 0, &first));
    weft_device_release(first);
    CHECK_OK(weft_device_wrap("native", OWN_CONTEXT + 1, 0, &next));
    CHECK(next == first);
    CHECK_EQUAL(weft_device_native(next), OWN_CONTEXT + 1);
    weft_device_release(next);
    rig_close();
}

static void a_lost_context_takes_no_other_with_it(void) {
    native_open();
    weft_device *again;
    CHECK_OK(weft_device_wrap("native", OWN_CONTEXT, 0, &rig.other));
    rig_lose(rig_queue(rig.other));
    CHECK_FAILS(weft_device_wrap("native", OWN_CONTEXT, 0, &again), WEFT_DEVICE_LOST, "lost");
    CHECK(!again);
    rig_expect(rig.queue, rig_keep(rig_counting(rig.device, COUNT, 5)), 5, 1);
    rig_close();
}

static void bad_contexts_are_refused(void) {
    native_open();
    weft_device *device = rig.device;
    CHECK_INVALID(weft_device_wrap("native", NATIVE_STRANGER, 0, &device), "device_wrap", "no context");
    CHECK(!device);
    CHECK_INVALID(weft_device_wrap("native", 0, 0, &device), "context is NULL");
    CHECK_INVALID(weft_device_wrap(NULL, OWN_CONTEXT, 0, &device), "backend is NULL");
    CHECK_INVALID(weft_device_wrap("native", OWN_CONTEXT, 0, NULL), "out is NULL");
    const char *const names[] = {"", "gpu", "native:0", "a b"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        CHECK_INVALID(weft_device_wrap(names[i], OWN_CONTEXT, 0, &device), "no backend's name");
    CHECK_FAILS(weft_device_wrap("vulkan", OWN_CONTEXT, 0, &device), WEFT_NOT_FOUND, "vulkan", "native");
    CHECK_FAILS(weft_device_wrap("native", OWN_CONTEXT, 7, &device), WEFT_NOT_FOUND, "native:1");
    rig_close();
}

static void a_wrapped_queue_shares_its_order(void) {
    native_open();
    weft_view numbers = rig_keep(rig_counting(rig.device, COUNT, 5));
    weft_queue *wrapped = rig.queue;
    CHECK_INVALID(weft_queue_wrap(rig.device, NATIVE_STRANGER, &wrapped), "queue_wrap", "another context");
    CHECK(!wrapped);
    CHECK_OK(weft_queue_wrap(rig.device, weft_queue_native(rig.queue), &wrapped));
    CHECK_EQUAL(weft_queue_native(wrapped), weft_queue_native(rig.queue));
    rig_driver()->hold();
    CHECK_OK(weft_add(rig.queue, numbers, numbers, numbers));
    rig_expect(wrapped, numbers, 10, 2);
    weft_queue_release(wrapped);
    rig_expect(rig.queue, numbers, 10, 2);
    rig_close();
}

static void a_plugin_without_handles_says_so(void) {
    rig_open();
    weft_device *device;
    weft_queue *queue;
    weft_buffer *buffer;
    CHECK_EQUAL(weft_device_native(rig.device) | weft_queue_native(rig.queue), 0);
    CHECK_EQUAL(weft_device_native(NULL) | weft_queue_native(NULL) | weft_buffer_native(NULL), 0);
    CHECK_EQUAL(weft_buffer_native(rig_keep(rig_vector(rig.device, 1)).buffer), 0);
    CHECK_TEXT(weft_last_error(), "buffer_native: async has no native memory; use one that Weft makes");
    CHECK_FAILS(weft_device_wrap("async", 1, 0, &device), WEFT_UNSUPPORTED, "no native context");
    CHECK_FAILS(weft_queue_wrap(rig.device, 1, &queue), WEFT_UNSUPPORTED, "no native queue");
    CHECK_FAILS(weft_buffer_wrap(rig.device, 1, 1, NULL, NULL, &buffer), WEFT_UNSUPPORTED,
                "no native memory");
    rig_close();
}

static void a_plugin_needs_all_the_slots(void) {
    native_driver()->lacks_a_slot = true;
    CHECK_INVALID(weft_backend_load(NATIVE_PATH), "all eight");
}

static weft_view inherited;
static int calls;

static void use_in_child(void) {
    weft_device *device;
    weft_queue *queue;
    CHECK_FAILS(weft_device_wrap("native", OWN_CONTEXT, 0, &device), WEFT_DEVICE_LOST, "forked");
    CHECK_FAILS(weft_queue_wrap(rig.other, 1, &queue), WEFT_DEVICE_LOST, "forked");
    CHECK_EQUAL(weft_device_native(rig.other) | weft_buffer_native(inherited.buffer), 0);
    weft_buffer_release(inherited.buffer);
    CHECK_EQUAL(calls, 1);
}

static void a_forked_child_calls_no_slot(void) {
    native_open();
    CHECK_OK(weft_device_wrap("native", OWN_CONTEXT, 0, &rig.other));
    inherited = native_alias(rig_keep(rig_counting(rig.device, COUNT, 5)), &calls);
    CHECK_OK(weft_add(rig.queue, inherited, inherited, inherited));
    check_fork(use_in_child, false);
    rig_expect(rig.queue, inherited, 10, 2);
    weft_buffer_release(inherited.buffer);
    rig_close();
}

const check_case device_cases[] = {
    CASE(the_usual_context_gives_the_usual_handle),
    CASE(another_context_is_another_device),
    CASE(a_closed_context_costs_nothing),
    CASE(a_lost_context_takes_no_other_with_it),
    CASE(bad_contexts_are_refused),
    CASE(a_wrapped_queue_shares_its_order),
    CASE(a_plugin_without_handles_says_so),
    CASE(a_plugin_needs_all_the_slots),
    CASE(a_forked_child_calls_no_slot),
    {0},
};

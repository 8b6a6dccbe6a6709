/* Which calls return before their work is done. The gate keeps the queue from running, and opens only if
 * the core waits for it. */
#include "layout.h"
#include "rig.h"

#define SIDE ((size_t)12)
#define COUNT (SIDE * SIDE)
#define ROOM (3 * COUNT)

typedef enum home { DEVICE, PINNED, OTHER_DEVICE, OTHER_PINNED, HOME_COUNT } home;

static weft_view create(home where, uint32_t first) {
    weft_device *device = where >= OTHER_DEVICE ? rig.other : rig.device;
    if (where == PINNED || where == OTHER_PINNED)
        return rig_keep(rig_counting_pinned(device, ROOM, first, NULL));
    return rig_keep(rig_counting(device, ROOM, first));
}

#define FORM_COUNT ((size_t)5)

static weft_view in_form(weft_view memory, size_t form) {
    weft_view view = layout_matrix(WEFT_U32, SIDE, SIDE, form == 1, form == 2 ? 3 : 0, form);
    view.buffer = memory.buffer;
    if (form == 3)
        view = layout_reverse(view, 1);
    for (int axis = 0; form == 4 && axis < 2; axis++)
        view.strides[axis] *= 2;
    return view;
}

static weft_view as_f32(weft_view view) {
    view.dtype = WEFT_F32;
    return view;
}

static void submit_everything(weft_view in, weft_view out) {
    weft_queue *queue = rig.queue;
    weft_view column = weft_index(out, 1, 0), no_columns = weft_slice(in, 1, 0, 0);
    CHECK_OK(weft_fill(queue, weft_index(weft_index(in, 0, 1), 0, 1), out));
    CHECK_OK(weft_add(queue, in, out, out));
    CHECK_OK(weft_add(queue, out, weft_transpose(out), out));
    CHECK_OK(weft_scan(queue, WEFT_SUM, WEFT_INCLUSIVE, in, out));
    CHECK_OK(weft_reduce(queue, WEFT_MAX, in, column));
    CHECK_OK(weft_reduce(queue, WEFT_MIN, no_columns, column));
    for (int alpha = 0; alpha < 2; alpha++)
        for (int beta = 0; beta < 3; beta += 2)
            CHECK_OK(
                weft_gemm(queue, alpha, as_f32(in), as_f32(in), beta, as_f32(out), WEFT_PRECISION_DEFAULT));
    CHECK_OK(weft_copy(queue, layout_reverse(out, 0), out));
    CHECK_OK(weft_copy(queue, in, out));
}

static void check_no_call_blocks(home from, home to) {
    rig_open();
    weft_view source = create(from, 1000), target = create(to, 0);
    for (size_t form = 0; form < FORM_COUNT * FORM_COUNT; form++) {
        weft_view in = in_form(source, form / FORM_COUNT), out = in_form(target, form % FORM_COUNT);
        check_context("calls from home %d, %s, to home %d, %s", from, layout_describe(&in).text, to,
                      layout_describe(&out).text);
        rig_driver()->hold();
        submit_everything(in, out);
        CHECK_THAT(rig_driver()->release(), "a call waited for the queue");
        for (size_t row = 0; row < SIDE; row++)
            rig_expect(rig.queue, weft_index(out, 0, row), 1000 + (uint32_t)layout_at(&in, row * SIDE),
                       (int32_t)in.strides[1]);
    }
    rig_close();
}

static void device_and_pinned_views_never_block(void) {
    for (home from = DEVICE; from <= PINNED; from++)
        for (home to = DEVICE; to <= PINNED; to++)
            check_no_call_blocks(from, to);
}

static void views_of_a_cooperating_device_never_block(void) {
    for (home from = DEVICE; from < HOME_COUNT; from++)
        for (home to = from < OTHER_DEVICE ? OTHER_DEVICE : DEVICE; to < HOME_COUNT; to++)
            check_no_call_blocks(from, to);
}

static void strangers_still_copy_in_order(void) {
    rig_driver()->devices_are_strangers = true;
    rig_open();
    weft_view here = create(DEVICE, 0), back = create(DEVICE, 0);
    for (home to = OTHER_DEVICE; to < HOME_COUNT; to++) {
        weft_view there = create(to, 0), source = create(DEVICE, 1000 * to);
        rig_driver()->hold();
        CHECK_OK(weft_copy(rig.queue, source, here));
        CHECK_OK(weft_copy(rig.queue, here, there));
        CHECK_OK(weft_copy(rig.queue, there, back));
        rig_expect(rig.queue, back, 1000 * to, 1);
    }
    rig_close();
}

static void plain_host_memory_is_done_with_on_return(void) {
    rig_open();
    weft_view x = create(DEVICE, 0);
    uint32_t value = 7;
    rig_driver()->hold();
    CHECK_OK(weft_fill(rig.queue, weft_host_scalar(&value, WEFT_U32), x));
    value = 0;
    rig_driver()->hold();
    CHECK_OK(weft_reduce(rig.queue, WEFT_SUM, x, weft_host_scalar(&value, WEFT_U32)));
    CHECK_EQUAL(value, 7 * ROOM);
    rig_close();
}

/* Programs read the pinned memory next, with no wait of their own. */
static void a_fill_from_plain_memory_is_done_on_return(void) {
    rig_open();
    uint32_t *host, value = 7;
    weft_view pinned = rig_keep(rig_counting_pinned(rig.device, ROOM, 0, &host));
    rig_driver()->hold();
    CHECK_OK(weft_fill(rig.queue, weft_host_scalar(&value, WEFT_U32), pinned));
    CHECK_EQUAL(host[ROOM - 1], 7);
    rig_close();
}

static void a_host_view_of_pinned_memory_follows_the_queue(void) {
    rig_open();
    uint32_t *host, copy[ROOM];
    weft_view pinned = rig_keep(rig_counting_pinned(rig.device, ROOM, 0, &host)), target = create(DEVICE, 0);
    for (uint32_t round = 0; round < 4; round++) {
        weft_view source = create(DEVICE, 1000 * (round + 1)), from = weft_host_vector(host, WEFT_U32, COUNT);
        weft_view to = round < 2 ? weft_slice(target, 0, 0, COUNT) : weft_host_vector(copy, WEFT_U32, COUNT);
        from.strides[0] = 1 + round % 2;
        rig_driver()->hold();
        CHECK_OK(weft_copy(rig.queue, source, pinned));
        CHECK_OK(weft_copy(rig.queue, from, to));
        rig_expect(rig.queue, to, 1000 * (round + 1), (int32_t)from.strides[0]);
    }
    rig_close();
}

static void events_and_buffers_never_block(void) {
    rig_open();
    weft_queue *second = rig_queue(rig.device), *far = rig_queue(rig.other);
    weft_view x = create(DEVICE, 0);
    weft_event *event;
    bool done = true;
    rig_driver()->hold();
    for (size_t i = 0; i < 4; i++) {
        weft_view temporary = rig_vector(rig.device, ROOM);
        CHECK_OK(weft_copy(i % 2 ? second : rig.queue, x, temporary));
        weft_buffer_release(temporary.buffer);
    }
    CHECK_OK(weft_event_record(rig.queue, &event));
    CHECK_OK(weft_queue_wait(second, event));
    CHECK_OK(weft_queue_wait(far, event));
    CHECK_OK(weft_event_poll(event, &done));
    CHECK(!done);
    weft_event_release(event);
    CHECK_THAT(rig_driver()->release(), "a call waited for the queue");
    rig_close();
}

static void a_held_queue_holds_no_other(void) {
    rig_open();
    weft_view x = create(DEVICE, 5), y = create(DEVICE, 0), z = create(DEVICE, 0);
    rig_driver()->hold();
    CHECK_OK(weft_copy(rig.queue, x, y));
    weft_queue *second = rig_queue(rig.device);
    CHECK_OK(weft_add(second, x, x, z));
    rig_expect(second, z, 10, 2);
    CHECK_THAT(rig_driver()->release(), "one queue waited for another");
    rig_close();
}

static void check_waiting_orders(weft_device *device) {
    weft_view x = create(DEVICE, 5), y = create(PINNED, 0);
    weft_event *event;
    rig_driver()->hold();
    CHECK_OK(weft_copy(rig.queue, x, y));
    CHECK_OK(weft_event_record(rig.queue, &event));
    weft_queue *follower = rig_queue(device);
    CHECK_OK(weft_queue_wait(follower, event));
    weft_event_release(event);
    rig_expect(follower, y, 5, 1);
}

static void a_queue_of_any_device_waits_for_an_event(void) {
    scenario_plugin("synchronous", 0);
    rig_driver()->devices_are_strangers = true;
    rig_open();
    weft_device *synchronous;
    CHECK_OK(weft_device_open("synchronous", 0, &synchronous));
    check_waiting_orders(rig.device);
    check_waiting_orders(rig.other);
    check_waiting_orders(synchronous);
    weft_device_release(synchronous);
    rig_close();
}

static void the_last_release_of_a_queue_waits(void) {
    rig_open();
    uint32_t *host;
    weft_view x = create(DEVICE, 5), y = rig_keep(rig_counting_pinned(rig.device, ROOM, 0, &host));
    weft_queue *queue;
    CHECK_OK(weft_queue_create(rig.device, &queue));
    rig_driver()->hold();
    CHECK_OK(weft_copy(queue, x, y));
    weft_queue_release(weft_queue_retain(queue));
    CHECK_EQUAL(host[0], 0);
    weft_queue_release(queue);
    CHECK_EQUAL(host[ROOM - 1], 5 + ROOM - 1);
    rig_close();
}

const check_case blocking_cases[] = {
    CASE(device_and_pinned_views_never_block),
    CASE(views_of_a_cooperating_device_never_block),
    CASE(strangers_still_copy_in_order),
    CASE(plain_host_memory_is_done_with_on_return),
    CASE(a_fill_from_plain_memory_is_done_on_return),
    CASE(a_host_view_of_pinned_memory_follows_the_queue),
    CASE(events_and_buffers_never_block),
    CASE(a_held_queue_holds_no_other),
    CASE(a_queue_of_any_device_waits_for_an_event),
    CASE(the_last_release_of_a_queue_waits),
    {0},
};

/* Drivers that fail, for a moment or for good. */
#include "layout.h"
#include "life.h"
#include "rig.h"

#include <sys/stat.h>
#include <unistd.h>

#define COUNT ((size_t)64)
#define CHUNK_BYTES ((size_t)1024)

static void a_lost_device_stays_lost(void) {
    rig_open();
    weft_view x = rig_keep(rig_counting(rig.device, COUNT, 0)), one = weft_index(x, 0, 0);
    weft_view square = weft_matrix(x.buffer, WEFT_F32, 8, 8);
    weft_queue *second = rig_queue(rig.device), *queue;
    weft_event *event, *later;
    rig_driver()->hold();
    CHECK_OK(weft_add(second, x, x, x));
    CHECK_OK(weft_event_record(second, &event));
    rig_lose(rig.queue);

    size_t calls = rig_driver()->calls;
    weft_device *device;
    weft_buffer *buffer;
    void *host;
    bool done;
    double seconds;
    CHECK_FAILS(weft_copy(second, layout_reverse(x, 0), x), WEFT_DEVICE_LOST, "async:0");
    CHECK_FAILS(weft_fill(second, one, x), WEFT_DEVICE_LOST, "async:0");
    CHECK_FAILS(weft_add(second, x, x, x), WEFT_DEVICE_LOST, "async:0");
    CHECK_FAILS(weft_scan(second, WEFT_SUM, WEFT_INCLUSIVE, x, x), WEFT_DEVICE_LOST, "async:0");
    CHECK_FAILS(weft_reduce(second, WEFT_SUM, x, one), WEFT_DEVICE_LOST, "async:0");
    CHECK_FAILS(weft_matmul(second, square, square, square), WEFT_DEVICE_LOST, "async:0");
    CHECK_FAILS(weft_queue_finish(second), WEFT_DEVICE_LOST, "async:0");
    CHECK_FAILS(weft_queue_wait(rig.queue, event), WEFT_DEVICE_LOST, "async:0");
    CHECK_FAILS(weft_queue_create(rig.device, &queue), WEFT_DEVICE_LOST, "async:0");
    CHECK_FAILS(weft_event_record(second, &later), WEFT_DEVICE_LOST, "async:0");
    CHECK_FAILS(weft_event_wait(event), WEFT_DEVICE_LOST, "async:0");
    CHECK_FAILS(weft_event_poll(event, &done), WEFT_DEVICE_LOST, "async:0");
    CHECK_FAILS(weft_event_elapsed(event, event, &seconds), WEFT_DEVICE_LOST, "async:0");
    CHECK_FAILS(weft_buffer_create(rig.device, 4, &buffer), WEFT_DEVICE_LOST, "async:0");
    CHECK_FAILS(weft_buffer_create_pinned(rig.device, 4, &host, &buffer), WEFT_DEVICE_LOST, "async:0");
    CHECK_FAILS(weft_device_trim(rig.device), WEFT_DEVICE_LOST, "async:0");
    CHECK_EQUAL(rig_driver()->calls, calls);

    weft_event_release(event);
    rig_close();
    CHECK_FAILS(weft_device_open("async:0", 0, &device), WEFT_DEVICE_LOST, "async:0");
}

static void other_devices_outlive_a_lost_one(void) {
    rig_open();
    weft_queue *survivor = rig_queue(rig.other);
    weft_view gone = rig_keep(rig_counting(rig.device, COUNT, 0)),
              x = rig_keep(rig_counting(rig.other, COUNT, 3));
    weft_view pinned = rig_counting_pinned(rig.other, COUNT, 0, NULL);
    weft_event *event;
    rig_driver()->hold();
    CHECK_OK(weft_copy(rig.queue, pinned, gone));
    CHECK_OK(weft_event_record(rig.queue, &event));
    weft_buffer_release(pinned.buffer);
    rig_lose(rig.queue);

    CHECK_FAILS(weft_copy(survivor, gone, x), WEFT_DEVICE_LOST, "async:0");
    CHECK_FAILS(weft_add(survivor, x, x, gone), WEFT_DEVICE_LOST, "async:0");
    CHECK_FAILS(weft_queue_wait(survivor, event), WEFT_DEVICE_LOST, "async:0");
    /* This is the memory that the lost queue was to read. */
    pinned = rig_keep(rig_counting_pinned(rig.other, COUNT, 10, NULL));
    CHECK_OK(weft_add(survivor, x, pinned, x));
    rig_expect(survivor, x, 13, 2);
    weft_event_release(event);
    rig_close();
}

/* ---- A whole program, in which one driver call after another fails */

static life_plan plan = {"async:0", "async:1", COUNT, life_built_ins};

/* Whatever fails, the program ends with the right result or the driver's own error, and leaks nothing. */
static weft_status run_program(void) {
    weft_status status = life_run(plan);
    if (status != WEFT_OK)
        CHECK_FAILS(status, rig_driver()->fail_status, status == WEFT_DEVICE_LOST ? "" : "planted fault");
    CHECK_EQUAL(rig_driver()->objects, 0);
    return status;
}

static void fail_each_call(weft_status status, const char *slot) {
    async_control *driver = rig_driver();
    driver->fail_status = status;
    driver->fail_slot = slot;
    size_t failures = 0, call = 0;
    do {
        driver->fail_in = ++call;
        check_context("a program whose call %zu to %s fails", call, slot ? slot : "the driver");
        failures += run_program() != WEFT_OK;
    } while (driver->fail_in == 0);
    CHECK(call > 2);
    CHECK(slot ? failures == 0 : failures > 5);
}

static void any_driver_call_may_fail(void) {
    life_prepare(CHUNK_BYTES);
    fail_each_call(WEFT_DRIVER_ERROR, NULL);
    fail_each_call(WEFT_OUT_OF_MEMORY, NULL);
    plan.work = life_programs;
    fail_each_call(WEFT_DRIVER_ERROR, NULL);
    plan = (life_plan){"dense", "async:1", COUNT, life_built_ins};
    fail_each_call(WEFT_DRIVER_ERROR, NULL);
}

static void any_driver_call_may_fail_in_interop_and_a_trace(void) {
    life_prepare(CHUNK_BYTES);
    life_trace();
    life_load_native();
    plan = (life_plan){"native:0", "native:1", COUNT, life_interop};
    fail_each_call(WEFT_DRIVER_ERROR, NULL);
}

static void a_refused_allocation_is_tried_again(void) {
    life_prepare(CHUNK_BYTES);
    fail_each_call(WEFT_OUT_OF_MEMORY, "memory_alloc");
    fail_each_call(WEFT_OUT_OF_MEMORY, "pinned_alloc");
    fail_each_call(WEFT_OUT_OF_MEMORY, "queue_create");
    plan.work = life_programs;
    fail_each_call(WEFT_OUT_OF_MEMORY, "program_build");
    fail_each_call(WEFT_OUT_OF_MEMORY, "kernel_get");
}

static void lose_a_device(void) {
    run_program();
    /* A run with too few calls to meet the fault tells the parent to stop. */
    if (rig_driver()->fail_in > 0)
        CHECK(mkdir("done", S_IRWXU) == 0);
}

/* A loss lasts as long as the process, so each needs a new one. */
static void a_device_may_be_lost_at_any_call(void) {
    life_prepare(CHUNK_BYTES);
    if (plan.work == life_interop)
        life_load_native();
    rig_driver()->fail_status = WEFT_DEVICE_LOST;
    size_t call = 0;
    while (access("done", F_OK) != 0) {
        rig_driver()->fail_in = ++call;
        check_context("a program whose device is lost at driver call %zu", call);
        check_fork(lose_a_device, true);
    }
    CHECK(call > 20);
}

static void a_stranger_may_be_lost_at_any_call(void) {
    rig_driver()->devices_are_strangers = true;
    a_device_may_be_lost_at_any_call();
}

static void a_device_may_be_lost_amid_programs(void) {
    plan.work = life_programs;
    a_device_may_be_lost_at_any_call();
}

static void a_device_may_be_lost_amid_interop_and_a_trace(void) {
    life_trace();
    plan = (life_plan){"native:0", "native:1", COUNT, life_interop};
    a_device_may_be_lost_at_any_call();
}

const check_case fault_cases[] = {
    CASE(a_lost_device_stays_lost),
    CASE(other_devices_outlive_a_lost_one),
    CASE(any_driver_call_may_fail),
    CASE(any_driver_call_may_fail_in_interop_and_a_trace),
    CASE(a_refused_allocation_is_tried_again),
    CASE(a_device_may_be_lost_at_any_call),
    CASE(a_stranger_may_be_lost_at_any_call),
    CASE(a_device_may_be_lost_amid_programs),
    CASE(a_device_may_be_lost_amid_interop_and_a_trace),
    {0},
};

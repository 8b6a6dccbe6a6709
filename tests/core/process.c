/* The lives of handles and of the library: releases, fork, exit and dlclose. */
#include "recorder.h"
#include "rig.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

#define COUNT ((size_t)100)

static void retain_and_release_accept_null(void) {
    CHECK(!weft_device_retain(NULL) && !weft_queue_retain(NULL));
    CHECK(!weft_buffer_retain(NULL) && !weft_event_retain(NULL));
    CHECK(!weft_device_describe(NULL) && weft_buffer_size(NULL) == 0);
    weft_device_release(NULL);
    weft_queue_release(NULL);
    weft_buffer_release(NULL);
    weft_event_release(NULL);
    CHECK_TEXT(weft_last_error(), "");
}

static void the_last_handle_of_any_kind_closes_the_device(void) {
    rig_load();
    async_control *driver = rig_driver();
    for (size_t round = 0; round < 8; round++) {
        weft_device *device, *again;
        weft_queue *queue;
        weft_event *event;
        CHECK_OK(weft_device_open("async", 0, &device));
        CHECK_OK(weft_device_open("async:0", 0, &again));
        CHECK_OK(weft_queue_create(device, &queue));
        weft_view x = rig_counting(device, COUNT, 0);
        driver->hold();
        CHECK_OK(weft_add(queue, x, x, x));
        CHECK_OK(weft_event_record(queue, &event));
        CHECK(again == device && weft_queue_retain(queue) == queue);
        CHECK(weft_event_retain(event) == event && weft_buffer_retain(x.buffer) == x.buffer);
        for (size_t i = 0; i < 8; i++) {
            CHECK(driver->objects > 0);
            switch ((round < 4 ? round + i : round + 8 - i) % 4) {
            case 0: weft_device_release(device); break;
            case 1: weft_queue_release(queue); break;
            case 2: weft_event_release(event); break;
            default: weft_buffer_release(x.buffer);
            }
        }
        CHECK_EQUAL(driver->objects, 0);
        CHECK_EQUAL(driver->device_opens, round + 1);
    }
}

/* What a parent leaves to its child. */
static struct {
    weft_view lost, surviving;
    weft_queue *queue;
    weft_event *event;
} heirloom;

static void check_device_works(const char *selector) {
    weft_device *device;
    weft_queue *queue;
    CHECK_OK(weft_device_open(selector, 0, &device));
    CHECK_OK(weft_queue_create(device, &queue));
    weft_view x = rig_counting(device, COUNT, 4);
    rig_expect(queue, x, 4, 1);
    weft_buffer_release(x.buffer);
    weft_queue_release(queue);
    weft_device_release(device);
}

/* The async plugin aborts if any of its slots is called here. */
static void use_the_inheritance(void) {
    weft_view x = heirloom.lost;
    weft_device *device;
    weft_buffer *buffer;
    CHECK_FAILS(weft_add(rig.queue, x, x, x), WEFT_DEVICE_LOST, "async:0", "fork");
    CHECK_FAILS(weft_queue_finish(rig.queue), WEFT_DEVICE_LOST, "fork");
    CHECK_FAILS(weft_event_wait(heirloom.event), WEFT_DEVICE_LOST, "fork");
    CHECK_FAILS(weft_buffer_create(rig.device, 4, &buffer), WEFT_DEVICE_LOST, "fork");
    CHECK_FAILS(weft_device_trim(rig.device), WEFT_DEVICE_LOST, "fork");
    CHECK_FAILS(weft_device_open("async:1", 0, &device), WEFT_DEVICE_LOST, "fork");
    CHECK_FAILS(weft_copy(heirloom.queue, x, heirloom.surviving), WEFT_DEVICE_LOST, "fork");
    CHECK_FAILS(weft_queue_wait(heirloom.queue, heirloom.event), WEFT_DEVICE_LOST, "fork");
    weft_event_release(heirloom.event);
    weft_buffer_release(x.buffer);
    weft_queue_release(rig.queue);
    weft_device_release(rig.device);
    weft_device_release(rig.other);

    rig_expect(heirloom.queue, heirloom.surviving, 7, 1);
    check_device_works("survivor");
    check_device_works("unstarted");
}

static void a_forked_child_loses_only_the_drivers_that_had_started(void) {
    scenario_plugin("survivor", 0)->table.flags = WEFT_BACKEND_SURVIVES_FORK;
    scenario_plugin("unstarted", 0);
    rig_open();
    weft_device *survivor;
    CHECK_OK(weft_device_open("survivor", 0, &survivor));
    heirloom.queue = rig_queue(survivor);
    heirloom.surviving = rig_keep(rig_counting(survivor, COUNT, 7));
    weft_view x = heirloom.lost = rig_keep(rig_counting(rig.device, COUNT, 1));
    weft_device_release(survivor);
    rig_expect(rig.queue, x, 1, 1);
    rig_driver()->hold();
    CHECK_OK(weft_add(rig.queue, x, x, x));
    CHECK_OK(weft_event_record(rig.queue, &heirloom.event));

    check_fork(use_the_inheritance, false);

    rig_expect(rig.queue, x, 2, 2);
    weft_event_release(heirloom.event);
    rig_close();
}

/* Passes if the process then exits with status 0. */
static void exit_with_live_handles_and_work_in_flight(void) {
    rig_open();
    weft_view x = rig_keep(rig_counting(rig.device, COUNT, 1));
    rig_driver()->hold();
    CHECK_OK(weft_add(rig.queue, x, x, x));
    CHECK_OK(weft_event_record(rig.queue, &heirloom.event));
}

static void release_at_exit(void) {
    rig_expect(rig.queue, heirloom.lost, 1, 1);
    rig_close();
}

static void handles_work_in_exit_handlers(void) {
    CHECK(atexit(release_at_exit) == 0);
    rig_open();
    heirloom.lost = rig_keep(rig_counting(rig.device, COUNT, 1));
}

/* The library is a copy in another folder, which also shows that an installed tree can be moved. */
static void dlopen_and_dlclose_100_times(void) {
    scenario_copy(LIBRARY_PATH, "moved/libweft.so");
    scenario_copy(PLUGIN_FOLDER "/minimal.so", "moved/weft-backends/minimal.so");
    for (size_t round = 0; round < 100; round++) {
        void *library = dlopen("moved/libweft.so", RTLD_NOW);
        CHECK_THAT(library, "%s", dlerror());
        weft_status (*open_device)(const char *, uint32_t, weft_device **);
        void (*release_device)(weft_device *);
        *(void **)&open_device = dlsym(library, "weft_device_open");
        *(void **)&release_device = dlsym(library, "weft_device_release");
        CHECK(open_device && release_device);
        weft_device *device;
        CHECK_EQUAL(open_device("nothing", 0, &device), WEFT_NOT_FOUND);
        CHECK_EQUAL(open_device("minimal", 0, &device), WEFT_OK);
        release_device(device);
        CHECK(dlclose(library) == 0);
    }
    const minimal_control *plugin = scenario_symbol("moved/weft-backends/minimal.so", "minimal");
    CHECK_EQUAL(plugin->starts, 1);
}

static void run_an_expression(void) {
    CHECK_OK(weft_for(recorder.queue, 1, "", "", NULL, 0));
}

static void *work_while_cancelled(void *unused) {
    pthread_cancel(pthread_self());
    recorder_open();
    run_an_expression();
    pthread_testcancel();
    return unused;
}

/* Finding plugins and building both read files, where a thread can be cancelled, and both hold a lock. */
static void a_cancelled_thread_leaves_no_lock_taken(void) {
    pthread_t thread;
    void *result = NULL;
    recorder_prepare();
    CHECK(pthread_create(&thread, NULL, work_while_cancelled, NULL) == 0);
    CHECK(pthread_join(thread, &result) == 0 && result == PTHREAD_CANCELED);
    CHECK_EQUAL(recorder.launches, 1);
    run_an_expression();
}

const check_case process_cases[] = {
    CASE(retain_and_release_accept_null),
    CASE(the_last_handle_of_any_kind_closes_the_device),
    CASE(a_forked_child_loses_only_the_drivers_that_had_started),
    CASE(exit_with_live_handles_and_work_in_flight),
    CASE(handles_work_in_exit_handlers),
    CASE(dlopen_and_dlclose_100_times),
    CASE(a_cancelled_thread_leaves_no_lock_taken),
    {0},
};

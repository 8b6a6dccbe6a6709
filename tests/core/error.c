/* Status names, and the life of weft_last_error. */
#include "rig.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

#define CHECK_NAME(status) CHECK_TEXT(weft_status_name(status), #status)

static void statuses_and_the_version_have_names(void) {
    CHECK_NAME(WEFT_OK);
    CHECK_NAME(WEFT_INVALID_ARGUMENT);
    CHECK_NAME(WEFT_NOT_FOUND);
    CHECK_NAME(WEFT_UNSUPPORTED);
    CHECK_NAME(WEFT_OUT_OF_MEMORY);
    CHECK_NAME(WEFT_COMPILE_FAILED);
    CHECK_NAME(WEFT_DEVICE_LOST);
    CHECK_NAME(WEFT_DRIVER_ERROR);
    CHECK(weft_status_name((weft_status)-1) && weft_status_name((weft_status)(WEFT_DRIVER_ERROR + 1)));
    CHECK_TEXT(weft_version(), PROJECT_VERSION);
}

#define THREAD_COUNT 4

static pthread_barrier_t all_have_failed;

static void *fail_in_own_words(void *selector) {
    weft_device *device;
    CHECK_TEXT(weft_last_error(), "");
    CHECK_EQUAL(weft_device_open(selector, 0, &device), WEFT_NOT_FOUND);
    pthread_barrier_wait(&all_have_failed);
    CHECK(strstr(weft_last_error(), selector));
    return NULL;
}

static void each_thread_has_its_own_message(void) {
    char selectors[THREAD_COUNT][16];
    pthread_t threads[THREAD_COUNT];
    CHECK_INVALID(weft_queue_finish(NULL), "queue_finish");
    CHECK(pthread_barrier_init(&all_have_failed, NULL, THREAD_COUNT) == 0);
    for (size_t i = 0; i < THREAD_COUNT; i++) {
        snprintf(selectors[i], sizeof selectors[i], "thread-%zu", i);
        CHECK(pthread_create(&threads[i], NULL, fail_in_own_words, selectors[i]) == 0);
    }
    for (size_t i = 0; i < THREAD_COUNT; i++)
        CHECK(pthread_join(threads[i], NULL) == 0);
    CHECK(strstr(weft_last_error(), "queue_finish"));
}

/* Each of these calls succeeds although something inside it fails. */
static void a_successful_call_leaves_the_message_alone(void) {
    scenario_plugin("failing", WEFT_RANK_NATIVE_GPU)->failure = "no driver";
    CHECK_INVALID(weft_queue_finish(NULL), "queue_finish");
    const char *message = weft_last_error();
    char copy[200];
    snprintf(copy, sizeof copy, "%s", message);

    rig_open();
    CHECK_TEXT(scenario_choice(NULL, 0), "async:0");
    CHECK(weft_slice(weft_host_scalar(copy, WEFT_U8), 3, 0, 1).rank < 0);
    async_control *driver = rig_driver();
    driver->fail_status = WEFT_OUT_OF_MEMORY;
    driver->fail_in = 1;
    rig_keep(rig_vector(rig.device, 10));
    CHECK_EQUAL(driver->fail_in, 0);
    driver->fail_status = WEFT_DRIVER_ERROR;
    driver->fail_in = 1;
    rig_close();
    CHECK_EQUAL(driver->fail_in, 0);

    CHECK_TEXT(message, copy);
    CHECK_TEXT(weft_last_error(), copy);
}

static void a_message_may_be_long_or_be_the_next_argument(void) {
    static char endless[100000];
    memset(endless, 'x', sizeof endless - 1);
    scenario_plugin("wordy", 0)->failure = endless;
    weft_device *device;
    CHECK_FAILS(weft_device_open("wordy", 0, &device), WEFT_NOT_FOUND, "wordy", "xxxx");
    CHECK_FAILS(weft_backend_load(endless), WEFT_NOT_FOUND, "xxxx");
    CHECK_INVALID(weft_queue_finish(NULL), "queue_finish");
    CHECK_INVALID(weft_device_open(weft_last_error(), 0, &device), "device_open", "queue_finish");
}

/* Each is one step from a call that takes the short pass. */
static void dense_views_that_nearly_fit_are_refused(void) {
    rig_open();
    weft_buffer *x = rig_keep(rig_vector(rig.device, 12)).buffer,
                *y = rig_keep(rig_vector(rig.device, 12)).buffer;
    weft_view in = weft_matrix(x, WEFT_U32, 3, 4), turned = weft_matrix(y, WEFT_U32, 4, 3), late = in;
    weft_view flat = weft_vector(y, WEFT_U32, 12), three = weft_vector(y, WEFT_U32, 3);
    late.offset = 1;
    CHECK_INVALID(weft_add(rig.queue, in, in, turned), "3x4", "4x3");
    CHECK_INVALID(weft_add(rig.queue, in, flat, in), "3x4", "12");
    CHECK_INVALID(weft_add(rig.queue, late, late, late), "48 bytes");
    CHECK_INVALID(weft_scan(rig.queue, WEFT_SUM, WEFT_INCLUSIVE, in, turned), "3x4", "4x3");
    CHECK_INVALID(weft_scan(rig.queue, WEFT_SUM, WEFT_INCLUSIVE, in, three), "3x4", "3");
    CHECK_INVALID(weft_reduce(rig.queue, WEFT_SUM, late, three), "48 bytes");
    CHECK_INVALID(weft_reduce(rig.queue, WEFT_SUM, in, weft_vector(y, WEFT_U32, 4)), "3x4", "4");
    CHECK_INVALID(weft_reduce(rig.queue, WEFT_SUM, in, weft_matrix(y, WEFT_U32, 3, 2)), "3x4", "3x2");
    CHECK_INVALID(weft_reduce(rig.queue, WEFT_SUM, in, weft_matrix(y, WEFT_U32, 1, 3)), "3x4", "1x3");
    CHECK_INVALID(weft_reduce(rig.queue, WEFT_SUM, in, weft_index(three, 0, 0)), "3x4", "a scalar");
    CHECK_EQUAL(rig_driver()->tasks, 0);
    rig_close();
}

const check_case error_cases[] = {
    CASE(dense_views_that_nearly_fit_are_refused),
    CASE(statuses_and_the_version_have_names),
    CASE(each_thread_has_its_own_message),
    CASE(a_successful_call_leaves_the_message_alone),
    CASE(a_message_may_be_long_or_be_the_next_argument),
    {0},
};

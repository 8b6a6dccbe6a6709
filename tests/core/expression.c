/* What weft_for and weft_aggregate compile, keep and launch. The suite checks the results, on real devices.
 */
#include "allocations.h"
#include "random.h"
#include "recorder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static float data[8], total;

static weft_view floats(void) {
    return weft_host_vector(data, WEFT_F32, COUNT_OF(data));
}

static void run_both(size_t count, const char *text, weft_arg arg) {
    CHECK_OK(weft_for(recorder.queue, count, "x", text, &arg, 1));
    CHECK_OK(weft_aggregate(recorder.queue, count, "x", text, "a + b", "0", &arg, 1,
                            weft_host_scalar(&total, WEFT_F32)));
}

static void a_repeated_call_compiles_and_allocates_nothing(void) {
    recorder_open();
    size_t before = allocations_count();
    run_both(1 << 24, "x[i]", weft_in(floats()));
    CHECK(allocations_count() > before);
    char same[] = "x[i]";
    before = allocations_count();
    run_both(1 << 24, same, weft_in(floats()));
    CHECK_EQUAL(allocations_count() - before, 0);
    CHECK_EQUAL(recorder.programs_alive, 2);

    same[2] = '0';
    run_both(8, same, weft_in(floats()));
    run_both(8, same, weft_inout(floats()));
    run_both(8, same, weft_in(weft_host_vector(data, WEFT_I32, 8)));
    run_both(8, same, weft_value(data, WEFT_F32));
    CHECK_EQUAL(recorder.compilations, 10);
}

static void a_device_keeps_256_and_drops_them_as_it_closes(void) {
    recorder_open();
    unsetenv("WEFT_CACHE_DIR");
    unsetenv("XDG_CACHE_HOME");
    unsetenv("HOME");
    for (int i = 0; i < 300; i++) {
        char text[32];
        snprintf(text, sizeof text, "%d;", i);
        CHECK_OK(weft_for(recorder.queue, 1, NULL, text, NULL, 0));
        size_t before = allocations_count();
        CHECK_OK(weft_for(recorder.queue, 1, NULL, "0;", NULL, 0));
        CHECK_EQUAL(allocations_count() - before, 0);
    }
    CHECK_EQUAL(recorder.programs_alive, 256);
    weft_device_release(recorder.device);
    weft_queue_release(recorder.queue);
    CHECK_EQUAL(recorder.programs_alive, 0);
}

static uint64_t expected_count;

/* Each launch must cover what the one before left. */
static void check_cover(const weft_launch_task *task) {
    uint64_t count = *(const uint64_t *)task->arguments[0].value,
             share = *(const uint64_t *)task->arguments[1].value;
    CHECK_EQUAL(count, expected_count);
    CHECK(task->groups[0] * share >= count && (task->groups[0] - 1) * share < count);
    CHECK(task->groups[0] * task->local[0] < (size_t)1 << 31);
    CHECK(task->local[0] <= recorder.facts.max_group_size);
    expected_count = task->groups[0];
}

static void check_covers(uint32_t flags, size_t max_group_size) {
    recorder_prepare();
    recorder.plugin->offers[0].flags |= flags;
    recorder_open();
    recorder.facts.max_group_size = max_group_size;
    recorder.on_launch = check_cover;
    for (int round = 0; round < 2000; round++) {
        size_t count = expected_count = random_size((size_t)1 << 60);
        check_context("count %zu", count);
        CHECK_OK(weft_for(recorder.queue, count, "", "", NULL, 0));
        expected_count = count;
        CHECK_OK(weft_aggregate(recorder.queue, count, "", "1", "a + b", "0", NULL, 0,
                                weft_host_scalar(&total, WEFT_F32)));
        CHECK_EQUAL(expected_count, 1);
    }
    CHECK_INVALID(weft_for(recorder.queue, (size_t)-1, "", "", NULL, 0), "2^60");
}

static void groups_cover_any_count(void) {
    check_covers(0, 1024);
}

static void groups_shrink_for_a_kernel_that_needs_it(void) {
    check_covers(0, 48);
}

static void serial_groups_cover_any_count(void) {
    check_covers(WEFT_OFFER_SERIAL_GROUPS, 1);
}

static void cuda_c_gets_masked_shifts_and_free_names(void) {
    recorder_prepare();
    recorder.plugin->offers[0].features = WEFT_FEATURE_CUDA_C;
    recorder_open();
    weft_arg arg = weft_inout(floats());
    CHECK_OK(weft_for(
        recorder.queue, 1, "new",
        "new[i << 1] >>= renew; /* new << */ f(\"\\\"<<\", '\"', this); // or\n#if 1 << 2\nclass_", &arg, 1));
    const char *wanted = "weft_word_new[i << weft_shift() << 1] >>= weft_shift() = renew; /* new << */ "
                         "f(\"\\\"<<\", '\"', weft_word_this); // or\n#if 1 << 2\nclass_";
    CHECK_THAT(strstr(recorder.text, wanted), "%s", strstr(recorder.text, "\"body\""));
    CHECK(strstr(recorder.text, "float *weft_word_new)"));
}

const check_case expression_cases[] = {
    CASE(a_repeated_call_compiles_and_allocates_nothing),
    CASE(a_device_keeps_256_and_drops_them_as_it_closes),
    CASE(groups_cover_any_count),
    CASE(groups_shrink_for_a_kernel_that_needs_it),
    CASE(serial_groups_cover_any_count),
    CASE(cuda_c_gets_masked_shifts_and_free_names),
    {0},
};

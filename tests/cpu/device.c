/* The two variables, and how the cores are counted. */
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backends/cpu/machine.h"
#include "tests/cpu/fixture.h"

static const char *best_tier_from(size_t index) {
    while (!tiers[index].runs_here())
        index++;
    return tiers[index].name;
}

static void a_tier_is_a_ceiling(void **state) {
    (void)state;
    const struct {
        const char *value;
        size_t ceiling;
    } cases[] = {{NULL, 0}, {"", 0}, {" ", 0}, {"avx512", 0}, {"AVX2", 1}, {" \tPortable\n", 2}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_int_equal(fixture_discover(cases[i].value, NULL), WEFT_OK);
        assert_string_equal(fixture.offer.architecture, best_tier_from(cases[i].ceiling));
    }
}

static void an_unknown_tier_is_refused(void **state) {
    (void)state;
    const char *values[] = {"neon", "avx", "avx22", "avx 2", "portable,avx2"};
    for (size_t i = 0; i < COUNT(values); i++) {
        assert_int_equal(fixture_discover(values[i], NULL), WEFT_INVALID_ARGUMENT);
        assert_non_null(strstr(fixture.message, values[i]));
        assert_non_null(strstr(fixture.message, "avx512, avx2 or portable"));
        assert_int_equal(fixture.offer.size, 0);
    }
}

static void threads_can_be_set(void **state) {
    (void)state;
    const struct {
        const char *value;
        size_t threads;
    } cases[] = {{"1", 1}, {" 07 ", 7}, {"1024", 1024}, {"", machine_cores()}, {NULL, machine_cores()}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_int_equal(fixture_discover(NULL, cases[i].value), WEFT_OK);
        assert_int_equal(fixture.offer.compute_units, cases[i].threads);
    }
}

static void a_bad_thread_count_is_refused(void **state) {
    (void)state;
    const char *values[] = {"0", "-1", "1025", "two", "2x", "2 2", "1.5", "18446744073709551617"};
    for (size_t i = 0; i < COUNT(values); i++) {
        assert_int_equal(fixture_discover(NULL, values[i]), WEFT_INVALID_ARGUMENT);
        assert_non_null(strstr(fixture.message, values[i]));
        assert_non_null(strstr(fixture.message, "from 1 to 1024"));
    }
}

static bool pinned_process_has_one_core(void) {
    return fixture_pin() && machine_cores() == 1;
}

static void cores_follow_the_affinity(void **state) {
    (void)state;
    assert_in_child(pinned_process_has_one_core);
}

/* The scheduler is free to move the thread back, but not every time. */
static bool leaves_its_core_if_it_has_another(void) {
    cpu_set_t before[8], after[8];
    bool kept = sched_getaffinity(0, sizeof before, before) == 0;
    int moves = 0;
    for (int round = 0; round < 20; round++) {
        int core = sched_getcpu();
        machine_leave_core(2);
        moves += sched_getcpu() != core;
        kept &= sched_getaffinity(0, sizeof after, after) == 0 && CPU_EQUAL_S(sizeof after, after, before);
    }
    return kept && (moves > 0) == (CPU_COUNT_S(sizeof before, before) > 1);
}

static bool stays_when_pinned(void) {
    return fixture_pin() && leaves_its_core_if_it_has_another();
}

static void leaving_a_core_keeps_the_affinity(void **state) {
    (void)state;
    assert_in_child(leaves_its_core_if_it_has_another);
    assert_in_child(stays_when_pinned);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tier_is_a_ceiling),       cmocka_unit_test(an_unknown_tier_is_refused),
        cmocka_unit_test(threads_can_be_set),        cmocka_unit_test(a_bad_thread_count_is_refused),
        cmocka_unit_test(cores_follow_the_affinity), cmocka_unit_test(leaving_a_core_keeps_the_affinity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

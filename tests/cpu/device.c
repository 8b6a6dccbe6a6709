/* The two variables, and how the cores are counted. */
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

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
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    return sched_setaffinity(0, sizeof one, &one) == 0 && machine_cores() == 1;
}

static void cores_follow_the_affinity(void **state) {
    (void)state;
    assert_in_child(pinned_process_has_one_core);
}

static void the_tightest_quota_counts(void **state) {
    (void)state;
    const struct {
        const char *name, *text; /* a folder has no text */
    } entries[] = {
        {"a", NULL},
        {"a/cpu.max", "250000 100000\n"},
        {"a/free", NULL},
        {"a/free/cpu.max", "max 100000\n"},
        {"a/tight", NULL},
        {"a/tight/cpu.max", "1000 100000\n"},
        {"old", NULL},
        {"old/cpu.cfs_quota_us", "400000\n"},
        {"old/cpu.cfs_period_us", "100000\n"},
        {"cpu.cfs_quota_us", "-1\n"},
        {"cpu.cfs_period_us", "100000\n"},
    };
    char root[] = "quota-XXXXXX", path[128];
    assert_non_null(mkdtemp(root));
    for (size_t i = 0; i < COUNT(entries); i++) {
        snprintf(path, sizeof path, "%s/%s", root, entries[i].name);
        if (entries[i].text) {
            FILE *file = fopen(path, "w");
            assert_non_null(file);
            fputs(entries[i].text, file);
            fclose(file);
        } else {
            assert_int_equal(mkdir(path, 0700), 0);
        }
    }

    assert_int_equal(machine_quota_cores(root, "/"), SIZE_MAX);
    assert_int_equal(machine_quota_cores(root, "/missing"), SIZE_MAX);
    assert_int_equal(machine_quota_cores(root, "/a/free"), 3);
    assert_int_equal(machine_quota_cores(root, "/a/tight"), 1);
    assert_int_equal(machine_quota_cores(root, "/old"), 4);

    for (size_t i = COUNT(entries); i-- > 0;) {
        snprintf(path, sizeof path, "%s/%s", root, entries[i].name);
        remove(path);
    }
    remove(root);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tier_is_a_ceiling),       cmocka_unit_test(an_unknown_tier_is_refused),
        cmocka_unit_test(threads_can_be_set),        cmocka_unit_test(a_bad_thread_count_is_refused),
        cmocka_unit_test(cores_follow_the_affinity), cmocka_unit_test(the_tightest_quota_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

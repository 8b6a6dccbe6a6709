/* The host runs out of memory, descriptors or threads, for a moment or for the rest of a program's life. */
#include "allocations.h"
#include "life.h"
#include "rig.h"
#include "threads.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define KIB ((size_t)1 << 10)
#define SHARED_COUNT ((size_t)1 << 18) /* cpu shares this much among threads */

static life_plan plan;

static weft_status live(void) {
    weft_status status = life_run(plan);
    CHECK_EQUAL(rig_driver()->objects, 0);
    return status;
}

/* With the plugins found already, since one case of that is enough. */
static void sweep(life_plan chosen, void (*prepare)(void)) {
    plan = chosen;
    rig_load();
    sweep_allocations(prepare, live);
}

/* Only a search that was whole in the end lists these, in this order. */
static weft_status list_backends(void) {
    static const char *const names[] = {"async",  "cramped", "dense", "minimal",
                                        "absent", "broken",  "cpu",   "weft-backends"};
    weft_device *device;
    TRY(weft_device_open("cpu", 0, &device));
    weft_device_release(device);
    if (allocations_resume())
        CHECK_TEXT(scenario_choice("cpu", 0), "cpu:0");
    CHECK(!weft_backend_at(COUNT_OF(names)));
    for (size_t i = 0; i < COUNT_OF(names); i++)
        CHECK_TEXT(weft_backend_at(i)->name, names[i]);
    CHECK(strstr(scenario_backend("broken")->reason, "broken.so does not load"));
    CHECK(!scenario_backend("cpu")->reason && scenario_backend("cpu")->status == WEFT_OK);
    return WEFT_OK;
}

static void in_discovery(void) {
    life_require_cpu();
    life_prepare(KIB);
    sweep_allocations(NULL, list_backends);
}

static void a_driver_starts_again_only_if_it_allows_that(void) {
    minimal_control *once = scenario_plugin("once", 2), *again = scenario_plugin("again", 1);
    scenario_plugin("last", 0);
    again->table.flags = WEFT_BACKEND_DISCOVERS_AGAIN;
    weft_device *device;
    CHECK_FAILS(weft_device_open("nothing", 0, &device), WEFT_NOT_FOUND, "once");
    allocations_refuse(1, true);
    CHECK_FAILS(weft_device_open("once", 0, &device), WEFT_OUT_OF_MEMORY, "once: no room");
    CHECK_FAILS(weft_device_open("again", 0, &device), WEFT_OUT_OF_MEMORY, "again: no room");
    allocations_refuse(1, false);
    CHECK_TEXT(scenario_choice(NULL, 0), "last:0");
    CHECK_TEXT(scenario_choice(NULL, 0), "again:0");
    CHECK_TEXT(scenario_choice(NULL, 0), "again:0");
    CHECK(once->starts == 1 && again->starts == 3);
}

static void in_built_ins(void) {
    life_prepare(KIB);
    sweep((life_plan){"async:0", "async:1", 64, life_built_ins}, NULL);
}

static void in_built_ins_that_take_no_strides(void) {
    life_prepare(KIB);
    sweep((life_plan){"cramped:1", "dense", 64, life_built_ins}, NULL);
}

static void in_built_ins_on_cpu(void) {
    life_require_cpu();
    life_prepare(64 * KIB);
    sweep((life_plan){"cpu", "cpu", SHARED_COUNT, life_built_ins}, NULL);
}

static void in_long_host_arrays(void) {
    life_prepare(KIB);
    sweep((life_plan){"async:0", "async:0", 513, life_host_arrays}, NULL);
}

static void in_host_arrays_on_cpu(void) {
    life_require_cpu();
    life_prepare(KIB);
    sweep((life_plan){"cpu", "cpu", SHARED_COUNT, life_host_arrays}, NULL);
}

static void use_a_new_cache(void) {
    char folder[32];
    snprintf(folder, sizeof folder, "cache/%d", getpid());
    setenv("WEFT_CACHE_DIR", folder, 1);
}

static void in_programs(void) {
    life_prepare(KIB);
    sweep((life_plan){"async:0", "async:0", 64, life_programs}, use_a_new_cache);
}

static void in_cached_programs(void) {
    life_prepare(KIB);
    sweep((life_plan){"async:0", "async:0", 64, life_programs}, NULL);
}

static void in_interop(void) {
    life_prepare(KIB);
    life_load_native();
    sweep((life_plan){"native:0", "native:0", 64, life_interop}, NULL);
}

/* A trace that is given up says so, here a hundred times. */
static void be_quiet(void) {
    CHECK(dup2(open("/dev/null", O_WRONLY), STDERR_FILENO) >= 0);
}

static void in_a_trace(void) {
    life_prepare(KIB);
    life_trace();
    sweep((life_plan){"async:0", "async:0", 64, life_host_arrays}, be_quiet);
}

static size_t spare_descriptors;

static void live_with_few_descriptors(void) {
    use_a_new_cache();
    size_t before = process_descriptors();
    struct rlimit usual;
    int lowest = dup(STDERR_FILENO);
    CHECK(lowest >= 0 && close(lowest) == 0 && getrlimit(RLIMIT_NOFILE, &usual) == 0);
    CHECK(setrlimit(RLIMIT_NOFILE, &(struct rlimit){lowest + spare_descriptors, usual.rlim_max}) == 0);
    weft_status status = live();
    CHECK(setrlimit(RLIMIT_NOFILE, &usual) == 0);
    CHECK_FAILS(status, WEFT_OUT_OF_MEMORY, "Too many open files");
    CHECK_OK(live());
    CHECK_EQUAL(process_descriptors(), before);
}

/* A compiler needs three. */
static void of_descriptors(void) {
    life_prepare(KIB);
    plan = (life_plan){"async:0", "async:0", 64, life_programs};
    for (spare_descriptors = 0; spare_descriptors < 3; spare_descriptors++)
        check_fork(live_with_few_descriptors, false);
}

static void of_threads_on_cpu(void) {
    life_require_cpu();
    life_prepare(KIB);
    threads.are_refused = true;
    CHECK_OK(life_run((life_plan){"cpu", "cpu", SHARED_COUNT, life_built_ins}));
    CHECK(threads.requests > 0 && process_threads() == 1);
    threads.are_refused = false;
    threads.requests = 0;
    CHECK_OK(life_run((life_plan){"cpu", "cpu", SHARED_COUNT, life_built_ins}));
    CHECK(threads.requests > 0);
}

const check_case shortage_cases[] = {
    CASE(in_discovery),
    CASE(a_driver_starts_again_only_if_it_allows_that),
    CASE(in_built_ins),
    CASE(in_built_ins_that_take_no_strides),
    CASE(in_built_ins_on_cpu),
    CASE(in_long_host_arrays),
    CASE(in_host_arrays_on_cpu),
    CASE(in_programs),
    CASE(in_cached_programs),
    CASE(in_interop),
    CASE(in_a_trace),
    CASE(of_descriptors),
    CASE(of_threads_on_cpu),
    {0},
};

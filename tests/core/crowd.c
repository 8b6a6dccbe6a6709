/* Sixteen threads that share devices, queues, buffers and kernels. This is what runs under TSan. */
#include "layout.h"
#include "life.h"
#include "rig.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define THREADS ((size_t)16)
#define QUEUES ((size_t)3)
#define COUNT ((size_t)64)
#define KIB ((size_t)1 << 10)
#define SHARED_COUNT ((size_t)1 << 17) /* threads share this much, on cpu and in copies */

static void (*part)(uint32_t seat);
static pthread_barrier_t together;

static void *take_part(void *seat) {
    pthread_barrier_wait(&together);
    part((uint32_t)(uintptr_t)seat);
    return NULL;
}

static void gather(void (*each)(uint32_t seat)) {
    pthread_t threads[THREADS];
    part = each;
    CHECK(pthread_barrier_init(&together, NULL, THREADS) == 0);
    for (uintptr_t seat = 0; seat < THREADS; seat++)
        CHECK(pthread_create(&threads[seat], NULL, take_part, (void *)seat) == 0);
    for (size_t seat = 0; seat < THREADS; seat++)
        CHECK(pthread_join(threads[seat], NULL) == 0);
    CHECK(pthread_barrier_destroy(&together) == 0);
}

/* ---- Each thread lives a life of its own, from the search for plugins on, so devices open and close. */

static const life_plan *plans;
static size_t plan_count;

static void live(uint32_t seat) {
    for (size_t round = 0; round < 3; round++) {
        CHECK_OK(life_run(plans[(seat + round) % plan_count]));
        CHECK(weft_device_at(seat % 3) && weft_backend_at(seat % 3));
    }
}

static void whole_lives(void) {
    static const life_plan mixed[] = {
        {"async:0", "async:1", COUNT, life_built_ins},
        {"async:1", "async:0", COUNT, life_built_ins},
        {"async:0", "cpu", COUNT, life_built_ins},
        {"cpu", "async:1", COUNT, life_built_ins},
        {"async:0", "async:0", 10 * COUNT, life_host_arrays},
        {"async:1", "cpu", COUNT, life_programs},
    };
    life_require_cpu();
    life_prepare(2 * KIB);
    plans = mixed;
    plan_count = COUNT_OF(mixed);
    gather(live);
    CHECK_EQUAL(rig_driver()->objects, 0);
}

static void whole_lives_traced(void) {
    life_trace();
    whole_lives();
    CHECK(access("trace.json", F_OK) == 0);
}

static void lives_that_share_native_handles(void) {
    static const life_plan lenders[] = {
        {"native:0", "cpu", COUNT, life_interop},
        {"native:0", "native:1", COUNT, life_built_ins},
        {"cpu", "native:0", COUNT, life_interop},
    };
    life_require_cpu();
    life_prepare(2 * KIB);
    setenv("WEFT_BACKEND_PATH", "shipped", 1);
    life_load_native();
    plans = lenders;
    plan_count = COUNT_OF(lenders);
    gather(live);
    CHECK_EQUAL(rig_driver()->objects, 0);
}

static void live_large(uint32_t seat) {
    static const life_plan large[] = {
        {"cpu", "cpu", SHARED_COUNT, life_built_ins},
        {"cpu", "cpu", SHARED_COUNT, life_host_arrays},
    };
    CHECK_OK(life_run(seat == 0 ? (life_plan){"async:0", "cpu", SHARED_COUNT, life_host_arrays}
                                : large[seat % 2]));
}

static void calls_that_have_threads_of_their_own(void) {
    life_require_cpu();
    life_prepare(256 * KIB);
    gather(live_large);
}

/* ---- All use the same handles. Each has a row of one buffer, and all read another. */

static struct {
    weft_device *device;
    weft_queue *queues[QUEUES];
    weft_view rows, ones;
    weft_event *filled;
    weft_program *program;
    weft_kernel *kernel;
} shared;

static void hand_over(weft_queue *from, weft_queue *to) {
    weft_event *event;
    CHECK_OK(weft_event_record(from, &event));
    CHECK_OK(weft_queue_wait(to, event));
    weft_event_release(event);
}

static void double_row(weft_queue *queue, weft_view row, uint32_t round) {
    weft_kernel *own = NULL;
    if (shared.program && round % 4 == 1)
        CHECK_OK(weft_kernel_get(shared.program, "twice", &own));
    if (!shared.program)
        CHECK_OK(weft_add(queue, row, row, row));
    else if (round % 4 == 0)
        CHECK_OK(weft_for(queue, COUNT, "x", "x[i] *= 2;", (weft_arg[]){weft_inout(row)}, 1));
    else
        CHECK_OK(weft_launch(queue, own ? own : shared.kernel, (weft_range){.rank = 1, .global = {COUNT}},
                             (weft_arg[]){weft_inout(row)}, 1));
    weft_kernel_release(own);
}

static void let_go(void) {
    weft_kernel_release(shared.kernel);
    weft_program_release(shared.program);
    weft_device_release(shared.device);
    weft_buffer_release(shared.rows.buffer);
    weft_buffer_release(shared.ones.buffer);
    weft_event_release(shared.filled);
    for (size_t i = 0; i < QUEUES; i++)
        weft_queue_release(shared.queues[i]);
}

static void hold(void) {
    weft_kernel_retain(shared.kernel);
    weft_program_retain(shared.program);
    weft_device_retain(shared.device);
    weft_buffer_retain(shared.rows.buffer);
    weft_buffer_retain(shared.ones.buffer);
    weft_event_retain(shared.filled);
    for (size_t i = 0; i < QUEUES; i++)
        weft_queue_retain(shared.queues[i]);
}

/* The temporary goes back to the pool with work in flight, for any other thread and queue to take. */
static void work_on_row(uint32_t seat) {
    weft_view row = weft_index(shared.rows, 0, seat);
    for (uint32_t round = 0; round < 24; round++) {
        weft_queue *first = shared.queues[(seat + round) % QUEUES], *second = shared.queues[seat % QUEUES];
        weft_view temporary = rig_vector(shared.device, COUNT);
        uint32_t value = 100 * seat + round;
        bool done;
        CHECK_OK(weft_queue_wait(first, shared.filled));
        CHECK_OK(weft_event_poll(shared.filled, &done));
        CHECK_OK(weft_scan(first, WEFT_SUM, WEFT_EXCLUSIVE, shared.ones, temporary));
        CHECK_OK(weft_add(first, temporary, weft_broadcast(weft_host_scalar(&value, WEFT_U32), 1, row.shape),
                          row));
        CHECK_OK(weft_copy(first, layout_reverse(row, 0), temporary));
        CHECK_OK(weft_copy(first, temporary, row));
        weft_buffer_release(temporary.buffer);
        hand_over(first, second);
        double_row(second, row, round);
        if ((seat + round) % 8 == 0)
            CHECK_OK(weft_device_trim(shared.device));
        CHECK_INVALID(weft_add(first, row, weft_slice(row, 0, 0, seat + 2), row), "add");
        rig_expect(second, row, 2 * (value + (uint32_t)COUNT - 1), -2);
    }
    let_go();
}

static void share_handles_of(const char *selector) {
    const uint32_t one = 1;
    life_prepare(4 * KIB);
    CHECK_OK(weft_device_open(selector, 0, &shared.device));
    for (size_t i = 0; i < QUEUES; i++)
        CHECK_OK(weft_queue_create(shared.device, &shared.queues[i]));
    shared.rows = weft_matrix(rig_vector(shared.device, THREADS * COUNT).buffer, WEFT_U32, THREADS, COUNT);
    shared.ones = rig_vector(shared.device, COUNT);
    CHECK_OK(weft_fill(shared.queues[0], weft_host_scalar(&one, WEFT_U32), shared.ones));
    CHECK_OK(weft_event_record(shared.queues[0], &shared.filled));
    if (weft_device_describe(shared.device)->features & WEFT_FEATURE_OPENCL_C) {
        CHECK_OK(weft_program_build(shared.device, WEFT_OPENCL_C, "twice", NULL, &shared.program));
        CHECK_OK(weft_kernel_get(shared.program, "twice", &shared.kernel));
    }
    /* The threads have all the references, so the last release may be any one's. */
    for (size_t i = 1; i < THREADS; i++)
        hold();
    gather(work_on_row);
    CHECK_EQUAL(rig_driver()->objects, 0);
}

static void shared_handles_of_an_asynchronous_device(void) {
    share_handles_of("async:0");
}

static void shared_handles_traced(void) {
    life_trace();
    share_handles_of("async:0");
}

static void shared_handles_of_cpu(void) {
    life_require_cpu();
    share_handles_of("cpu");
}

#ifdef __SANITIZE_THREAD__
static void write_one_word(uint32_t seat) {
    static uint32_t word;
    weft_view x = weft_host_scalar(&word, WEFT_U32);
    if (seat < 2)
        CHECK_OK(weft_add(shared.queues[seat], x, x, x));
}

/* Otherwise silence would prove nothing. */
static void a_race_between_two_queues_is_seen(void) {
    life_require_cpu();
    life_prepare(KIB);
    CHECK_OK(weft_device_open("cpu", 0, &shared.device));
    for (size_t i = 0; i < 2; i++)
        CHECK_OK(weft_queue_create(shared.device, &shared.queues[i]));
    pid_t child = fork();
    if (child == 0) {
        CHECK(freopen("report", "w", stderr));
        gather(write_one_word);
        exit(EXIT_SUCCESS);
    }
    int status = 0;
    char report[200] = "";
    CHECK(waitpid(child, &status, 0) == child && status != 0);
    FILE *file = fopen("report", "r");
    CHECK(file && fread(report, 1, sizeof report - 1, file) > 0 && fclose(file) == 0);
    CHECK_THAT(strstr(report, "data race"), "%s", report);
}
#endif

static const check_case cases[] = {
#ifdef __SANITIZE_THREAD__
    CASE(a_race_between_two_queues_is_seen),
#endif
    CASE(whole_lives),
    CASE(whole_lives_traced),
    CASE(lives_that_share_native_handles),
    CASE(calls_that_have_threads_of_their_own),
    CASE(shared_handles_of_an_asynchronous_device),
    CASE(shared_handles_traced),
    CASE(shared_handles_of_cpu),
    {0},
};

const scenario_subject subjects[] = {{"crowd", cases}, {0}};

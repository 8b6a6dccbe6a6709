/* A fork while another thread is in the middle of a call, holding whatever locks that takes. The thread stops
 * at each of its requests for memory, through a whole life, and each time a child is made that must then
 * work. */
#include "allocations.h"
#include "life.h"
#include "rig.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define CHUNK_BYTES ((size_t)1024)
#define SHARED_COUNT ((size_t)1 << 17) /* cpu shares this much among threads */
#define CHILD_SECONDS 120              /* only so that a deadlock ends */

static life_plan plan;
static life *_Atomic at_work; /* while its handles are all there */
static life_work *work;

static sem_t asked, forked, idle;
static bool is_waiting; /* for a fork that the library has put off */
static atomic_bool has_ended;

/* A fork waits while a plugin loads, so this cannot wait for the fork without limit. */
static void ask_for_fork(void) {
    if (!is_waiting) {
        sem_wait(&idle);
        sem_post(&asked);
    }
    struct timespec limit;
    clock_gettime(CLOCK_REALTIME, &limit);
    long nanoseconds = limit.tv_nsec + (is_waiting ? 200000 : 200000000);
    limit = (struct timespec){limit.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
    is_waiting = sem_timedwait(&forked, &limit) != 0;
}

static weft_status work_in_view(life *self) {
    at_work = self;
    weft_status status = work(self);
    at_work = NULL;
    return status;
}

static void *live(void *unused) {
    life_plan watched = plan;
    work = plan.work;
    watched.work = work_in_view;
    allocations_interrupt(ask_for_fork);
    CHECK_OK(life_run(watched));
    allocations_interrupt(NULL);
    has_ended = true;
    sem_post(&asked);
    return unused;
}

/* The async plugin aborts if any of its slots is called in a process that did not start it. */
static void check_child(void) {
    alarm(CHILD_SECONDS);
    life inherited = at_work ? *at_work : (life){0}; /* a new thread may get the stack that it lies on */
    if (inherited.queue && strcmp(plan.near, "cpu") == 0)
        CHECK_OK(life_host_arrays(&inherited));
    else if (inherited.queue)
        CHECK_FAILS(life_host_arrays(&inherited), WEFT_DEVICE_LOST, "async:0", "fork");
    CHECK_OK(life_run((life_plan){"cpu", "cpu", plan.count, life_built_ins}));
    weft_device *device;
    if (rig_driver()->starts > 0)
        CHECK_FAILS(weft_device_open("async", 0, &device), WEFT_DEVICE_LOST, "fork");
    _exit(EXIT_SUCCESS);
}

static void fork_through(life_plan chosen) {
#ifdef __SANITIZE_ADDRESS__
    check_skip("ASan's own allocator stays locked in a child that is forked while another thread is in it");
#endif
    life_require_cpu();
    life_prepare(CHUNK_BYTES);
    plan = chosen;
    CHECK(sem_init(&asked, 0, 0) == 0 && sem_init(&forked, 0, 0) == 0 && sem_init(&idle, 0, 1) == 0);
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, live, NULL) == 0);
    size_t children = 0;
    while (sem_wait(&asked) == 0 && !has_ended) {
        check_context("child %zu", ++children);
        pid_t child = fork();
        if (child == 0)
            check_child();
        sem_post(&forked);
        int status = 0;
        CHECK(child > 0 && waitpid(child, &status, 0) == child);
        CHECK_THAT(status == 0, "the child ended with the status 0x%x", status);
        sem_post(&idle);
    }
    CHECK(pthread_join(thread, NULL) == 0 && children > 10);
    CHECK_EQUAL(rig_driver()->objects, 0);
}

static void amid_calls_on_cpu(void) {
    fork_through((life_plan){"cpu", "cpu", SHARED_COUNT, life_built_ins});
}

static void amid_calls_on_a_driver_and_cpu(void) {
    fork_through((life_plan){"async:0", "cpu", 64, life_built_ins});
}

static void amid_traced_builds(void) {
    life_trace();
    fork_through((life_plan){"async:0", "cpu", 64, life_programs});
}

const check_case fork_cases[] = {
    CASE(amid_calls_on_cpu),
    CASE(amid_calls_on_a_driver_and_cpu),
    CASE(amid_traced_builds),
    {0},
};

#include <fenv.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "backends/cpu/workers.h"
#include "tests/cpu/fixture.h"

enum { THREADS = 5, INDICES = 1000 };

typedef struct census {
    size_t threads;
    atomic_int visits[INDICES], seated[THREADS], faults;
} census;

static void census_visit(const void *context, size_t index, size_t seat) {
    census *counts = *(census *const *)context;
    if (index >= INDICES || seat >= counts->threads || counts->seated[seat]++ != 0) {
        counts->faults++;
        return;
    }
    counts->visits[index]++;
    if (index % 256 == 0)
        sched_yield();
    counts->seated[seat]--;
}

static bool loop_is_exact(size_t threads, size_t count, size_t grain) {
    census counts = {.threads = threads}, *shared = &counts;
    workers_for(threads, count, grain, census_visit, &shared);
    for (size_t i = 0; i < INDICES; i++)
        if (counts.visits[i] != (i < count))
            return false;
    return counts.faults == 0;
}

/* A job that ends only when all its seats are taken, so that what it finds is true of workers too. */
typedef struct meeting {
    atomic_int present, signals_blocked, nearest;
} meeting;

static void meeting_attend(void *context, size_t seat) {
    meeting *room = context;
    sigset_t mask;
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    room->signals_blocked +=
        seat && sigismember(&mask, SIGINT) && sigismember(&mask, SIGALRM) && !sigismember(&mask, SIGSEGV);
    volatile float one = 1, tiny = 0x1p-30F;
    room->nearest += one + tiny == one;
    for (room->present++; room->present < THREADS;)
        sched_yield();
}

static bool workers_come(void) {
    meeting room = {0};
    workers_run(THREADS, meeting_attend, &room);
    return room.present == THREADS;
}

static void each_index_runs_once(void **state) {
    (void)state;
    const size_t counts[] = {0, 1, 2, 63, 64, 65, INDICES}, grains[] = {1, 7, 64, 5000};
    for (size_t threads = 1; threads <= THREADS; threads++)
        for (size_t i = 0; i < COUNT(counts); i++)
            for (size_t j = 0; j < COUNT(grains); j++)
                assert_true(loop_is_exact(threads, counts[i], grains[j]));
}

static void *caller_main(void *context) {
    atomic_bool *stop = context;
    bool exact = true;
    for (size_t round = 0; round < 100 || !*stop; round++)
        exact &= loop_is_exact(1 + round % THREADS, INDICES, 3);
    return exact ? context : NULL;
}

/* Runs `body` while other threads keep calling. */
static void among_callers(void (*body)(void)) {
    static atomic_bool stop;
    pthread_t callers[3];
    stop = false;
    for (size_t i = 0; i < COUNT(callers); i++)
        assert_int_equal(pthread_create(&callers[i], NULL, caller_main, &stop), 0);
    body();
    stop = true;
    for (size_t i = 0; i < COUNT(callers); i++) {
        void *exact = NULL;
        assert_int_equal(pthread_join(callers[i], &exact), 0);
        assert_non_null(exact);
    }
}

static void call_too(void) {
    assert_true(workers_come());
}

static void callers_share_the_pool(void **state) {
    (void)state;
    among_callers(call_too);
}

static void fork_often(void) {
    for (int round = 0; round < 20; round++)
        assert_in_child(workers_come);
}

static void a_child_forked_amid_work_gets_new_workers(void **state) {
    (void)state;
    among_callers(fork_often);
}

static void workers_block_signals_and_the_caller_does_not(void **state) {
    (void)state;
    meeting room = {0};
    workers_run(THREADS, meeting_attend, &room);
    assert_int_equal(room.signals_blocked, THREADS - 1);
    sigset_t mask;
    pthread_sigmask(SIG_BLOCK, NULL, &mask);
    assert_false(sigismember(&mask, SIGALRM));
}

/* In a child, so that the workers are new and inherit the mode. */
static bool rounds_to_nearest_for_a_caller_that_rounds_up(void) {
    meeting room = {0};
    fesetround(FE_UPWARD);
    workers_run(THREADS, meeting_attend, &room);
    volatile float one = 1, tiny = 0x1p-30F;
    return room.nearest == THREADS && one + tiny > one;
}

static void work_runs_in_the_default_float_mode(void **state) {
    (void)state;
    assert_in_child(rounds_to_nearest_for_a_caller_that_rounds_up);
}

static void *thread_idle(void *context) {
    return context;
}

static bool works_when_no_thread_can_start(void) {
    pthread_attr_t impossible;
    pthread_t thread;
    pthread_attr_init(&impossible);
    return pthread_attr_setstacksize(&impossible, SIZE_MAX / 8 * 7 & ~(size_t)0xffff) == 0 &&
           pthread_setattr_default_np(&impossible) == 0 &&
           pthread_create(&thread, NULL, thread_idle, NULL) != 0 && loop_is_exact(THREADS, INDICES, 1);
}

static void the_caller_works_alone_if_it_must(void **state) {
    (void)state;
    assert_in_child(works_when_no_thread_can_start);
}

static void seat_note_thread(void *context, size_t seat) {
    if (seat == 1)
        *(atomic_int *)context = gettid();
    while (!*(atomic_int *)context)
        sched_yield();
}

static bool workers_end_and_return(void) {
    atomic_int worker = 0;
    workers_run(2, seat_note_thread, &worker);
    while (tgkill(getpid(), worker, 0) == 0)
        usleep(10000);
    return workers_come();
}

static void idle_workers_end(void **state) {
    (void)state;
    assert_in_child(workers_end_and_return);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_index_runs_once),
        cmocka_unit_test(callers_share_the_pool),
        cmocka_unit_test(a_child_forked_amid_work_gets_new_workers),
        cmocka_unit_test(workers_block_signals_and_the_caller_does_not),
        cmocka_unit_test(work_runs_in_the_default_float_mode),
        cmocka_unit_test(the_caller_works_alone_if_it_must),
        cmocka_unit_test(idle_workers_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

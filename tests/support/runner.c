/* Runs cases under cmocka. */
#include "check.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <cmocka.h>

static struct {
    pid_t process;
    pthread_t thread;
    void (*run)(const check_case *);
    void (*after)(const check_case *, check_outcome);
    check_outcome outcome;
    size_t skipped;
} runner;

void check_abandon(check_outcome outcome) {
    fflush(stdout);
    if (getpid() == runner.process && pthread_equal(pthread_self(), runner.thread)) {
        runner.outcome = outcome;
        if (outcome == CHECK_SKIPPED)
            skip();
        fail();
    }
    _exit(outcome == CHECK_SKIPPED ? EXIT_SKIPPED : EXIT_FAILURE);
}

static void run_case(void **state) {
    runner.outcome = CHECK_FAILED; /* stands if cmocka catches a signal */
    check_context("%s", "");
    runner.run(*state);
    runner.outcome = CHECK_PASSED;
}

static int end_case(void **state) {
    runner.skipped += runner.outcome == CHECK_SKIPPED;
    if (runner.after)
        runner.after(*state, runner.outcome);
    return 0;
}

int check_run(const check_case *cases, size_t count, void (*run)(const check_case *),
              void (*after)(const check_case *, check_outcome)) {
    runner.process = getpid();
    runner.thread = pthread_self();
    runner.run = run;
    runner.after = after;
    setvbuf(stdout, NULL, _IOLBF, 0);

    struct CMUnitTest *tests = check_calloc(count, sizeof *tests);
    for (size_t i = 0; i < count; i++)
        tests[i] = (struct CMUnitTest){cases[i].name, run_case, NULL, end_case, (void *)&cases[i]};
    int failures = _cmocka_run_group_tests("weft", tests, count, NULL, NULL);
    free(tests);
    if (failures)
        return EXIT_FAILURE;
    return runner.skipped == count ? EXIT_SKIPPED : EXIT_SUCCESS;
}

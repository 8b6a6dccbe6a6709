#include "tools/check/run.h"

#include "folder.h"
#include "tools/check/summary.h"

#include <err.h>
#include <signal.h>
#include <stdlib.h>

/* A plugin that hangs once is likely to hang in many cases, and the run has failed already. */
#define PATIENCE_AFTER_A_HANG 0.1

static run_record record;

static double usual_patience(void) {
    return suite.size == SUITE_LARGE ? 600 : 60;
}

static void forget(step_result result) {
    free(result.message);
    free(result.output);
}

static void keep(step_result result) {
    record.results[record.count++] = result;
    record.outcomes[result.outcome]++;
}

/* The worker's start and exit are not cases, so passing them counts for nothing. */
static bool keep_if_failed(step_result result) {
    bool passed = result.outcome == CHECK_PASSED;
    if (passed || supervisor_signal())
        forget(result);
    else
        keep(result);
    return passed;
}

/* An earlier case may have done the damage, and then --only would not repeat the failure. */
static bool fails_alone(const check_case *which) {
    step_result again = supervisor_run(which);
    forget(again);
    return again.outcome == CHECK_FAILED;
}

static void run_case(const check_case *which, size_t index, size_t count) {
    FILE *progress = record.options.json ? stderr : stdout;
    fprintf(progress, "[%3zu/%zu] %s ... ", index + 1, count, which->name);
    fflush(progress);
    step_result result = supervisor_run(which);
    if (supervisor_signal()) {
        fputs("interrupted\n", progress);
        forget(result);
        return;
    }
    summary_line(progress, &result);
    if (result.has_hung && !record.options.timeout)
        supervisor_set_patience(usual_patience() * PATIENCE_AFTER_A_HANG);
    if (result.outcome == CHECK_FAILED && !result.is_first && !result.has_hung)
        record.needs_others[record.count] = !fails_alone(which);
    keep(result);
}

static void run_steps(const check_case *cases, size_t count) {
    if (!keep_if_failed(supervisor_start(&record.device)))
        return;
    summary_heading(record.options.json ? stderr : stdout, &record);
    for (size_t i = 0; i < count && !supervisor_signal(); i++)
        run_case(&cases[i], i, count);
    if (!supervisor_signal())
        keep_if_failed(supervisor_run(NULL));
}

int run_cases(const run_options *options, const check_case *cases, size_t count) {
    record.options = *options;
    char *folder = folder_create();
    if (!folder) {
        warn("cannot make a temporary folder; set TMPDIR to one that can be written");
        return EXIT_FAILURE;
    }
    supervisor_begin(&(worker_options){options->device, options->plugin, folder});
    supervisor_set_patience(options->timeout ? (double)options->timeout : usual_patience());
    run_steps(cases, count);
    supervisor_end();
    folder_remove(folder);
    free(folder);

    int number = supervisor_signal();
    record.was_interrupted = number != 0;
    (options->json ? summary_json : summary_text)(&record);
    if (number) {
        fflush(stdout);
        raise(number);
    }
    return summary_is_success(&record) ? EXIT_SUCCESS : EXIT_FAILURE;
}

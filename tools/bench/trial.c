#include "tools/bench/trial.h"

#include "tools/bench/host.h"
#include "tools/bench/verify.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MIN_ROUNDS = 3 };

/* Each sample is long enough that waiting for a device, some 10 microseconds, is lost in it. */
static const struct {
    double sample_seconds;
    size_t rounds;
} PACES[] = {
    [BENCH_FULL] = {0.02, BENCH_MAX_ROUNDS}, [BENCH_BRIEF] = {0.005, 9},          [BENCH_SHORT] = {0.002, 5},
    [BENCH_SHORTEST] = {0.0006, 9},          [BENCH_QUICK] = {0.001, MIN_ROUNDS},
};
/* A call that takes this long is warm-up enough. */
static const double SLOW_CALL_SECONDS = 0.2;
/* A row that has taken this long makes do with the rounds that it has. */
static const double ROW_SECONDS = 4;

bool bench_trial_step(bench_trial *trial, bench_status status) {
    if (status != BENCH_OK) {
        trial->status = status;
        snprintf(trial->message, sizeof trial->message, "%s", bench_message());
    }
    return status == BENCH_OK;
}

void bench_trial_begin(bench_trial *trial, const bench_runner *runner, const bench_work *work,
                       const bench_data *data, bench_status generated) {
    *trial = (bench_trial){.runner = runner, .work = *work, .seconds = NAN, .spread = NAN};
    if (bench_trial_step(trial, generated) && bench_trial_step(trial, runner->load(work, data)))
        bench_trial_run(trial, 1);
}

double bench_trial_run(bench_trial *trial, size_t calls) {
    double seconds = 0;
    for (size_t left = calls, now; left > 0; left -= now) {
        now = trial->burst && trial->burst < left ? trial->burst : left;
        double began = bench_host_seconds();
        for (size_t i = 0; i < now && trial->status == BENCH_OK; i++)
            bench_trial_step(trial, trial->runner->start(&trial->work));
        double started = bench_host_seconds();
        if (trial->status == BENCH_OK)
            bench_trial_step(trial, trial->runner->finish(&trial->work));
        seconds += (trial->burst ? started : bench_host_seconds()) - began;
    }
    return seconds;
}

/* Warms up, and finds how many calls fill a sample. That goes by the best of two runs or more, lest one
 * hiccup leave the samples short. */
static void calibrate(bench_trial *trial, double sample_seconds) {
    double best = INFINITY;
    for (size_t calls = 1; trial->status == BENCH_OK; calls *= 2) {
        double seconds = bench_trial_run(trial, calls);
        best = fmin(best, seconds / (double)calls);
        if (seconds >= (calls == 1 ? SLOW_CALL_SECONDS : sample_seconds)) {
            trial->calls = (size_t)ceil(sample_seconds / best);
            return;
        }
    }
}

static int compare_doubles(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

void bench_trial_summarize(bench_trial *trial) {
    trial->seconds = trial->spread = NAN;
    if (trial->status != BENCH_OK)
        return;
    double *sorted = trial->samples;
    size_t last = trial->rounds - 1;
    qsort(sorted, trial->rounds, sizeof *sorted, compare_doubles);
    trial->seconds = (sorted[last / 2] + sorted[last - last / 2]) / 2;
    trial->spread = (sorted[last - last / 4] - sorted[last / 4]) / trial->seconds;
}

void bench_trials_time(bench_trial *trials, size_t count, const weft_device_info *device, bench_pace pace) {
    bench_trial *end = trials + count;
    for (bench_trial *trial = trials; trial < end; trial++)
        calibrate(trial, PACES[pace].sample_seconds);

    double deadline = bench_host_seconds() + ROW_SECONDS;
    for (size_t round = 0; round < PACES[pace].rounds; round++) {
        if (round >= MIN_ROUNDS && bench_host_seconds() > deadline)
            break;
        for (bench_trial *trial = trials; trial < end; trial++) {
            if (trial->status != BENCH_OK)
                continue;
            /* Thread pools spin for a while after their work, on the cores that the next trial needs. */
            if (count > 1 && !device->is_gpu && pace != BENCH_QUICK)
                bench_host_settle();
            trial->samples[trial->rounds++] = bench_trial_run(trial, trial->calls) / (double)trial->calls;
        }
    }

    for (bench_trial *trial = trials; trial < end; trial++)
        bench_trial_summarize(trial);
}

bool bench_trial_fetch(bench_trial *trial, bench_data *data) {
    const bench_runner *runner = trial->runner;
    if (trial->status == BENCH_OK && bench_trial_step(trial, runner->poison(&trial->work)))
        bench_trial_run(trial, 1);
    if (trial->status != BENCH_OK)
        return false;
    /* The host's array may still hold another trial's right answer. */
    bench_data_poison(data, &trial->work);
    return bench_trial_step(trial, runner->download(&trial->work, data->arrays[BENCH_OUT]));
}

void bench_trial_end(bench_trial *trial, bench_data *data) {
    if (bench_trial_fetch(trial, data))
        bench_trial_step(trial, bench_verify(&trial->work, data));
    trial->runner->unload();
}

void bench_trial_repeat(bench_trial *trial, bench_data *data) {
    const bench_work *work = &trial->work;
    if (trial->status != BENCH_OK || !bench_work_sums_floats(work) ||
        !bench_trial_step(trial, bench_data_generate_rounding(data, work)))
        return;
    if (bench_trial_step(trial, trial->runner->load(work, data)) && bench_trial_fetch(trial, data)) {
        uint64_t first = bench_data_fingerprint(data, work);
        if (bench_trial_fetch(trial, data) && bench_data_fingerprint(data, work) != first)
            bench_trial_step(trial, bench_fail(BENCH_WRONG, "a second run on the same data gave other bits"));
    }
    trial->runner->unload();
}

double bench_trial_speed(const bench_trial *trial) {
    return bench_work_speed(&trial->work, trial->seconds);
}

bool bench_trial_failed(const bench_trial *trial) {
    return trial->status == BENCH_WRONG || trial->status == BENCH_ERROR;
}

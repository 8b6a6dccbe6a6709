#include "tools/peers/kernel_row.h"

#include "tools/bench/weft_runner.h"
#include "tools/peers/build_time.h"
#include "tools/peers/kernel_runners.h"

#include <math.h>

enum { BUILD_ROUNDS = 5, QUICK_BUILD_ROUNDS = 1 };

static void measure_launch(call_row *self, set_context *run, const build_job *driver_job,
                           bench_status ready) {
    bench_trial *ours = &self->sides.trials[ROW_WEFT], *theirs = &self->sides.trials[ROW_PEER];
    if (ready == BENCH_OK)
        ready = bench_data_generate(&run->data, &sample_work);
    bench_trial_begin(ours, launch_runner(run->device), &sample_work, &run->data,
                      ready == BENCH_OK ? launch_build(run->device, self->source) : ready);
    if (self->sides.peer->ready) {
        const peer_table *driver = self->sides.peer->table;
        if (ready == BENCH_OK)
            ready = call_driver_build(driver, self->source, &driver_job->caches, &driver_job->code);
        bench_trial_begin(theirs, &driver->runner, &sample_work, &run->data, ready);
    }
    ours->burst = theirs->burst = LAUNCH_BURST;
    call_row_finish(self, run);
    launch_release();
}

/* The first process of each side finds its caches empty, and fills them for the others. */
static void measure_build(call_row *self, const set_context *run, const build_job *jobs) {
    bench_trial *trials = self->sides.trials;
    build_time(trials, jobs, row_sides(&self->sides), 1);
    for (size_t side = 0; side < row_sides(&self->sides); side++)
        self->uncached[side] = trials[side].seconds;
    build_time(trials, jobs, row_sides(&self->sides), run->chosen->quick ? QUICK_BUILD_ROUNDS : BUILD_ROUNDS);
}

void kernel_rows_of_sample(set_context *run, const sample *source, call_row *launch, call_row *build) {
    const weft_device_info *device = weft_device_describe(run->device);
    *launch = (call_row){.kind = CALL_LAUNCH,
                         .sides = {.work = sample_work, .peer = peer_driver(device)},
                         .source = source,
                         .uncached = {NAN, NAN}};

    build_job jobs[ROW_SIDES] = {0};
    size_t folders = 0;
    for (; folders < ROW_SIDES && scratch_create(&jobs[folders].caches) == BENCH_OK; folders++) {
        snprintf(jobs[folders].selector, sizeof jobs->selector, "%s", device->selector);
        jobs[folders].sample = (size_t)(source - samples);
    }
    jobs[ROW_PEER].code = scratch_join(&jobs[ROW_PEER].caches, "code");

    bench_status ready = folders == ROW_SIDES ? BENCH_OK : BENCH_ERROR;
    measure_launch(launch, run, &jobs[ROW_PEER], ready);
    /* A side that failed keeps its failure. */
    *build = *launch;
    build->kind = CALL_BUILD;
    measure_build(build, run, jobs);
    while (folders > 0)
        scratch_remove(&jobs[--folders].caches);
}

void kernel_row_of_expression(set_context *run, bench_work work, call_row *out) {
    static peer add = {.name = "weft_add", .ready = true}, reduce = {.name = "weft_reduce", .ready = true};
    bool adds = work.kind == BENCH_ADD;
    *out = (call_row){.kind = adds ? CALL_FOR : CALL_AGGREGATE,
                      .sides = {.work = work, .peer = adds ? &add : &reduce}};
    bench_trial *ours = &out->sides.trials[ROW_WEFT], *theirs = &out->sides.trials[ROW_PEER];
    bench_trial_begin(theirs, bench_weft_runner(run->device), &work, &run->data,
                      bench_data_generate(&run->data, &work));
    bench_trial_begin(ours, expression_runner(run->device), &work, &run->data, theirs->status);
    call_row_finish(out, run);
}

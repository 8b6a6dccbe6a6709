/* Weft's time and memory at a size and at ten times it. */
#include "tools/bench/report.h"
#include "tools/bench/weft_runner.h"
#include "tools/peers/memory.h"
#include "tools/peers/row.h"
#include "tools/peers/set.h"

#include <math.h>

#define COLUMNS "%-9s  %-13s  %10s  %11s  %6s  %10s  %12s  %10s  %s\n"

enum { FACTOR = 10 };

typedef struct stage {
    bench_trial trial;
    double extra_bytes;
    memory_peak peak;
} stage;

static void measure(stage *self, set_context *run, const bench_work *work, double pinned_before) {
    bench_status generated = row_check_room(work, run->device, 1);
    if (generated == BENCH_OK)
        generated = bench_data_generate(&run->data, work);
    bench_trial_begin(&self->trial, bench_weft_runner(run->device), work, &run->data, generated);
    self->extra_bytes = memory_extra_bytes(run->device, &self->trial);
    self->peak = memory_peak_of_call(run->device, &self->trial, pinned_before);
    bench_trials_time(&self->trial, 1, weft_device_describe(run->device),
                      run->chosen->quick ? BENCH_QUICK : BENCH_BRIEF);
    bench_trial_end(&self->trial, &run->data);
}

static void stage_json(json_writer *json, const char *key, const stage *self) {
    json_begin_object(json, key);
    row_work_json(json, &self->trial.work);
    report_trial_json(json, &self->trial);
    json_number(json, "extra_bytes", self->extra_bytes);
    json_number(json, "resident_bytes", self->peak.resident_bytes);
    json_number(json, "pinned_bytes", self->peak.pinned_bytes);
    json_end_object(json);
}

static report_cell mebibytes(double bytes) {
    return report_number("%.1f", bytes / (1 << 20));
}

static void print_stage(const stage *self, double growth) {
    const bench_trial *trial = &self->trial;
    printf(COLUMNS, bench_kind_name(trial->work.kind), report_variant(&trial->work).text,
           report_size(&trial->work).text, report_time(trial->seconds).text,
           report_number("%.2f", growth).text, mebibytes(self->extra_bytes).text,
           mebibytes(self->peak.resident_bytes).text, mebibytes(self->peak.pinned_bytes).text,
           bench_status_name(trial->status));
    if (trial->status != BENCH_OK)
        printf("        Weft: %s\n", trial->message);
}

static void show(json_writer *json, const stage *small, const stage *large) {
    double growth = large->trial.seconds / small->trial.seconds;
    if (!json) {
        print_stage(small, NAN);
        print_stage(large, growth);
        return;
    }
    json_begin_object(json, NULL);
    stage_json(json, "small", small);
    stage_json(json, "large", large);
    json_number(json, "time_growth", growth);
    json_end_object(json);
}

bool growth_set(set_context *run) {
    const plan *planned = &run->plans[run->set];
    if (run->json)
        json_begin_array(run->json, "growth");
    else
        printf("\n" COLUMNS, "work", "of", "size", "time", "growth", "extra MiB", "resident MiB",
               "pinned MiB", "result");
    /* Or the benchmark's own arrays would count as Weft's pinned memory. */
    bench_data_free(&run->data);
    run->data.pinner = NULL;
    double pinned_before = memory_pinned_baseline(run->device);

    bool passed = true;
    for (size_t i = 0; i < planned->count; i++) {
        bench_work work = planned->rows[i].work;
        stage small, large;
        report_progress(&work, i, planned->count);
        work.n = (work.n + FACTOR - 1) / FACTOR;
        measure(&small, run, &work, pinned_before);
        work.n *= FACTOR;
        measure(&large, run, &work, pinned_before);
        report_progress_clear();
        passed &= !bench_trial_failed(&small.trial) && !bench_trial_failed(&large.trial);
        show(run->json, &small, &large);
    }
    if (run->json)
        json_end_array(run->json);
    return passed;
}

#include "tools/peers/row.h"

#include "tools/bench/report.h"
#include "tools/bench/weft_runner.h"
#include "tools/peers/memory.h"

#include <math.h>

#define COLUMNS "%-6s  %-14s  %16s  %-13s  %16s  %6s  %6s  %9s  %s\n"

void row_measure(row *self, weft_device *device, bench_data *data, bool quick) {
    bench_trial *trials = self->trials;
    size_t sides = self->peer->ready ? ROW_SIDES : 1;
    bench_status generated = bench_data_generate(data, &self->work);

    bench_trial_begin(&trials[ROW_WEFT], bench_weft_runner(device), &self->work, data, generated);
    self->extra_bytes = memory_extra_bytes(device, &trials[ROW_WEFT]);
    if (self->peer->ready) {
        /* A copy of the first input stands in for the work; speeds then compare as bytes moved. */
        bench_work work = self->work;
        if (self->peer->only_copies)
            work.kind = BENCH_COPY;
        if (generated == BENCH_OK)
            generated = bench_data_reserve(data, &work);
        bench_trial_begin(&trials[ROW_PEER], &self->peer->table->runner, &work, data, generated);
    }
    bench_trials_time(trials, sides, weft_device_describe(device), quick);
    for (size_t side = 0; side < sides; side++)
        bench_trial_end(&trials[side], data);
}

bool row_failed(const row *self) {
    return bench_trial_failed(&self->trials[ROW_WEFT]) ||
           (self->peer->ready && self->trials[ROW_PEER].status == BENCH_ERROR);
}

static double ratio(const row *self) {
    if (!self->peer->ready)
        return NAN;
    return bench_trial_speed(&self->trials[ROW_WEFT]) / bench_trial_speed(&self->trials[ROW_PEER]);
}

static double extra_share(const row *self) {
    return self->extra_bytes / (double)bench_work_total_bytes(&self->work);
}

void row_print_titles(void) {
    printf("\n" COLUMNS, "work", "size (f32)", "Weft", "peer", "peer's speed", "ratio", "spread", "extra mem",
           "result");
}

void row_print(const row *self) {
    const bench_trial *ours = &self->trials[ROW_WEFT];
    const bench_trial *theirs = self->peer->ready ? &self->trials[ROW_PEER] : NULL;
    double spread = fmax(ours->spread, theirs ? theirs->spread : NAN);
    printf(COLUMNS, bench_kind_name(self->work.kind), report_size(&self->work).text, report_speed(ours).text,
           self->peer->name, theirs ? report_speed(theirs).text : "-",
           report_number("%.3f", ratio(self)).text, report_number("%.1f%%", 100 * spread).text,
           report_number("%.2f%%", 100 * extra_share(self)).text, bench_status_name(ours->status));
    if (ours->status != BENCH_OK)
        printf("        Weft: %s\n", ours->message);
    if (theirs && theirs->status != BENCH_OK)
        printf("        %s: %s: %s\n", self->peer->name, bench_status_name(theirs->status), theirs->message);
}

void row_json(json_writer *json, const row *self) {
    json_begin_object(json, NULL);
    report_work_json(json, &self->work);
    report_trial_json(json, &self->trials[ROW_WEFT]);
    json_number(json, "extra_bytes", self->extra_bytes);
    json_number(json, "extra_share", extra_share(self));
    json_number(json, "ratio", ratio(self));
    if (self->peer->ready) {
        json_begin_object(json, "peer");
        json_string(json, "name", self->peer->name);
        report_trial_json(json, &self->trials[ROW_PEER]);
        json_end_object(json);
    } else {
        json_null(json, "peer");
    }
    json_end_object(json);
}

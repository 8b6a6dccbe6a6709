#include "tools/peers/row.h"

#include "tools/bench/report.h"
#include "tools/bench/weft_runner.h"
#include "tools/peers/by_hand.h"
#include "tools/peers/memory.h"

#include <math.h>

bench_status row_check_room(const bench_work *work, weft_device *device, size_t contenders) {
    if (bench_work_fits(work, weft_device_describe(device), contenders))
        return BENCH_OK;
    return bench_fail(BENCH_UNSUPPORTED, "too little memory to compare on %zu bytes of operands",
                      bench_work_total_bytes(work));
}

/* A dense copy of the first input stands in for the work; speeds then compare as bytes moved. */
static bench_work stand_in(const bench_work *work) {
    bench_work copy = {
        .kind = BENCH_COPY, .m = 1, .n = bench_work_count(work, BENCH_A), .batch = 1, .type = work->type};
    if (bench_work_is(work, BENCH_TRANSFERS))
        copy.kind = work->kind;
    return copy;
}

static void begin_peer(row *self, bench_data *data, bench_status generated) {
    const peer_table *table = self->peer->table;
    bench_work work = self->peer->only_copies ? stand_in(&self->work) : self->work;
    if (generated == BENCH_OK)
        generated = bench_data_reserve(data, &work);
    bool travels = table->upload && (work.on_host || bench_work_is(&work, BENCH_TRANSFERS));
    bench_trial_begin(&self->trials[ROW_PEER], travels ? by_hand_runner(table) : &table->runner, &work, data,
                      generated);
}

void row_measure(row *self, weft_device *device, bench_data *data, bench_pace pace) {
    bench_trial *trials = self->trials;
    size_t sides = row_sides(self);
    bench_status generated = row_check_room(&self->work, device, ROW_SIDES);
    if (generated == BENCH_OK)
        generated = bench_data_generate(data, &self->work);

    bench_trial_begin(&trials[ROW_WEFT], bench_weft_runner(device), &self->work, data, generated);
    self->extra_bytes = memory_extra_bytes(device, &trials[ROW_WEFT]);
    if (self->peer->ready)
        begin_peer(self, data, generated);
    bench_trials_time(trials, sides, weft_device_describe(device), pace);
    for (size_t side = 0; side < sides; side++)
        bench_trial_end(&trials[side], data);
    bench_trial_repeat(&trials[ROW_WEFT], data);
}

bool row_failed(const row *self) {
    return bench_trial_failed(&self->trials[ROW_WEFT]) ||
           (self->peer->ready && self->trials[ROW_PEER].status == BENCH_ERROR);
}

double row_ratio(const row *self) {
    if (!self->peer->ready)
        return NAN;
    return bench_trial_speed(&self->trials[ROW_WEFT]) / bench_trial_speed(&self->trials[ROW_PEER]);
}

double row_peer_seconds(const row *self) {
    return self->peer->ready ? self->trials[ROW_PEER].seconds : NAN;
}

double row_spread(const row *self) {
    return fmax(self->trials[ROW_WEFT].spread, self->peer->ready ? self->trials[ROW_PEER].spread : NAN);
}

double row_extra_share(const row *self) {
    return self->extra_bytes / (double)bench_work_total_bytes(&self->work);
}

double row_extra_per_input(const row *self) {
    size_t inputs = bench_work_bytes(&self->work, BENCH_A) + bench_work_bytes(&self->work, BENCH_B);
    return self->extra_bytes / (double)inputs;
}

void row_print_messages(const row *self) {
    const bench_trial *ours = &self->trials[ROW_WEFT];
    const bench_trial *theirs = self->peer->ready ? &self->trials[ROW_PEER] : NULL;
    if (ours->status != BENCH_OK)
        printf("        Weft: %s\n", ours->message);
    if (theirs && theirs->status != BENCH_OK)
        printf("        %s: %s: %s\n", self->peer->name, bench_status_name(theirs->status), theirs->message);
}

void row_work_json(json_writer *json, const bench_work *work) {
    report_work_json(json, work);
    if (work->kind != BENCH_MATMUL) {
        json_string(json, "op", bench_work_is(work, BENCH_FOLDS) ? bench_op_name(work->op) : NULL);
        json_integer(json, "in_offset", work->in_offset);
        json_integer(json, "out_offset", work->out_offset);
        json_bool(json, "on_host", work->on_host);
    }
}

void row_json(json_writer *json, const row *self) {
    row_work_json(json, &self->work);
    report_trial_json(json, &self->trials[ROW_WEFT]);
    json_number(json, "extra_bytes", self->extra_bytes);
    json_number(json, "extra_share", row_extra_share(self));
    json_number(json, "extra_per_input", row_extra_per_input(self));
    json_number(json, "ratio", row_ratio(self));
    if (self->peer->ready) {
        json_begin_object(json, "peer");
        json_string(json, "name", self->peer->name);
        report_trial_json(json, &self->trials[ROW_PEER]);
        json_end_object(json);
    } else {
        json_null(json, "peer");
    }
}

#include "tools/peers/call_row.h"

#include "tools/bench/report.h"

#include <stdlib.h>

#define COLUMNS "%-9s  %-8s  %10s  %-13s  %11s  %6s  %6s  %-6s  %s\n"

static const char *const KIND_NAMES[] = {"launch", "build",  "for",    "aggregate",
                                         "add",    "stream", "buffer", "start"};

bench_status call_driver_build(const peer_table *driver, const sample *source, const scratch_path *folder,
                               const scratch_path *file) {
    char *code = NULL;
    size_t bytes = 0;
    bench_status status = driver->compile(source, folder, file);
    if (status == BENCH_OK)
        status = scratch_read(file, &code, &bytes);
    if (status == BENCH_OK)
        status = driver->load_code(code, bytes);
    free(code);
    return status;
}

void call_row_finish(call_row *self, set_context *run) {
    row *sides = &self->sides;
    bench_trials_time(sides->trials, row_sides(sides), weft_device_describe(run->device),
                      run->chosen->quick ? BENCH_QUICK : BENCH_FULL);
    for (size_t side = 0; side < row_sides(sides); side++)
        bench_trial_end(&sides->trials[side], &run->data);
}

void call_table_begin(const set_context *run) {
    if (run->json)
        json_begin_array(run->json, options_set_name(run->set));
    else
        printf("\n" COLUMNS, "work", "of", "Weft", "peer", "peer's time", "ratio", "spread", "result",
               "note");
}

static bool is_expression(const call_row *self) {
    return self->kind == CALL_FOR || self->kind == CALL_AGGREGATE;
}

/* The figure that says most about each kind of row. */
static report_cell remark(const call_row *self) {
    const bench_trial *ours = &self->sides.trials[ROW_WEFT];
    double theirs = row_peer_seconds(&self->sides);
    if (is_expression(self))
        return report_speed(ours);
    if (self->kind == CALL_BUFFER)
        return (report_cell){"bytes, created and released"};
    if (self->kind != CALL_BUILD && self->kind != CALL_START)
        return report_number("%.3f x the time", ours->seconds / theirs);
    report_cell on_top = report_number("%.2f ms on top", 1e3 * (ours->seconds - theirs)), cell;
    if (self->kind == CALL_START)
        return on_top;
    snprintf(cell.text, sizeof cell.text, "%.32s; uncached %.16s ms", on_top.text,
             report_number("%.1f", 1e3 * self->uncached[ROW_WEFT]).text);
    return cell;
}

static void side_json(json_writer *json, const call_row *self, size_t side) {
    const bench_trial *trial = &self->sides.trials[side];
    json_string(json, "status", bench_status_name(trial->status));
    json_string(json, "message", trial->status == BENCH_OK ? NULL : trial->message);
    json_number(json, "seconds", trial->seconds);
    json_number(json, "spread", trial->spread);
    if (self->kind == CALL_BUILD)
        json_number(json, "uncached_seconds", self->uncached[side]);
}

static void show_json(json_writer *json, const call_row *self) {
    json_begin_object(json, NULL);
    json_string(json, "work", KIND_NAMES[self->kind]);
    json_string(json, "language", self->source ? self->source->name : NULL);
    json_integer(json, "count", self->sides.work.n);
    side_json(json, self, ROW_WEFT);
    json_number(json, "ratio", row_ratio(&self->sides));
    if (self->sides.peer->ready) {
        json_begin_object(json, "peer");
        json_string(json, "name", self->sides.peer->name);
        side_json(json, self, ROW_PEER);
        json_end_object(json);
    } else {
        json_null(json, "peer");
    }
    json_end_object(json);
}

/* A built-in is Weft's too, so its wrong result is a failure. */
bool call_row_show(const set_context *run, const call_row *self) {
    const row *sides = &self->sides;
    const bench_trial *ours = &sides->trials[ROW_WEFT];
    if (run->json) {
        show_json(run->json, self);
    } else {
        printf(COLUMNS, KIND_NAMES[self->kind],
               self->source ? self->source->name : report_size(&sides->work).text,
               report_time(ours->seconds).text, sides->peer->name, report_time(row_peer_seconds(sides)).text,
               report_number("%.3f", row_ratio(sides)).text,
               report_number("%.1f%%", 100 * row_spread(sides)).text, bench_status_name(ours->status),
               remark(self).text);
        row_print_messages(sides);
        fflush(stdout);
    }
    return !row_failed(sides) && !(is_expression(self) && bench_trial_failed(&sides->trials[ROW_PEER]));
}

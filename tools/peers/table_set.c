/* Measures and shows a planned set of built-ins. */
#include "tools/bench/report.h"
#include "tools/peers/row.h"
#include "tools/peers/set.h"

#define COLUMNS "%-9s  %-17s  %-18s  %11s  %14s  %-13s  %14s  %6s  %6s  %9s  %s\n"

/* The sizes of operands under which a GPU's call takes microseconds, and less than a millisecond. */
enum { SHORTEST_CALL_BYTES = 64 << 20, SHORT_CALL_BYTES = 1 << 30 };

static void show(json_writer *json, const row *self) {
    if (json) {
        json_begin_object(json, NULL);
        row_json(json, self);
        json_end_object(json);
        return;
    }
    const bench_trial *ours = &self->trials[ROW_WEFT];
    printf(COLUMNS, bench_kind_name(self->work.kind), report_variant(&self->work).text,
           report_size(&self->work).text, report_time(ours->seconds).text, report_speed(ours).text,
           self->peer->name, self->peer->ready ? report_speed(&self->trials[ROW_PEER]).text : "-",
           report_number("%.3f", row_ratio(self)).text, report_number("%.1f%%", 100 * row_spread(self)).text,
           report_number("%.2f%%", 100 * row_extra_share(self)).text, bench_status_name(ours->status));
    row_print_messages(self);
}

static bench_pace pace_for(const set_context *run, const bench_work *work) {
    if (run->chosen->quick)
        return BENCH_QUICK;
    if (run->set == SET_BUILTINS)
        return BENCH_FULL;
    size_t bytes = bench_work_total_bytes(work);
    if (!weft_device_describe(run->device)->is_gpu || run->set == SET_HOST || bytes >= SHORT_CALL_BYTES)
        return BENCH_BRIEF;
    return bytes < SHORTEST_CALL_BYTES ? BENCH_SHORTEST : BENCH_SHORT;
}

/* Pinned memory is slow to get, so each array grows once, for the row that needs most of it. A row that
 * cannot have its room says so itself. */
static void reserve_for_all(set_context *run, const plan *planned) {
    for (bench_operand operand = BENCH_A; operand <= BENCH_OUT; operand++) {
        size_t most = 0;
        for (const planned_row *each = planned->rows; each < planned->rows + planned->count; each++) {
            size_t bytes = bench_work_bytes(&each->work, operand);
            if (bytes > most && row_check_room(&each->work, run->device, ROW_SIDES) == BENCH_OK)
                most = bytes;
        }
        bench_data_grow(&run->data, operand, most);
    }
}

bool table_set(set_context *run) {
    const plan *planned = &run->plans[run->set];
    if (run->json)
        json_begin_array(run->json, run->set == SET_BUILTINS ? "results" : options_set_name(run->set));
    else
        printf("\n" COLUMNS, "work", "of", "size", "Weft's time", "Weft's speed", "peer", "peer's speed",
               "ratio", "spread", "extra mem", "result");
    reserve_for_all(run, planned);
    bool passed = true;
    for (size_t i = 0; i < planned->count; i++) {
        row current = {.work = planned->rows[i].work, .peer = planned->rows[i].peer};
        report_progress(&current.work, i, planned->count);
        row_measure(&current, run->device, &run->data, pace_for(run, &current.work));
        report_progress_clear();
        passed &= !row_failed(&current);
        show(run->json, &current);
    }
    if (run->json)
        json_end_array(run->json);
    return passed;
}

/* One large f32 row for each built-in. */
#include "tools/bench/report.h"
#include "tools/peers/row.h"
#include "tools/peers/set.h"

#define COLUMNS "%-6s  %-14s  %16s  %-13s  %16s  %6s  %6s  %9s  %s\n"

static void show(json_writer *json, const row *self) {
    if (json) {
        json_begin_object(json, NULL);
        row_json(json, self);
        json_end_object(json);
        return;
    }
    const bench_trial *ours = &self->trials[ROW_WEFT];
    printf(COLUMNS, bench_kind_name(self->work.kind), report_size(&self->work).text, report_speed(ours).text,
           self->peer->name, self->peer->ready ? report_speed(&self->trials[ROW_PEER]).text : "-",
           report_number("%.3f", row_ratio(self)).text, report_number("%.1f%%", 100 * row_spread(self)).text,
           report_number("%.2f%%", 100 * row_extra_share(self)).text, bench_status_name(ours->status));
    row_print_messages(self);
}

bool builtins_set(set_context *run) {
    const options *chosen = run->chosen;
    const weft_device_info *device = weft_device_describe(run->device);
    row rows[BENCH_KINDS];
    size_t count = 0;
    for (unsigned kind = 0; kind < BENCH_KINDS; kind++) {
        peer *rival = options_peer(chosen, device, kind);
        if (rival && (!chosen->kinds || (chosen->kinds >> kind & 1)))
            rows[count++] =
                (row){.work = bench_work_for(kind, device, ROW_SIDES, chosen->quick), .peer = rival};
    }

    if (run->json)
        json_begin_array(run->json, "results");
    else
        printf("\n" COLUMNS, "work", "size (f32)", "Weft", "peer", "peer's speed", "ratio", "spread",
               "extra mem", "result");
    bool passed = true;
    for (size_t i = 0; i < count; i++) {
        report_progress(&rows[i].work, i, count);
        row_measure(&rows[i], run->device, &run->data, chosen->quick ? BENCH_QUICK : BENCH_FULL);
        report_progress_clear();
        passed &= !row_failed(&rows[i]);
        show(run->json, &rows[i]);
    }
    if (run->json)
        json_end_array(run->json);
    return passed;
}

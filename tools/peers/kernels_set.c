/* What Weft adds to the user's own kernels: launches and cached builds beside the driver's, and expressions
 * beside the built-ins. */
#include "tools/bench/report.h"
#include "tools/peers/kernel_row.h"

#include <err.h>
#include <math.h>
#include <string.h>

#define COLUMNS "%-9s  %-8s  %10s  %-13s  %11s  %6s  %6s  %-6s  %s\n"

static const char *const KIND_NAMES[] = {"launch", "build", "for", "aggregate"};

/* The figure that says most about each kind of row. */
static report_cell remark(const kernel_row *self) {
    const bench_trial *ours = &self->sides.trials[ROW_WEFT];
    report_cell cell = {""};
    if (self->kind == KERNEL_LAUNCH)
        return report_number("%.3f x the time", ours->seconds / row_peer_seconds(&self->sides));
    if (self->kind != KERNEL_BUILD)
        return report_speed(ours);
    snprintf(cell.text, sizeof cell.text, "%.16s ms on top; uncached %.16s ms",
             report_number("%.2f", 1e3 * (ours->seconds - row_peer_seconds(&self->sides))).text,
             report_number("%.1f", 1e3 * self->uncached[ROW_WEFT]).text);
    return cell;
}

static void side_json(json_writer *json, const kernel_row *self, size_t side) {
    const bench_trial *trial = &self->sides.trials[side];
    json_string(json, "status", bench_status_name(trial->status));
    json_string(json, "message", trial->status == BENCH_OK ? NULL : trial->message);
    json_number(json, "seconds", trial->seconds);
    json_number(json, "spread", trial->spread);
    if (self->kind == KERNEL_BUILD)
        json_number(json, "uncached_seconds", self->uncached[side]);
}

static void show_json(json_writer *json, const kernel_row *self) {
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

/* Returns whether the row passed. A built-in is Weft's too, so its wrong result is a failure. */
static bool show(json_writer *json, const kernel_row *self) {
    const row *sides = &self->sides;
    const bench_trial *ours = &sides->trials[ROW_WEFT];
    if (json) {
        show_json(json, self);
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
    return !row_failed(sides) && (self->source || !bench_trial_failed(&sides->trials[ROW_PEER]));
}

/* Notes what the device could run if a compiler were installed. */
static void show_left_out(json_writer *json, const weft_device_info *device) {
    bool is_cuda = strcmp(device->backend, "cuda") == 0;
    const char *names[SAMPLES + 1];
    size_t count = 0;
    for (const sample *source = samples; source < samples + SAMPLES; source++)
        if (!(device->features & source->language) && (is_cuda || source->language == WEFT_OPENCL_C))
            names[count++] = source->name;
    if (!(device->features & WEFT_FEATURE_EXPRESSIONS))
        names[count++] = "expressions";

    if (json) {
        json_begin_array(json, "kernels_left_out");
        for (size_t i = 0; i < count; i++)
            json_string(json, NULL, names[i]);
        json_end_array(json);
        return;
    }
    for (size_t i = 0; i < count; i++)
        printf("Left out, since the device has no compiler for it: %s\n", names[i]);
    if (count && device->advice)
        printf("%s\n", device->advice);
}

static bool run_samples(set_context *run, const weft_device_info *device) {
    bool passed = true;
    for (const sample *source = samples; source < samples + SAMPLES; source++) {
        if (!(device->features & source->language))
            continue;
        kernel_row launch, build;
        kernel_rows_of_sample(run, source, &launch, &build);
        passed &= show(run->json, &launch);
        passed &= show(run->json, &build);
    }
    return passed;
}

/* At the small size, the time is the cost of a call. */
static bool run_expressions(set_context *run, const weft_device_info *device) {
    static const bench_kind kinds[] = {BENCH_ADD, BENCH_REDUCE};
    bool passed = true;
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        bench_work work = bench_work_for(kinds[i], device, 1, run->chosen->quick);
        const size_t counts[] = {work.n, SAMPLE_COUNT};
        for (size_t j = 0; j < sizeof counts / sizeof *counts; j++) {
            kernel_row current;
            work.n = counts[j];
            kernel_row_of_expression(run, work, &current);
            passed &= show(run->json, &current);
        }
    }
    return passed;
}

bool kernels_set(set_context *run) {
    const weft_device_info *device = weft_device_describe(run->device);
    if (!(device->features & (WEFT_OPENCL_C | WEFT_CUDA_C | WEFT_PTX))) {
        warnx("%s runs no kernels of the user's; choose another with --device", device->selector);
        return false;
    }
    if (run->json)
        json_begin_array(run->json, "kernels");
    else
        printf("\n" COLUMNS, "work", "of", "Weft", "peer", "peer's time", "ratio", "spread", "result",
               "note");
    bool passed = run_samples(run, device);
    if (device->features & WEFT_FEATURE_EXPRESSIONS)
        passed &= run_expressions(run, device);
    if (run->json)
        json_end_array(run->json);
    show_left_out(run->json, device);
    return passed;
}

/* Products by shape and type: the benchmark shapes or the user's, and then the random draw. */
#include "tools/bench/report.h"
#include "tools/peers/draw.h"
#include "tools/peers/row.h"
#include "tools/peers/set.h"

#include <math.h>

#define COLUMNS "%-4s  %-11s  %-22s  %-2s  %9s  %9s  %6s  %6s  %9s  %8s  %s\n"

static const size_t BENCHMARK[][3] = {
    {512, 512, 512},    {1024, 1024, 1024}, {2048, 2048, 2048}, {4096, 4096, 4096}, {8192, 8192, 8192},
    {4097, 4095, 4099}, {16, 4096, 4096},   {256, 256, 65536},  {8192, 8192, 128},
};
enum { BENCHMARK_SHAPES = sizeof BENCHMARK / sizeof *BENCHMARK, QUICK_DIVISOR = 32 };

static size_t fixed_shapes(const options *chosen) {
    return chosen->shape_count ? chosen->shape_count : BENCHMARK_SHAPES;
}

static size_t shapes_in(const options *chosen, bench_type type) {
    if (chosen->types)
        return chosen->types >> type & 1 ? fixed_shapes(chosen) + chosen->draws : 0;
    return fixed_shapes(chosen) + (type == BENCH_F32 || type == BENCH_BF16 ? chosen->draws : 0);
}

/* Returns where the shape comes from. */
static const char *shape_at(const options *chosen, size_t index, bench_work *work) {
    if (index < chosen->shape_count) {
        *work = chosen->shapes[index];
        return "given";
    }
    const char *source = "benchmark";
    if (index < fixed_shapes(chosen)) {
        const size_t *sizes = BENCHMARK[index];
        *work = (bench_work){.kind = BENCH_MATMUL, .m = sizes[0], .n = sizes[1], .k = sizes[2], .batch = 1};
    } else {
        source = draw_shape((uint32_t)chosen->seed, index - fixed_shapes(chosen), work);
    }
    size_t *const sizes[] = {&work->m, &work->n, &work->k, &work->batch};
    for (size_t i = 0; i < 4 && chosen->quick; i++)
        *sizes[i] = (*sizes[i] + QUICK_DIVISOR - 1) / QUICK_DIVISOR;
    return source;
}

static void show(json_writer *json, const row *self, const char *source) {
    if (json) {
        json_begin_object(json, NULL);
        json_string(json, "source", source);
        row_json(json, self);
        json_end_object(json);
        return;
    }
    const bench_trial *ours = &self->trials[ROW_WEFT];
    double theirs = self->peer->ready ? bench_trial_speed(&self->trials[ROW_PEER]) : NAN;
    printf(COLUMNS, bench_type_name(self->work.type), source, report_size(&self->work).text,
           report_layout(&self->work).text, report_number("%.1f", bench_trial_speed(ours)).text,
           report_number("%.1f", theirs).text, report_number("%.3f", row_ratio(self)).text,
           report_number("%.1f%%", 100 * row_spread(self)).text,
           report_number("%.1f", self->extra_bytes / (1 << 20)).text,
           report_number("%.2f", row_extra_per_input(self)).text, bench_status_name(ours->status));
    row_print_messages(self);
}

static void begin_table(const set_context *run, const peer *rival) {
    if (run->json) {
        json_integer(run->json, "seed", run->chosen->seed);
        json_begin_array(run->json, "matmul");
        return;
    }
    printf("\nProducts, in GFLOP/s");
    if (run->chosen->draws > 0)
        printf("; the draw's seed is %zu", run->chosen->seed);
    printf("\n" COLUMNS, "type", "source", "m x n x k", "ab", "Weft", rival->name, "ratio", "spread",
           "extra MiB", "/ inputs", "result");
}

bool matmul_set(set_context *run) {
    const options *chosen = run->chosen;
    peer *rival = options_peer(chosen, weft_device_describe(run->device), BENCH_MATMUL);
    size_t done = 0, count = 0;
    for (unsigned type = 0; type < BENCH_FLOAT_TYPES; type++)
        count += shapes_in(chosen, type);

    begin_table(run, rival);
    bool passed = true;
    for (unsigned type = 0; type < BENCH_FLOAT_TYPES; type++) {
        for (size_t i = 0; i < shapes_in(chosen, type); i++) {
            row current = {.peer = rival};
            const char *source = shape_at(chosen, i, &current.work);
            current.work.type = type;
            report_progress(&current.work, done++, count);
            row_measure(&current, run->device, &run->data, chosen->quick ? BENCH_QUICK : BENCH_BRIEF);
            report_progress_clear();
            passed &= !row_failed(&current);
            show(run->json, &current, source);
        }
    }
    if (run->json)
        json_end_array(run->json);
    return passed;
}

/* The error of Weft's default f32 product beside the peer's: |c - r| / |r| in the Frobenius norm, where r is
 * the peer's f64 product of the same inputs. */
#include "tools/bench/host.h"
#include "tools/bench/report.h"
#include "tools/bench/weft_runner.h"
#include "tools/peers/distribution.h"
#include "tools/peers/row.h"
#include "tools/peers/set.h"

#include <err.h>
#include <math.h>
#include <stdlib.h>

#define COLUMNS "%-8s  %-22s  %-2s  %9s  %9s  %6s  %s\n"

/* m = n, and k. The first series is large enough for tensor cores, and the second is small. Both narrow as k
 * grows, to keep the inputs within 2 GiB. */
static const size_t SIZES[][2] = {
    {2048, 1},      {2048, 16},     {2048, 64},     {2048, 256},   {2048, 1024}, {2048, 4096},
    {512, 1 << 16}, {256, 1 << 20}, {192, 1},       {192, 16},     {192, 64},    {192, 256},
    {192, 1024},    {192, 4096},    {192, 1 << 16}, {32, 1 << 20},
};
static const size_t QUICK_SIZES[][2] = {{96, 1}, {96, 96}, {16, 4096}};

/* An error this large is not rounding. */
static const double GROSS_ERROR = 0.01;

typedef struct accuracy_row {
    row sides;
    distribution data;
    double errors[ROW_SIDES]; /* NaN if not measured */
} accuracy_row;

typedef struct comparison {
    const float *found;
    const double *expected;
    double errors[BENCH_MAX_PARTS], norms[BENCH_MAX_PARTS]; /* each part's, squared */
} comparison;

static void compare_part(bench_part part, void *context) {
    comparison *job = context;
    double error = 0, norm = 0;
    for (size_t i = part.begin; i < part.end; i++) {
        double difference = job->found[i] - job->expected[i];
        error += difference * difference;
        norm += job->expected[i] * job->expected[i];
    }
    job->errors[part.index] = error;
    job->norms[part.index] = norm;
}

static double relative_error(const float *found, const double *expected, size_t count) {
    comparison job = {.found = found, .expected = expected};
    bench_host_parallel(count, compare_part, &job);
    double error = 0, norm = 0;
    for (size_t i = 0; i < bench_host_threads(); i++) {
        error += job.errors[i];
        norm += job.norms[i];
    }
    return sqrt(error / norm);
}

/* Ends a trial, and returns its error. */
static double judge(bench_trial *trial, bench_data *data, const double *reference, distribution kind) {
    double error = NAN;
    if (bench_trial_fetch(trial, data)) {
        error = relative_error(data->arrays[BENCH_OUT], reference, bench_work_count(&trial->work, BENCH_OUT));
        if (!(error <= (kind == DATA_IDENTITY ? 0 : GROSS_ERROR)))
            bench_trial_step(trial, bench_fail(BENCH_WRONG, "the result is off by %.3g of its norm", error));
    }
    trial->runner->unload();
    return error;
}

static void measure(accuracy_row *self, set_context *run) {
    const bench_work *work = &self->sides.work;
    const peer_table *table = self->sides.peer->table;
    bench_trial *ours = &self->sides.trials[ROW_WEFT], *theirs = &self->sides.trials[ROW_PEER];

    /* The reference's operands are as large as two sets in f32. */
    bench_status status = row_check_room(work, run->device, ROW_SIDES + 2);
    if (status == BENCH_OK)
        status = distribution_generate(self->data, &run->data, work);
    double *reference = NULL;
    if (status == BENCH_OK) {
        reference = bench_host_alloc(bench_work_count(work, BENCH_OUT) * sizeof *reference);
        if (!reference)
            status = bench_fail(BENCH_ERROR, "no room on the host for the reference");
    }

    bench_trial_begin(theirs, &table->runner, work, &run->data, status);
    if (theirs->status == BENCH_OK)
        bench_trial_step(theirs, table->reference(work, reference));
    status = theirs->status;
    if (status != BENCH_OK)
        bench_fail(status, "there is no reference");
    bench_trial_begin(ours, bench_weft_runner(run->device), work, &run->data, status);
    for (size_t side = 0; side < ROW_SIDES; side++)
        self->errors[side] = judge(&self->sides.trials[side], &run->data, reference, self->data);
    free(reference);
}

static void side_json(json_writer *json, const accuracy_row *self, size_t side) {
    const bench_trial *trial = &self->sides.trials[side];
    json_string(json, "status", bench_status_name(trial->status));
    json_string(json, "message", trial->status == BENCH_OK ? NULL : trial->message);
    json_number(json, "error", self->errors[side]);
}

static void show(json_writer *json, const accuracy_row *self) {
    const bench_work *work = &self->sides.work;
    double ours = self->errors[ROW_WEFT], theirs = self->errors[ROW_PEER];
    if (json) {
        json_begin_object(json, NULL);
        json_string(json, "data", distribution_name(self->data));
        report_product_json(json, work);
        side_json(json, self, ROW_WEFT);
        json_number(json, "ratio", ours / theirs);
        json_begin_object(json, "peer");
        json_string(json, "name", self->sides.peer->name);
        side_json(json, self, ROW_PEER);
        json_end_object(json);
        json_end_object(json);
        return;
    }
    bench_status status = self->sides.trials[ROW_WEFT].status;
    const char *verdict = ours == 0 ? "exact" : ours > theirs ? "larger" : "ok";
    printf(COLUMNS, distribution_name(self->data), report_size(work).text, report_layout(work).text,
           report_number("%.2e", ours).text, report_number("%.2e", theirs).text,
           report_number("%.3f", ours / theirs).text,
           status == BENCH_OK ? verdict : bench_status_name(status));
    row_print_messages(&self->sides);
}

/* Lists the user's shapes or the usual ones, and returns how many there are. */
static size_t list_shapes(const options *chosen, bench_work shapes[MAX_SHAPES]) {
    const size_t(*sizes)[2] = chosen->quick ? QUICK_SIZES : SIZES;
    size_t usual = (chosen->quick ? sizeof QUICK_SIZES : sizeof SIZES) / sizeof *sizes;
    size_t count = chosen->shape_count ? chosen->shape_count : usual;
    for (size_t i = 0; i < count; i++) {
        if (chosen->shape_count)
            shapes[i] = chosen->shapes[i];
        else
            shapes[i] = (bench_work){
                .kind = BENCH_MATMUL, .m = sizes[i][0], .n = sizes[i][0], .k = sizes[i][1], .batch = 1};
    }
    return count;
}

bool accuracy_set(set_context *run) {
    peer *rival = options_peer(run->chosen, weft_device_describe(run->device), BENCH_MATMUL);
    if (!rival->ready || !rival->table->reference) {
        warnx("the accuracy set needs %s's f64 product: %s", rival->name,
              rival->ready ? "it has none" : rival->reason);
        return false;
    }
    if (run->json)
        json_begin_array(run->json, "accuracy");
    else
        printf("\nRelative errors in f32, against f64\n" COLUMNS, "data", "m x n x k", "ab", "Weft",
               rival->name, "ratio", "result");

    bench_work shapes[MAX_SHAPES];
    size_t count = list_shapes(run->chosen, shapes);
    bool passed = true;
    for (unsigned data = 0; data <= DATA_IDENTITY; data++) {
        for (size_t i = 0; i < count; i++) {
            accuracy_row current = {.sides = {.work = shapes[i], .peer = rival}, .data = data};
            if (data == DATA_IDENTITY) {
                /* The identity is square, so shapes that differ only in k make one row. */
                if (!run->chosen->shape_count && i > 0 && shapes[i].n == shapes[i - 1].n)
                    continue;
                current.sides.work.k = shapes[i].n;
            }
            report_progress(&current.sides.work, data * count + i, (DATA_IDENTITY + 1) * count);
            measure(&current, run);
            report_progress_clear();
            passed &= !row_failed(&current.sides);
            show(run->json, &current);
        }
    }
    if (run->json)
        json_end_array(run->json);
    return passed;
}

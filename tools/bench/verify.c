#include "tools/bench/verify.h"

#include "tools/bench/host.h"

typedef struct mismatch {
    bool found;
    size_t index;
    double expected;
} mismatch;

typedef struct check {
    bench_kind kind;
    const float *a, *b, *out;
    double sums[BENCH_MAX_PARTS];     /* of each part of a */
    mismatch firsts[BENCH_MAX_PARTS]; /* in each part of out */
} check;

static void sum_part(bench_part part, void *context) {
    check *job = context;
    double sum = 0;
    for (size_t i = part.begin; i < part.end; i++)
        sum += job->a[i];
    job->sums[part.index] = sum;
}

static double sum_of_parts(const check *job, size_t parts) {
    double sum = 0;
    for (size_t i = 0; i < parts; i++)
        sum += job->sums[i];
    return sum;
}

static void compare_part(bench_part part, void *context) {
    check *job = context;
    double prefix = sum_of_parts(job, part.index);
    for (size_t i = part.begin; i < part.end; i++) {
        double expected = job->a[i];
        if (job->kind == BENCH_ADD)
            expected += job->b[i];
        else if (job->kind == BENCH_SCAN)
            expected = prefix += expected;
        if (job->out[i] != (float)expected) {
            job->firsts[part.index] = (mismatch){true, i, expected};
            return;
        }
    }
}

static bench_status verify_vector(const bench_work *work, const float *a, const float *b, const float *out) {
    check job = {.kind = work->kind, .a = a, .b = b, .out = out};
    size_t parts = bench_host_threads();
    if (work->kind == BENCH_SCAN || work->kind == BENCH_REDUCE)
        bench_host_parallel(work->n, sum_part, &job);

    if (work->kind == BENCH_REDUCE) {
        double sum = sum_of_parts(&job, parts);
        if (out[0] != (float)sum)
            return bench_fail(BENCH_WRONG, "the sum is %.9g, not %.9g", out[0], sum);
        return BENCH_OK;
    }

    bench_host_parallel(work->n, compare_part, &job);
    for (const mismatch *first = job.firsts; first < job.firsts + parts; first++)
        if (first->found)
            return bench_fail(BENCH_WRONG, "element %zu is %.9g, not %.9g", first->index, out[first->index],
                              first->expected);
    return BENCH_OK;
}

bench_status bench_verify(const bench_work *work, const bench_data *data) {
    if (work->kind == BENCH_MATMUL)
        return bench_verify_product(work, data);
    return verify_vector(work, data->arrays[BENCH_A], data->arrays[BENCH_B], data->arrays[BENCH_OUT]);
}

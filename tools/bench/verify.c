#include "tools/bench/verify.h"

#include "tools/bench/host.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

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

/* A sum of products, and the sum of their squares, which sets the scale of its rounding error. */
typedef struct total {
    double sum, squares;
} total;

static total row_times(const float *row, const total *vector, size_t length) {
    total result = {0, 0};
    for (size_t i = 0; i < length; i++) {
        double element = row[i];
        result.sum += element * vector[i].sum;
        result.squares += element * element * vector[i].squares;
    }
    return result;
}

/* Freivalds' test: c x must equal a (b x) for a random x. No weight in x is under 1/2, so that every
 * element of c counts. Adding k terms in turn in f32 is off by about 0.15 sqrt(k) FLT_EPSILON times the
 * root of their squares' sum; twenty times that still refuses TF32, and a typical term lost from one
 * element. */
static bench_status verify_product(const bench_work *work, const float *a, const float *b, const float *c) {
    enum { WEIGHT_STREAM = 2 };
    size_t m = work->m, n = work->n, k = work->k;
    total *x = calloc(n + k, sizeof *x);
    if (!x)
        return bench_fail(BENCH_ERROR, "no room on the host to verify the product");
    total *bx = x + n;

    for (size_t j = 0; j < n; j++) {
        double random = bench_random(WEIGHT_STREAM, j);
        double weight = (random + copysign(1, random)) / 2;
        x[j] = (total){weight, weight * weight};
    }
    for (size_t l = 0; l < k; l++)
        bx[l] = row_times(b + l * n, x, n);

    bench_status status = BENCH_OK;
    for (size_t i = 0; i < m && status == BENCH_OK; i++) {
        total expected = row_times(a + i * k, bx, k);
        double error = fabs(row_times(c + i * n, x, n).sum - expected.sum);
        double tolerance = 3 * FLT_EPSILON * sqrt((double)k * expected.squares);
        if (!(error <= tolerance))
            status =
                bench_fail(BENCH_WRONG, "row %zu's checksum is off by %.3g, where rounding explains %.3g", i,
                           error, tolerance);
    }
    free(x);
    return status;
}

bench_status bench_verify(const bench_work *work, const bench_data *data) {
    const float *a = data->arrays[BENCH_A], *b = data->arrays[BENCH_B], *out = data->arrays[BENCH_OUT];
    return work->kind == BENCH_MATMUL ? verify_product(work, a, b, out) : verify_vector(work, a, b, out);
}

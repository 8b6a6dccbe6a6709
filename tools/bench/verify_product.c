/* Two checks, both far cheaper than the product. Freivalds' test covers every element: c x must equal
 * a (b x) for a random x. But it sums a whole row's rounding, which in 16 bits can hide a small fault, so
 * single elements are also recomputed, most of them on the edges, where tiles are cut short. */
#include "common/size.h"
#include "tools/bench/host.h"
#include "tools/bench/random.h"
#include "tools/bench/verify.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { CHUNK = 512, CORNERS = 4, MIN_SAMPLES = 64, MAX_SAMPLES = 1024, SAMPLED_TERMS = 1 << 21 };

/* A sum of products, and the sum of their squares, which sets the scale of its rounding error. */
typedef struct total {
    double sum, squares;
} total;

static void add_term(total *to, double element, total factor) {
    to->sum += element * factor.sum;
    to->squares += element * element * factor.squares;
}

/* How far `found`, a weighted sum of `elements` of c, may be from `expected`. */
static double tolerance(const bench_work *work, total expected, total found, size_t elements) {
    double k = (double)work->k, terms = sqrt(expected.squares);
    /* The reference is no more exact than the product, and also sums over the elements. */
    if (work->type == BENCH_F64)
        return 6 * DBL_EPSILON * sqrt(k + (double)elements) * terms;

    /* Adding k terms in turn is off by about 0.15 sqrt(k) FLT_EPSILON times the root of their squares'
     * sum. Twenty times that still refuses TF32, and a typical term lost from one element. */
    double allowed = 3 * FLT_EPSILON * sqrt(k) * terms;
    if (work->type == BENCH_F32 || work->type == BENCH_IEEE)
        return allowed;

    /* Tensor cores round toward zero after every 8 terms or more, so that their errors add up. */
    double scale = fmax(terms, sqrt(found.squares));
    allowed += k / 8 * FLT_EPSILON * scale;
    if (work->type == BENCH_TF32) /* inputs may be cut off, which shrinks the sum as a whole */
        return allowed + 0x1p-10 * (4 * terms + fabs(expected.sum));
    /* Rounding the result is off by about 0.4 of the unit roundoff, unless it is a subnormal f16. */
    if (work->type == BENCH_F16)
        return allowed + 3 * 0x1p-11 * scale + 0x1p-23 * sqrt((double)elements);
    return allowed + 3 * 0x1p-8 * scale;
}

/* Each matrix of a batch, times its own vector. */
typedef struct multiplication {
    bench_type type;
    const void *array;
    size_t rows, cols;
    bool transposed;
    const total *x;
    total *y; /* starts zeroed */
} multiplication;

/* Adds to rows [begin, end) of one matrix's y, reading the matrix in the order that it is stored. */
static void multiply_rows(const multiplication *job, size_t matrix, size_t begin, size_t end) {
    size_t rows = job->rows, cols = job->cols, origin = matrix * rows * cols;
    const total *x = job->x + matrix * cols;
    total *y = job->y + matrix * rows;
    double chunk[CHUNK];
    if (job->transposed) {
        for (size_t first = begin; first < end; first += CHUNK) {
            size_t count = size_min(CHUNK, end - first);
            for (size_t col = 0; col < cols; col++) {
                bench_type_read(job->type, job->array, origin + col * rows + first, count, chunk);
                for (size_t i = 0; i < count; i++)
                    add_term(&y[first + i], chunk[i], x[col]);
            }
        }
        return;
    }
    for (size_t row = begin; row < end; row++) {
        total sum = {0, 0};
        for (size_t first = 0; first < cols; first += CHUNK) {
            size_t count = size_min(CHUNK, cols - first);
            bench_type_read(job->type, job->array, origin + row * cols + first, count, chunk);
            for (size_t i = 0; i < count; i++)
                add_term(&sum, chunk[i], x[first + i]);
        }
        y[row] = sum;
    }
}

static void multiply_part(bench_part part, void *context) {
    const multiplication *job = context;
    for (size_t at = part.begin; at < part.end;) {
        size_t row = at % job->rows, count = size_min(job->rows - row, part.end - at);
        multiply_rows(job, at / job->rows, row, row + count);
        at += count;
    }
}

static void multiply(const bench_work *work, const bench_data *data, bench_operand operand, const total *x,
                     total *y) {
    bench_matrix matrix = bench_work_matrix(work, operand);
    multiplication job = {work->type, data->arrays[operand], matrix.rows, matrix.cols, matrix.transposed, x,
                          y};
    bench_host_parallel(work->batch * matrix.rows, multiply_part, &job);
}

static bench_status check_rows(const bench_work *work, const bench_data *data) {
    size_t rows = work->batch * work->m, cols = work->batch * work->n, depth = work->batch * work->k;
    total *x = calloc(cols + depth + 2 * rows, sizeof *x);
    if (!x)
        return bench_fail(BENCH_ERROR, "no room on the host to verify the product");
    total *bx = x + cols, *abx = bx + depth, *cx = abx + rows;

    /* No weight is under 1/2, so that every element of c counts. */
    for (size_t j = 0; j < cols; j++) {
        double random = bench_random(BENCH_STREAM_WEIGHTS, j);
        double weight = (random + copysign(1, random)) / 2;
        x[j] = (total){weight, weight * weight};
    }
    multiply(work, data, BENCH_B, x, bx);
    multiply(work, data, BENCH_A, bx, abx);
    multiply(work, data, BENCH_OUT, x, cx);

    bench_status status = BENCH_OK;
    for (size_t i = 0; i < rows && status == BENCH_OK; i++) {
        double error = fabs(cx[i].sum - abx[i].sum), allowed = tolerance(work, abx[i], cx[i], work->n);
        if (!isfinite(error) || error > allowed)
            status = bench_fail(BENCH_WRONG,
                                "matrix %zu: row %zu's checksum is off by %.3g, where rounding explains %.3g",
                                i / work->m, i % work->m, error, allowed);
    }
    free(x);
    return status;
}

typedef struct sample {
    size_t matrix, row, col;
    total expected;
} sample;

typedef struct sampling {
    const bench_work *work;
    const bench_data *data;
    sample samples[MAX_SAMPLES];
} sampling;

static double element(const sampling *job, bench_operand operand, size_t matrix, size_t row, size_t col) {
    bench_matrix shape = bench_work_matrix(job->work, operand);
    size_t within = shape.transposed ? col * shape.rows + row : row * shape.cols + col;
    double value;
    bench_type_read(job->work->type, job->data->arrays[operand], matrix * shape.rows * shape.cols + within, 1,
                    &value);
    return value;
}

/* The first place, the last or any, each a third of the time. */
static size_t sample_place(size_t length, size_t index) {
    uint64_t bits = bench_random_bits(BENCH_STREAM_SAMPLES, index);
    return bits % 3 == 0 ? 0 : bits % 3 == 1 ? length - 1 : bits / 3 % length;
}

static void sample_part(bench_part part, void *context) {
    sampling *job = context;
    const bench_work *work = job->work;
    for (size_t i = part.begin; i < part.end; i++) {
        sample at = {.matrix = work->batch - 1, .row = i / 2 * (work->m - 1), .col = i % 2 * (work->n - 1)};
        if (i >= CORNERS)
            at = (sample){.matrix = sample_place(work->batch, 3 * i),
                          .row = sample_place(work->m, 3 * i + 1),
                          .col = sample_place(work->n, 3 * i + 2)};
        for (size_t l = 0; l < work->k; l++) {
            double b = element(job, BENCH_B, at.matrix, l, at.col);
            add_term(&at.expected, element(job, BENCH_A, at.matrix, at.row, l), (total){b, b * b});
        }
        job->samples[i] = at;
    }
}

static bench_status check_samples(const bench_work *work, const bench_data *data) {
    sampling job = {.work = work, .data = data};
    size_t count = size_min(MIN_SAMPLES + SAMPLED_TERMS / work->k, MAX_SAMPLES);
    bench_host_parallel(count, sample_part, &job);
    for (const sample *at = job.samples; at < job.samples + count; at++) {
        double found = element(&job, BENCH_OUT, at->matrix, at->row, at->col);
        if (fabs(found - at->expected.sum) > tolerance(work, at->expected, (total){found, found * found}, 1))
            return bench_fail(BENCH_WRONG, "matrix %zu: element %zu, %zu is %.9g, not %.9g", at->matrix,
                              at->row, at->col, found, at->expected.sum);
    }
    return BENCH_OK;
}

bench_status bench_verify_product(const bench_work *work, const bench_data *data) {
    bench_status status = check_rows(work, data);
    return status != BENCH_OK ? status : check_samples(work, data);
}

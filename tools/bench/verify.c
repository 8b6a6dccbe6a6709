#include "tools/bench/verify.h"

#include "tools/bench/host.h"

#include <inttypes.h>

/* An element of any type. Those that are only copied are held as their bits. */
typedef struct value {
    double real;   /* of f32 or f64 */
    int64_t whole; /* of the others */
} value;

typedef struct finding {
    value tail; /* the fold of a part's share of the row in which it ends */
    size_t end;
    bool wrong;
    size_t index; /* of its first wrong result */
    value expected;
} finding;

typedef struct check {
    bench_work work;
    const void *a, *b, *out;
    finding parts[BENCH_MAX_PARTS];
} check;

static inline bool is_real(bench_type type) {
    return type == BENCH_F32 || type == BENCH_F64;
}

static inline value element(bench_type type, const void *array, size_t index) {
    switch (type) {
    case BENCH_F32: return (value){.real = ((const float *)array)[index]};
    case BENCH_F64: return (value){.real = ((const double *)array)[index]};
    case BENCH_I64: return (value){.whole = ((const int64_t *)array)[index]};
    case BENCH_U8: return (value){.whole = ((const uint8_t *)array)[index]};
    case BENCH_BF16:
    case BENCH_F16: return (value){.whole = ((const uint16_t *)array)[index]};
    default: return (value){.whole = ((const int32_t *)array)[index]};
    }
}

static inline value combine(bench_type type, weft_op op, value x, value y) {
    if (op == WEFT_SUM && is_real(type))
        return (value){.real = x.real + y.real};
    if (op == WEFT_SUM)
        return (value){.whole = (int64_t)((uint64_t)x.whole + (uint64_t)y.whole)};
    bool less = is_real(type) ? x.real < y.real : x.whole < y.whole;
    return less == (op == WEFT_MIN) ? x : y;
}

/* Rounds or wraps `expected` to the type, and notes it unless the output has it. */
static inline bool agrees(bench_type type, const void *out, size_t index, value expected, finding *found) {
    if (type == BENCH_F32)
        expected.real = (float)expected.real;
    else if (type == BENCH_I32)
        expected.whole = (int32_t)expected.whole;
    value got = element(type, out, index);
    if (is_real(type) ? got.real == expected.real : got.whole == expected.whole)
        return true;
    found->wrong = true;
    found->index = index;
    found->expected = expected;
    return false;
}

static void compare_elementwise(bench_part part, void *context) {
    check *job = context;
    const bench_work work = job->work;
    for (size_t i = part.begin; i < part.end; i++) {
        size_t from = i;
        if (work.kind == BENCH_TRANSPOSE) {
            size_t within = i % (work.m * work.n);
            from = i - within + within % work.m * work.n + within / work.m;
        }
        value expected = element(work.type, job->a, from);
        if (work.kind == BENCH_ADD)
            expected = combine(work.type, WEFT_SUM, expected, element(work.type, job->b, i));
        if (!agrees(work.type, job->out, i, expected, &job->parts[part.index]))
            return;
    }
}

static void fold_tail(bench_part part, void *context) {
    check *job = context;
    const bench_work work = job->work;
    size_t row_begin = part.end - part.end % work.n, first = row_begin > part.begin ? row_begin : part.begin;
    if (first == part.end)
        return;
    value tail = element(work.type, job->a, first);
    for (size_t i = first + 1; i < part.end; i++)
        tail = combine(work.type, work.op, tail, element(work.type, job->a, i));
    job->parts[part.index].tail = tail;
    job->parts[part.index].end = part.end;
}

/* The fold of what comes before a part in its first row. */
static value carry_into(const check *job, bench_part part) {
    value carry = {0};
    bool begun = false;
    for (const finding *earlier = job->parts; earlier < job->parts + part.index; earlier++) {
        if (earlier->end > part.begin - part.begin % job->work.n) {
            carry = begun ? combine(job->work.type, job->work.op, carry, earlier->tail) : earlier->tail;
            begun = true;
        }
    }
    return carry;
}

static void compare_folds(bench_part part, void *context) {
    check *job = context;
    const bench_work work = job->work;
    finding *found = &job->parts[part.index];
    value fold = carry_into(job, part);
    for (size_t i = part.begin, row = i / work.n, column = i % work.n; i < part.end; i++) {
        value next = element(work.type, job->a, i);
        fold = column == 0 ? next : combine(work.type, work.op, fold, next);
        if (work.kind == BENCH_SCAN && !agrees(work.type, job->out, i, fold, found))
            return;
        if (++column < work.n)
            continue;
        if (work.kind == BENCH_REDUCE && !agrees(work.type, job->out, row, fold, found))
            return;
        row++;
        column = 0;
    }
}

static bench_status complain(const check *job, const finding *found) {
    value got = element(job->work.type, job->out, found->index);
    int digits = job->work.type == BENCH_F64 ? 17 : 9;
    if (is_real(job->work.type))
        return bench_fail(BENCH_WRONG, "element %zu is %.*g, not %.*g", found->index, digits, got.real,
                          digits, found->expected.real);
    return bench_fail(BENCH_WRONG, "element %zu is %" PRId64 ", not %" PRId64, found->index, got.whole,
                      found->expected.whole);
}

bench_status bench_verify(const bench_work *work, const bench_data *data) {
    if (work->kind == BENCH_MATMUL)
        return bench_verify_product(work, data);
    check job = {.work = *work,
                 .a = data->arrays[BENCH_A],
                 .b = data->arrays[BENCH_B],
                 .out = data->arrays[BENCH_OUT]};
    size_t count = bench_work_count(work, BENCH_A);
    bool folds = bench_work_is(work, BENCH_FOLDS);
    if (folds)
        bench_host_sweep(count, fold_tail, &job);
    bench_host_sweep(count, folds ? compare_folds : compare_elementwise, &job);
    for (const finding *found = job.parts; found < job.parts + bench_host_threads(); found++)
        if (found->wrong)
            return complain(&job, found);
    return BENCH_OK;
}

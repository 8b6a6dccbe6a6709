/* What one row of a benchmark computes. All operands are dense. */
#ifndef BENCH_WORK_H
#define BENCH_WORK_H

#include "tools/bench/type.h"

#include <weft/device.h>

WEFT_BEGIN_DECLS

/* The scan is an inclusive sum, the reduction a sum, and the product row-major. */
typedef enum bench_kind { BENCH_COPY, BENCH_ADD, BENCH_REDUCE, BENCH_SCAN, BENCH_MATMUL } bench_kind;
enum { BENCH_KINDS = BENCH_MATMUL + 1 };

typedef enum bench_operand { BENCH_A, BENCH_B, BENCH_OUT } bench_operand;
enum { BENCH_OPERANDS = BENCH_OUT + 1 };

typedef struct bench_work {
    bench_kind kind;
    size_t m, n, k; /* an m x k matrix times a k x n one; the other kinds take n elements */
    /* The other kinds are f32, with a batch of 1. */
    size_t batch;
    bench_type type;
    bool transpose_a, transpose_b; /* that input is stored column by column */
} bench_work;

typedef struct bench_matrix {
    size_t rows, cols;
    bool transposed;
} bench_matrix;

const char *bench_kind_name(bench_kind kind);

/* Whether `contenders` sets of operands fit on the device, and one more on the host. */
bool bench_work_fits(const bench_work *work, const weft_device_info *device, size_t contenders);

/* The standard size for this class of device, or a small one, cut down until it fits. */
bench_work bench_work_for(bench_kind kind, const weft_device_info *device, size_t contenders, bool quick);

/* One matrix of a product's operand. */
static inline bench_matrix bench_work_matrix(const bench_work *work, bench_operand operand) {
    bench_matrix matrix = {operand == BENCH_B ? work->k : work->m, operand == BENCH_A ? work->k : work->n,
                           operand == BENCH_A ? work->transpose_a : operand == BENCH_B && work->transpose_b};
    return matrix;
}

/* BLAS's leading dimension. */
size_t bench_work_pitch(const bench_work *work, bench_operand operand);

/* An operand's size; 0 if the work has no such operand. */
size_t bench_work_count(const bench_work *work, bench_operand operand);
size_t bench_work_bytes(const bench_work *work, bench_operand operand);
size_t bench_work_total_bytes(const bench_work *work);

/* In bench_work_unit: GFLOP/s for a product, and GB/s read plus written for the rest. */
double bench_work_speed(const bench_work *work, double seconds);
const char *bench_work_unit(const bench_work *work);

WEFT_END_DECLS

#endif

/* What one row of a benchmark computes. All operands are dense. */
#ifndef BENCH_WORK_H
#define BENCH_WORK_H

#include "tools/bench/kind.h"
#include "tools/bench/type.h"

#include <weft/device.h>

WEFT_BEGIN_DECLS

typedef enum bench_operand { BENCH_A, BENCH_B, BENCH_OUT } bench_operand;
enum { BENCH_OPERANDS = BENCH_OUT + 1 };

enum { BENCH_OPS = WEFT_MAX + 1 };

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): initializers give the kind, then the shape. */
typedef struct bench_work {
    bench_kind kind;
    /* A product takes an m x k matrix and a k x n one. The other kinds take m rows of n elements. */
    size_t m, n, k;
    size_t batch; /* 1, except for products and transposing copies */
    bench_type type;
    bool transpose_a, transpose_b; /* that input of a product is stored column by column */
    bool on_host;                  /* all operands are plain host memory */
    weft_op op;                    /* of a scan or a reduction */
    size_t in_offset, out_offset;  /* in elements, from the start of each operand's allocation */
} bench_work;

typedef struct bench_matrix {
    size_t rows, cols;
    bool transposed;
} bench_matrix;

const char *bench_kind_name(bench_kind kind);
const char *bench_op_name(weft_op op);

/* Whether its kind is in a set, such as BENCH_FOLDS. */
static inline bool bench_work_is(const bench_work *work, unsigned kinds) {
    return kinds >> work->kind & 1;
}

/* Whether its result depends on the order in which terms are added. */
bool bench_work_sums_floats(const bench_work *work);

/* Whether the operand is plain host memory. */
bool bench_work_on_host(const bench_work *work, bench_operand operand);

/* In elements. */
size_t bench_work_offset(const bench_work *work, bench_operand operand);

/* Whether `contenders` sets of operands fit on the device, and one more on the host. */
bool bench_work_fits(const bench_work *work, const weft_device_info *device, size_t contenders);

/* The elements of a large operand, for this class of device. */
size_t bench_work_standard_count(const weft_device_info *device);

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

/* The size of an operand's allocation, which includes its offset. */
size_t bench_work_span_bytes(const bench_work *work, bench_operand operand);

/* In bench_work_unit: GFLOP/s for a product, GB/s delivered for an upload or a download, and GB/s read plus
 * written for the rest. */
double bench_work_speed(const bench_work *work, double seconds);
const char *bench_work_unit(const bench_work *work);

WEFT_END_DECLS

#endif

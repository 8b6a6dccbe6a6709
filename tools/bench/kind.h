/* The kinds of work that a benchmark times. */
#ifndef BENCH_KIND_H
#define BENCH_KIND_H

/* The scan is inclusive, and the product row-major. The last three are copies: of a transposed view, from
 * plain host memory, and to it. */
typedef enum bench_kind {
    BENCH_COPY,
    BENCH_ADD,
    BENCH_REDUCE,
    BENCH_SCAN,
    BENCH_MATMUL,
    BENCH_TRANSPOSE,
    BENCH_UPLOAD,
    BENCH_DOWNLOAD
} bench_kind;
enum { BENCH_BUILTINS = BENCH_MATMUL + 1, BENCH_KINDS = BENCH_DOWNLOAD + 1 };

/* Sets of kinds, with a bit for each. */
enum {
    BENCH_FOLDS = 1 << BENCH_REDUCE | 1 << BENCH_SCAN,
    BENCH_VECTORS = 1 << BENCH_ADD | BENCH_FOLDS,
    BENCH_TRANSFERS = 1 << BENCH_UPLOAD | 1 << BENCH_DOWNLOAD,
    BENCH_COPIES = 1 << BENCH_COPY | 1 << BENCH_TRANSPOSE | BENCH_TRANSFERS
};

#endif

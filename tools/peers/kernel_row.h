/* The rows of the kernels set, and how each is measured. */
#ifndef PEERS_KERNEL_ROW_H
#define PEERS_KERNEL_ROW_H

#include "tools/peers/row.h"
#include "tools/peers/set.h"

typedef enum kernel_row_kind { KERNEL_LAUNCH, KERNEL_BUILD, KERNEL_FOR, KERNEL_AGGREGATE } kernel_row_kind;

typedef struct kernel_row {
    kernel_row_kind kind;
    row sides;
    const sample *source;       /* of a launch or a build */
    double uncached[ROW_SIDES]; /* a build's seconds with every cache empty, or NaN */
} kernel_row;

/* Measures a launch and a cached build of the sample, against the driver's own. */
void kernel_rows_of_sample(set_context *run, const sample *source, kernel_row *launch, kernel_row *build);

/* Measures an add by weft_for, or a sum by weft_aggregate, against the built-in. */
void kernel_row_of_expression(set_context *run, bench_work work, kernel_row *out);

#endif

/* How each row of the kernels set is measured. */
#ifndef PEERS_KERNEL_ROW_H
#define PEERS_KERNEL_ROW_H

#include "tools/peers/call_row.h"

/* Measures a launch and a cached build of the sample, against the driver's own. */
void kernel_rows_of_sample(set_context *run, const sample *source, call_row *launch, call_row *build);

/* Measures an add by weft_for, or a sum by weft_aggregate, against the built-in. */
void kernel_row_of_expression(set_context *run, bench_work work, call_row *out);

#endif

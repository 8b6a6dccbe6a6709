/* What scan and reduce share: the operator's kernel, and how rows are spread over the GPU. */
#ifndef BACKENDS_CUDA_ROWS_H
#define BACKENDS_CUDA_ROWS_H

#include "backends/cuda/launch.h"
#include "kernels/cuda/rows.h"

typedef struct rows_job {
    const char *variant;
    size_t element_bytes;
    rows_params params;
} rows_job;

/* A job with its rows not yet spread. */
rows_job rows_describe(weft_dtype dtype, weft_op op, size_t length, const weft_axes *axes,
                       const weft_operand *in, const weft_operand *out);

/* Chooses the lanes for each row, and cuts rows into segments if they are too few to fill `units`
 * multiprocessors. */
void rows_spread(rows_job *job, int units);

weft_status rows_launch(const weft_call *call, const char *ptx, const char *stem, rows_job *job);

/* Reduces each segment of a spread job into scratch memory. *totals is then a job over those totals, in
 * place, with the same axes. */
weft_status rows_total_segments(const weft_call *call, const rows_job *job, rows_job *totals);

#endif

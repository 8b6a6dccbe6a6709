/* Scans and reductions of short rows that lie end to end. */
#ifndef BACKENDS_CUDA_RUNS_H
#define BACKENDS_CUDA_RUNS_H

#include "backends/cuda/rows.h"

/* Whether the job's rows are such in this operand. */
bool runs_suit(const rows_job *job, const kernel_operand *operand);

/* Each warp takes the rows that fit in `steps` of WARP_STEP_BYTES, or else one. */
weft_status runs_launch(const weft_call *call, const char *stem, const rows_job *job, uint64_t steps);

#endif

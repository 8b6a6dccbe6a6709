/* What scan and reduce share: one program for each type and kind of operator, and its launches. */
#ifndef BACKENDS_OPENCL_ROWS_H
#define BACKENDS_OPENCL_ROWS_H

#include "backends/opencl/launch.h"
#include "backends/opencl/split.h"

typedef struct fold_kernels {
    module_key key;
    kernel *reduce[2], *scan[2]; /* indexed by split_plan.across */
    device_limits limits;        /* what all of them allow */
    kernel_bits flip;
} fold_kernels;

/* Also checks the operands, and sets task->short_steps. */
weft_status fold_kernels_get(weft_backend_device *device, weft_dtype dtype, weft_op op, fold_task *task,
                             fold_kernels *out);

/* Reduces each of the plan's segments into its element of `out`. */
weft_status segments_reduce(const weft_call *call, const fold_kernels *kernels, const fold_task *task,
                            const split_plan *plan, const weft_operand *out);

/* Scans each segment into task->out, from its element of `starts` if the plan cuts the rows. */
weft_status segments_scan(const weft_call *call, const fold_kernels *kernels, const fold_task *task,
                          const split_plan *plan, const weft_operand *starts);

/* Reduces each segment into new scratch memory. */
weft_status segments_total(const weft_call *call, const fold_kernels *kernels, const fold_task *task,
                           const split_plan *plan, weft_operand *totals);

/* Scans the rows of `cut` with no reduce beforehand, and sets *done, if the task and the device allow it. */
weft_status lookback_scan(const weft_call *call, const fold_kernels *kernels, const fold_task *task,
                          const split_plan *cut, bool *done);

#endif

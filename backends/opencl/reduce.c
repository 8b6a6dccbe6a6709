#include "backends/opencl/rows.h"
#include "common/slots.h"

/* Rows that are cut give shorter rows of totals, which are reduced in turn. */
static weft_status rows_reduce(const weft_call *call, const fold_kernels *kernels, fold_task task) {
    split_plan plan = split_choose(&kernels->limits, &task);
    if (plan.split.parts == 1)
        return segments_reduce(call, kernels, &task, &plan, &task.out);

    fold_task rest = task;
    rest.length = (size_t)plan.split.parts;
    weft_status status = segments_total(call, kernels, &task, &plan, &rest.in);
    return status ? status : rows_reduce(call, kernels, rest);
}

weft_status reduce_submit(const weft_call *call, const weft_reduce_task *task) {
    fold_task rows = {
        .element_bytes = host->dtype_size(task->dtype),
        .length = task->length,
        .rows = task->axes,
        .in = task->in,
        .out = task->out,
    };
    fold_kernels kernels;
    weft_status status = fold_kernels_get(call->device, task->dtype, task->op, &rows, &kernels);
    return status ? status : rows_reduce(call, &kernels, rows);
}

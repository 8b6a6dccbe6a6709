#include "backends/opencl/rows.h"
#include "common/slots.h"

/* Reduce, then scan: an exclusive scan of the segments' totals gives each segment its start. That reads the
 * input from memory twice, so it is for what lookback_scan leaves. Either way only the last launch writes the
 * output, so a failure before it changes nothing. */
static weft_status rows_scan(const weft_call *call, const fold_kernels *kernels, fold_task task) {
    scan_plan plan = scan_choose(&kernels->limits, &task);
    if (plan.segments.split.parts == 1)
        return segments_scan(call, kernels, &task, &plan.segments, &task.in);

    bool done = false;
    weft_status status = lookback_scan(call, kernels, &task, &plan.segments, &done);
    if (status || done)
        return status;

    fold_task starts = task;
    starts.exclusive = starts.in_place = true;
    starts.length = (size_t)plan.totals.split.parts;
    status = segments_total(call, kernels, &task, &plan.totals, &starts.in);
    starts.out = starts.in;
    if (!status)
        status = rows_scan(call, kernels, starts);
    starts.out.col_stride *= (ptrdiff_t)plan.merged;
    return status ? status : segments_scan(call, kernels, &task, &plan.segments, &starts.out);
}

/* Two wraps, or a buffer and a sub-buffer, may name the same bytes. */
static bool operands_coincide(const weft_operand *a, const weft_operand *b, size_t element_bytes) {
    memory_facts first = memory_describe(a->memory), second = memory_describe(b->memory);
    return first.whole == second.whole &&
           first.start + a->offset * element_bytes == second.start + b->offset * element_bytes;
}

weft_status scan_submit(const weft_call *call, const weft_scan_task *task) {
    fold_task rows = {
        .scans = true,
        .exclusive = task->kind == WEFT_EXCLUSIVE,
        .in_place = operands_coincide(&task->in, &task->out, host->dtype_size(task->dtype)),
        .element_bytes = host->dtype_size(task->dtype),
        .length = task->length,
        .rows = task->axes,
        .in = task->in,
        .out = task->out,
    };
    fold_kernels kernels;
    weft_status status = fold_kernels_get(call->device, task->dtype, task->op, &rows, &kernels);
    return status ? status : rows_scan(call, &kernels, rows);
}

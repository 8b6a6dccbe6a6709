#include "backends/cuda/runs.h"
#include "common/slots.h"

/* With no stores to wait for, a warp needs several steps to pay for its start. */
enum { RUN_STEPS = 4 };

static weft_status reduce_line(const weft_call *call, const rows_job *job) {
    const rows_params *rows = &job->params;
    line_params p = {rows->in.address, rows->out.address, rows->length, rows->flip, call->queue->state};
    uint64_t tiles = size_divide_up(p.in % CACHE_LINE_BYTES + p.length * job->element_bytes,
                                    (uint64_t)REDUCE_THREADS * ROW_PACKS * PACK_BYTES);
    uint64_t room =
        size_min((uint64_t)call->device->limits.units * REDUCE_BLOCKS_PER_UNIT, REDUCE_BLOCKS_MAX);
    launch grid = {{embedded_reduce_line_sm_50_ptx, "reduce_line", job->variant, 0},
                   size_min(tiles, room),
                   REDUCE_THREADS,
                   0};
    return launch_soonest(call, &grid, embedded_reduce_line_sm_90a_ptx, &p);
}

static weft_status reduce_rows(const weft_call *call, rows_job *job) {
    if (job->params.axes.count == 1 && job->params.in.col_stride == 1)
        return reduce_line(call, job);
    if (runs_suit(job, &job->params.in))
        return runs_launch(call, "reduce_runs", job, RUN_STEPS);
    rows_spread(job, call->device->limits.units);
    if (job->params.segments == 1)
        return rows_launch(call, embedded_reduce_sm_50_ptx, "reduce_rows", job);
    rows_job totals;
    TRY(rows_total_segments(call, job, &totals));
    totals.params.out = job->params.out;
    return reduce_rows(call, &totals);
}

weft_status reduce_submit(const weft_call *call, const weft_reduce_task *task) {
    TRY(queue_check(call->device, call->queue));
    rows_job job = rows_describe(task->dtype, task->op, task->length, &task->axes, &task->in, &task->out);
    return reduce_rows(call, &job);
}

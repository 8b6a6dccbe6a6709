#include "backends/cuda/rows.h"
#include "backends/cuda/slots.h"

static weft_status reduce_line(const weft_call *call, const rows_job *job) {
    line_params p = rows_line(call, job, job->params.in.address);
    p.out = job->params.out.address;
    uint64_t tiles = divide_up(p.end * job->element_bytes, (uint64_t)REDUCE_THREADS * ROW_PACKS * PACK_BYTES);
    uint64_t room = lesser((uint64_t)call->device->limits.units * REDUCE_BLOCKS_PER_UNIT, REDUCE_BLOCKS_MAX);
    launch grid = {
        {embedded_reduce_sm_50_ptx, "reduce_line", job->variant, 0}, lesser(tiles, room), REDUCE_THREADS, 0};
    return launch_submit(call, &grid, &p);
}

static weft_status reduce_rows(const weft_call *call, rows_job *job) {
    if (job->params.axes.count == 1 && job->params.in.col_stride == 1)
        return reduce_line(call, job);
    rows_spread(job, call->device->limits.units);
    if (job->params.segments == 1)
        return rows_launch(call, embedded_reduce_sm_50_ptx, "reduce_rows", job);
    rows_job totals;
    TRY(rows_total_segments(call, job, &totals));
    totals.params.out = job->params.out;
    return reduce_rows(call, &totals);
}

weft_status reduce_submit(const weft_call *call, const weft_reduce_task *task) {
    rows_job job = rows_describe(task->dtype, task->op, task->length, &task->axes, &task->in, &task->out);
    return reduce_rows(call, &job);
}

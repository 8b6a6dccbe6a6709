#include "backends/cuda/runs.h"

/* A float sum's carry is not compensated, so it must pass through few packs. */
enum { ROW_BYTES_MAX = 4096 };

bool runs_suit(const rows_job *job, const kernel_operand *operand) {
    const rows_params *p = &job->params;
    uint64_t bytes = p->length * job->element_bytes;
    return p->axes.rank == 1 && p->axes.count > 1 && operand->col_stride == 1 &&
           operand->strides[0] == (int64_t)p->length && bytes >= PACK_BYTES && bytes <= ROW_BYTES_MAX;
}

weft_status runs_launch(const weft_call *call, const char *stem, const rows_job *job, uint64_t steps) {
    const rows_params *p = &job->params;
    uint64_t bytes = p->length * job->element_bytes, room = steps * WARP_STEP_BYTES;
    if (room % bytes != 0)
        room -= CACHE_LINE_BYTES; /* lest a run that starts inside a line of the cache take a step more */
    runs_params runs = {.in = p->in.address,
                        .out = p->out.address,
                        .rows = p->axes.count,
                        .flip = p->flip,
                        .out_stride = p->out.strides[0],
                        .length = (uint32_t)p->length,
                        .run = (uint32_t)(bytes > room ? 1 : room / bytes),
                        .exclusive = p->exclusive};
    const char *ptx = call->device->tier >= TIER_SM_80 ? embedded_runs_sm_80_ptx : embedded_runs_sm_50_ptx;
    launch grid = {{ptx, stem, job->variant, 0},
                   size_divide_up(runs.rows, (uint64_t)runs.run * (BLOCK_THREADS / WARP)),
                   BLOCK_THREADS,
                   0};
    return launch_submit(call, &grid, &runs);
}

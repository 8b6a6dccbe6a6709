#include "backends/cuda/runs.h"
#include "common/slots.h"

enum {
    /* A resident grid is fastest, given enough to pay for its launch and to fill its tiles. */
    RING_BYTES_MIN = 6 << 20,
    RING_ROW_BYTES_MIN = 128 << 10,
    ROW_TILES_MAX = 1024 /* in an ordinary launch, where each tile reads the totals of all those before it */
};

/* The warps that the output's longest row needs, counted from the start of its line of the cache. */
static uint64_t warps_for_a_row(const rows_job *job) {
    const rows_params *p = &job->params;
    uint64_t lead = p->out.address % CACHE_LINE_BYTES;
    for (int axis = 0; axis < p->axes.rank; axis++)
        if (p->axes.shape[axis] > 1 && p->out.strides[axis] * job->element_bytes % CACHE_LINE_BYTES != 0)
            lead = CACHE_LINE_BYTES - job->element_bytes;
    return size_divide_up(lead + p->length * job->element_bytes, WARP_STEP_BYTES);
}

/* One launch for the rows along the innermost axis. They all need the same room, so if the GPU cannot hold
 * the grid, that shows at the first, and *launched is false. */
static weft_status scan_ring(const weft_call *call, const weft_scan_task *task, const rows_job *job,
                             uint64_t warps, bool *launched) {
    const device_limits *limits = &call->device->limits;
    int inner = task->axes.rank - 1, room = limits->shared_bytes - SCAN_STATIC_BYTES;
    /* Larger tiles are faster, so a block takes nearly as many warps as its shared memory has stages for. */
    uint64_t row_tiles =
        size_divide_up(warps, size_min(room / (SCAN_STAGES * WARP_STEP_BYTES), SCAN_WARPS_MAX));
    unsigned tile_warps = (unsigned)size_divide_up(warps, row_tiles);
    ring_params p = {.length = task->length,
                     .flip = job->params.flip,
                     .state = call->queue->state,
                     .in_stride = task->in.strides[inner],
                     .out_stride = task->out.strides[inner],
                     .rows = (uint32_t)task->axes.shape[inner],
                     .tiles = (uint32_t)row_tiles,
                     .exclusive = job->params.exclusive};
    uint64_t tiles = (uint64_t)p.rows * p.tiles;
    launch grid = {.kernel = {embedded_scan_ring_sm_80_ptx, "scan_ring", job->variant, room},
                   .blocks = size_min(size_min(tiles, limits->units), SCAN_BLOCKS_MAX),
                   .threads = (tile_warps + 1) * WARP};
    p.rounds = (uint32_t)size_divide_up(tiles, grid.blocks);
    grid.shared_bytes = (unsigned)size_min(p.rounds, SCAN_STAGES) * tile_warps * WARP_STEP_BYTES;

    for (size_t row = 0; row < task->axes.count; row += p.rows) {
        p.in = task->in.memory + weft_operand_at(&task->in, &task->axes, row) * job->element_bytes;
        p.out = task->out.memory + weft_operand_at(&task->out, &task->axes, row) * job->element_bytes;
        TRY(queue_take_tags(call, p.rounds, &p.first_tag));
        TRY(launch_resident(call, &grid, &p, launched));
        if (!*launched)
            return row == 0 ? WEFT_OK : driver_failure("cuLaunchCooperativeKernel", RESULT_NOT_RESIDENT);
    }
    return WEFT_OK;
}

static weft_status scan_tiles(const weft_call *call, const rows_job *job, uint64_t warps) {
    const rows_params *rows = &job->params;
    tiles_params p = {.axes = rows->axes,
                      .in = rows->in,
                      .out = rows->out,
                      .flip = rows->flip,
                      .state = call->queue->state,
                      .length = (uint32_t)rows->length,
                      .tiles = (uint32_t)size_divide_up(warps, SCAN_WARPS_MAX),
                      .exclusive = rows->exclusive};
    unsigned tile_warps = (unsigned)size_divide_up(warps, p.tiles);
    launch grid = {.kernel = {embedded_scan_tiles_sm_80_ptx, "scan_tiles", job->variant, 0},
                   .threads = tile_warps * WARP,
                   .shared_bytes = tile_warps * WARP_STEP_BYTES};
    uint64_t rows_at_once = p.tiles > 1 ? MAILBOXES / p.tiles : LAUNCH_BLOCKS_MAX;
    for (; p.first_row < p.axes.count; p.first_row += rows_at_once) {
        grid.blocks = size_min(p.axes.count - p.first_row, rows_at_once) * p.tiles;
        TRY(queue_take_tags(call, 1, &p.tag));
        TRY(launch_soonest(call, &grid, embedded_scan_tiles_sm_90a_ptx, &p));
    }
    return WEFT_OK;
}

/* With segments, this reads the input twice: once for their totals, whose own scan gives the seeds. */
static weft_status scan_rows(const weft_call *call, rows_job *job) {
    rows_spread(job, call->device->limits.units);
    if (job->params.segments > 1) {
        rows_job totals;
        TRY(rows_total_segments(call, job, &totals));
        totals.params.exclusive = true;
        TRY(scan_rows(call, &totals));
        job->params.seeds = totals.params.out.address;
    }
    return rows_launch(call, embedded_scan_sm_50_ptx, "scan_rows", job);
}

weft_status scan_submit(const weft_call *call, const weft_scan_task *task) {
    TRY(queue_check(call->device, call->queue));
    rows_job job = rows_describe(task->dtype, task->op, task->length, &task->axes, &task->in, &task->out);
    job.params.exclusive = task->kind == WEFT_EXCLUSIVE;
    if (task->in.col_stride != 1 || task->out.col_stride != 1)
        return scan_rows(call, &job);
    if (runs_suit(&job, &job.params.in) && runs_suit(&job, &job.params.out))
        return runs_launch(call, "scan_runs", &job, 1);
    if (call->device->tier < TIER_SM_80)
        return scan_rows(call, &job);

    uint64_t bytes = task->length * job.element_bytes, warps = warps_for_a_row(&job);
    if (bytes >= RING_ROW_BYTES_MIN && bytes * task->axes.shape[task->axes.rank - 1] >= RING_BYTES_MIN &&
        call->device->limits.cooperative) {
        bool launched = false;
        TRY(scan_ring(call, task, &job, warps, &launched));
        if (launched)
            return WEFT_OK;
    }
    bool fills_tiles = task->axes.count == 1 || bytes >= WARP_STEP_BYTES;
    if (fills_tiles && warps <= (uint64_t)ROW_TILES_MAX * SCAN_WARPS_MAX)
        return scan_tiles(call, &job, warps);
    return scan_rows(call, &job);
}

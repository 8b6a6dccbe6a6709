#include "backends/cuda/rows.h"
#include "backends/cuda/slots.h"

enum {
    WARP_STAGE_BYTES = WARP * ROW_PACKS * PACK_BYTES,
    LINE_BYTES_MIN = 16 << 20 /* for several rows to be worth a launch each */
};

static weft_status scan_line(const weft_call *call, const rows_job *job, uint64_t in, uint64_t out,
                             bool *launched) {
    const device_limits *limits = &call->device->limits;
    line_params p = rows_line(call, job, in);
    p.out = out - p.begin * job->element_bytes;

    /* Larger tiles are faster, so a block takes as many warps as its shared memory has stages for. */
    int room = limits->shared_bytes - SCAN_STATIC_BYTES;
    uint64_t warp_tiles = divide_up(p.end * job->element_bytes, WARP_STAGE_BYTES);
    uint64_t warps = lesser(lesser(room / (SCAN_STAGES * WARP_STAGE_BYTES), SCAN_WARPS_MAX), warp_tiles);
    uint64_t tiles = divide_up(warp_tiles, warps);
    uint64_t blocks = lesser(lesser(tiles, limits->units), lesser(warps * WARP, SCAN_BLOCKS_MAX));
    p.rounds = (uint32_t)divide_up(tiles, blocks);
    TRY(queue_take_tags(call, p.rounds, &p.first_tag));

    launch grid = {.kernel = {embedded_scan_line_sm_80_ptx, "scan_line", job->variant, room},
                   .blocks = blocks,
                   .threads = (unsigned)(warps * WARP),
                   .shared_bytes = (unsigned)(lesser(p.rounds, SCAN_STAGES) * warps * WARP_STAGE_BYTES)};
    return launch_resident(call, &grid, &p, launched);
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

static bool suits_lines(const weft_backend_device *device, const rows_job *job) {
    const rows_params *p = &job->params;
    return device->tier >= TIER_SM_80 && device->limits.cooperative && p->in.col_stride == 1 &&
           p->out.col_stride == 1 && (p->axes.count == 1 || p->length * job->element_bytes >= LINE_BYTES_MIN);
}

weft_status scan_submit(const weft_call *call, const weft_scan_task *task) {
    rows_job job = rows_describe(task->dtype, task->op, task->length, &task->axes, &task->in, &task->out);
    job.params.exclusive = task->kind == WEFT_EXCLUSIVE;
    if (!suits_lines(call->device, &job))
        return scan_rows(call, &job);

    /* Every row's grid is the same, so if the GPU cannot hold it, that shows at the first. */
    for (size_t row = 0; row < task->axes.count; row++) {
        uint64_t in = task->in.memory + weft_operand_at(&task->in, &task->axes, row) * job.element_bytes;
        uint64_t out = task->out.memory + weft_operand_at(&task->out, &task->axes, row) * job.element_bytes;
        bool launched = false;
        TRY(scan_line(call, &job, in, out, &launched));
        if (!launched)
            return row == 0 ? scan_rows(call, &job)
                            : driver_failure("cuLaunchCooperativeKernel", RESULT_NOT_RESIDENT);
    }
    return WEFT_OK;
}

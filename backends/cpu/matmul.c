#include "backends/cpu/device.h"
#include "backends/cpu/grid.h"
#include "backends/cpu/matmul_plan.h"
#include "backends/cpu/workers.h"
#include "common/slots.h"

enum {
    STACK_BYTES = 16 << 10,
    TINY_SIDE = 16,       /* planning a product no larger than this would take as long as doing it */
    TINY_SERIES = 256,    /* such products that a thread takes at a time */
    TINY_SHARE = 32 << 10 /* their outputs that are worth waking a thread for */
};

typedef struct matmul_job {
    matmul_plan plan;
    char *space;    /* the threads' working memory, by seat */
    char *partials; /* batches x parts x m x n */
} matmul_job;

static plane matmul_partial(const matmul_job *job, size_t batch, size_t part) {
    const matmul_plan *plan = &job->plan;
    const weft_matmul_task *task = plan->task;
    size_t first = (batch * plan->parts + part) * task->m * task->n;
    return (plane){job->partials + first * plan->kernels->element_bytes, (ptrdiff_t)task->n, 1};
}

/* Returns index % count, and leaves index / count. Small products would notice the divisions. */
static size_t index_split(size_t *index, size_t count) {
    if (count == 1)
        return 0;
    size_t rest = *index % count;
    *index /= count;
    return rest;
}

static void matmul_run_block(const void *context, size_t index, size_t seat) {
    const matmul_job *job = context;
    const matmul_plan *plan = &job->plan;
    const weft_matmul_task *task = plan->task;
    size_t size = plan->kernels->element_bytes;
    size_t row = index_split(&index, plan->blocks_down) * plan->block_rows;
    size_t across = index_split(&index, plan->blocks_across), col = 0, end = task->n;
    if (plan->blocks_across > 1) {
        col = matmul_first_col(plan, across);
        end = matmul_first_col(plan, across + 1);
    }
    size_t part = index_split(&index, plan->parts), at = part * plan->part_depth;
    bool whole = plan->parts == 1;
    plane c = whole ? operand_plane(&task->c, &task->axes, index, size) : matmul_partial(job, index, part);
    char *space = job->space + seat * matmul_thread_bytes(plan);
    plan->kernel(&(matmul_block){
        .m = size_min(plan->block_rows, task->m - row),
        .n = end - col,
        .k = size_min(plan->part_depth, task->k - at),
        .alpha = whole ? task->alpha : 1,
        .beta = whole ? task->beta : 0,
        .a = plane_from(operand_plane(&task->a, &task->axes, index, size), row, at, size),
        .b = plane_from(operand_plane(&task->b, &task->axes, index, size), at, col, size),
        .c = plane_from(c, row, col, size),
        .depth = plan->depth,
        .packed_a = plan->a_bytes ? space : NULL,
        .packed_b = space + plan->a_bytes,
        .sums = plan->sums_bytes ? space + plan->a_bytes + plan->b_bytes : NULL,
        .b_in_place = plan->b_in_place,
    });
}

static void matmul_join_batch(const void *context, size_t batch, size_t seat) {
    (void)seat;
    const matmul_job *job = context;
    const matmul_plan *plan = &job->plan;
    const weft_matmul_task *task = plan->task;
    plan->kernels->matmul_join(&(matmul_block){
        .m = task->m,
        .n = task->n,
        .k = plan->parts,
        .alpha = task->alpha,
        .beta = task->beta,
        .c = operand_plane(&task->c, &task->axes, batch, plan->kernels->element_bytes),
        .sums = matmul_partial(job, batch, 0).data,
    });
}

static weft_status matmul_run_planned(const weft_call *call, const weft_matmul_task *task) {
    matmul_job job = {.plan = matmul_plan_make(task)};
    const matmul_plan *plan = &job.plan;

    _Alignas(CACHE_LINE_BYTES) char stack[STACK_BYTES];
    size_t space_bytes = plan->threads * matmul_thread_bytes(plan), bytes = space_bytes;
    if (plan->parts > 1)
        bytes += task->axes.count * plan->parts * task->m * task->n * plan->kernels->element_bytes;
    weft_memory memory = (weft_memory)stack;
    weft_status status = bytes > sizeof stack ? host->scratch(call, bytes, &memory) : WEFT_OK;
    if (status != WEFT_OK)
        return status;
    job.space = (char *)memory;
    job.partials = job.space + space_bytes;

    workers_for(plan->threads, matmul_block_count(plan), plan->grain, matmul_run_block, &job);
    if (plan->parts > 1)
        workers_for(1, task->axes.count, task->axes.count, matmul_join_batch, &job);
    return WEFT_OK;
}

/* Does TINY_SERIES products, as one series for each stretch of the innermost axis. */
static void matmul_run_tiny(const void *context, size_t index, size_t seat) {
    (void)seat;
    const weft_matmul_task *task = context;
    const kernel_set *kernels = device_kernels(task->dtype);
    const weft_axes *axes = &task->axes;
    int32_t inner = axes->rank - 1;
    matmul_series series = {0, task->a.strides[inner], task->b.strides[inner], task->c.strides[inner]};
    matmul_block first = {.m = task->m, .n = task->n, .k = task->k, .alpha = task->alpha, .beta = task->beta};

    size_t end = size_min((index + 1) * TINY_SERIES, axes->count);
    for (size_t batch = index * TINY_SERIES; batch < end; batch += series.count) {
        series.count = size_min(end - batch, axes->shape[inner] - batch % axes->shape[inner]);
        first.a = operand_plane(&task->a, axes, batch, kernels->element_bytes);
        first.b = operand_plane(&task->b, axes, batch, kernels->element_bytes);
        first.c = operand_plane(&task->c, axes, batch, kernels->element_bytes);
        kernels->matmul_tiny(&first, &series);
    }
}

weft_status matmul_submit(const weft_call *call, const weft_matmul_task *task) {
    if (size_max(task->m, size_max(task->n, task->k)) > TINY_SIDE || matmul_is_emulated(task))
        return matmul_run_planned(call, task);
    size_t shares = task->axes.count * size_max(task->m * task->n, TINY_SIDE) / TINY_SHARE;
    workers_for(size_min(settings.threads, size_max(1, shares)),
                size_divide_up(task->axes.count, TINY_SERIES), 1, matmul_run_tiny, task);
    return WEFT_OK;
}

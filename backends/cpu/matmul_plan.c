#include "backends/cpu/matmul_plan.h"

#include "backends/cpu/device.h"

enum {
    SLAB_DEPTH = 256, /* of k, for each pass over c */
    SLAB_SLACK = 64,  /* so little of k is shared among the passes, and gets none of its own */
    THIN_DEPTH = 16,  /* rows of b that the prefetchers can follow at once */
    DOT_MOST_ROWS = 4,
    DOT_LEAST_DEPTH = 32,
    SMALL_B_BYTES = 32 << 10, /* such a b stays in the L1 cache as it lies */
    MOST_SUMS_ROWS = 1020,
    PART_LEAST_DEPTH = 4096,
    MOST_PARTS = 64,
    PARTS_MOST_OUTPUTS = 128 * 128,
    THREAD_LEAST_WORK = 1 << 20, /* multiply-adds */
    MEMORY_WORK = 8,             /* multiply-adds that take as long as moving one element */
    FREE_SPACE_BYTES = 8 << 20   /* working memory that any product may use; more needs inputs as large */
};

static double matmul_work(size_t m, size_t n, size_t k) {
    return (double)m * (double)n * (double)k + MEMORY_WORK * ((double)(m + n) * (double)k + (double)(m * n));
}

bool matmul_is_emulated(const weft_matmul_task *task) {
    return task->precision == WEFT_PRECISION_IEEE && device_kernels(task->dtype)->matmul_emulated;
}

static void matmul_choose_method(matmul_plan *plan) {
    const weft_matmul_task *task = plan->task;
    const kernel_set *kernels = plan->kernels;
    size_t size = kernels->element_bytes;

    plan->parts = 1;
    plan->part_depth = task->k;
    if (task->k >= 2 * (size_t)PART_LEAST_DEPTH &&
        task->axes.count * task->m * task->n <= PARTS_MOST_OUTPUTS) {
        plan->part_depth = size_round_up(size_max(PART_LEAST_DEPTH, size_divide_up(task->k, MOST_PARTS)), 64);
        plan->parts = size_divide_up(task->k, plan->part_depth);
    }

    if (matmul_is_emulated(task)) {
        plan->kernel = kernels->matmul_emulated;
    } else if (task->m <= DOT_MOST_ROWS && task->k >= DOT_LEAST_DEPTH && task->a.col_stride == 1 &&
               task->b.row_stride == 1) {
        plan->kernel = kernels->matmul_dots;
    } else {
        plan->kernel = kernels->matmul_tiles;
        bool small =
            (double)task->k * (double)stride_size(task->b.row_stride) * (double)size <= SMALL_B_BYTES;
        plan->b_in_place = task->b.col_stride == 1 && (small || task->m <= 3 * (size_t)MATMUL_TILE_ROWS);
        bool thin = plan->b_in_place && !small && task->n > kernels->matmul_tile_cols;
        size_t most = thin ? THIN_DEPTH : SLAB_DEPTH, slack = thin ? 0 : SLAB_SLACK;
        plan->depth = plan->part_depth;
        if (plan->depth > most + slack)
            plan->depth =
                size_round_up(size_divide_up(plan->depth, size_divide_up(plan->depth - slack, most)), 16);
    }
}

static void matmul_cut(matmul_plan *plan, size_t down, size_t across) {
    const weft_matmul_task *task = plan->task;
    plan->block_rows = size_round_up(size_divide_up(task->m, down), MATMUL_TILE_ROWS);
    plan->block_cols = size_round_up(size_divide_up(task->n, across), plan->kernels->matmul_tile_cols);
    plan->blocks_down = size_divide_up(task->m, plan->block_rows);
    plan->blocks_across = size_min(across, size_divide_up(task->n, plan->kernels->matmul_tile_cols));
}

static bool matmul_needs_sums(const matmul_plan *plan) {
    const weft_matmul_task *task = plan->task;
    return plan->kernel == plan->kernels->matmul_tiles && plan->parts == 1 && task->k > plan->depth &&
           (task->beta != 0 || task->c.col_stride != 1);
}

static void matmul_choose_blocks(matmul_plan *plan) {
    const weft_matmul_task *task = plan->task;
    size_t tile_cols = plan->kernels->matmul_tile_cols;
    double shares = (double)task->axes.count * matmul_work(task->m, task->n, task->k) / THREAD_LEAST_WORK;
    plan->threads = shares < (double)settings.threads ? size_max(1, (size_t)shares) : settings.threads;

    /* A slab of b takes up to two thirds of the cache. */
    size_t tile_bytes = size_max(plan->depth, 64) * tile_cols * plan->kernels->element_bytes;
    size_t down = matmul_needs_sums(plan) ? size_divide_up(task->m, MOST_SUMS_ROWS) : 1;
    size_t across =
        size_divide_up(task->n, size_max(1, settings.cache_bytes * 2 / 3 / tile_bytes) * tile_cols);
    /* Slightly narrower blocks are the cheapest way to give every thread as many. */
    if (3 * size_round_up(across, plan->threads) <= 4 * across)
        across = size_round_up(across, plan->threads);
    matmul_cut(plan, down, across);

    /* Cut further until the threads' last round is nearly full. Each cut across reads a again, and each cut
     * down packs b again, so blocks are kept roughly square. */
    for (size_t round = 0; plan->threads > 1 && round < DEVICE_MAX_THREADS; round++) {
        double outputs = (double)(task->axes.count * plan->parts) * (double)(task->m * task->n);
        size_t block = size_min(plan->block_rows, task->m) * size_min(plan->block_cols, task->n);
        if ((double)size_round_up(matmul_block_count(plan), plan->threads) * (double)block <= 1.1 * outputs)
            break;
        if (plan->block_cols > tile_cols && plan->block_cols > plan->block_rows)
            across++;
        else if (plan->block_rows > 2 * (size_t)MATMUL_TILE_ROWS)
            down++;
        else
            break;
        matmul_cut(plan, down, across);
    }
    plan->threads = size_min(plan->threads, matmul_block_count(plan));
}

static void matmul_size_space(matmul_plan *plan) {
    const weft_matmul_task *task = plan->task;
    size_t size = plan->kernels->element_bytes, row_bytes = plan->depth * size;
    if (task->a.col_stride != 1)
        plan->a_bytes = size_round_up(size_min(task->m, MATMUL_PACKED_ROWS) * row_bytes, CACHE_LINE_BYTES);
    plan->b_bytes =
        size_round_up((plan->b_in_place ? plan->kernels->matmul_tile_cols : plan->block_cols) * row_bytes,
                      CACHE_LINE_BYTES);
    if (matmul_needs_sums(plan))
        plan->sums_bytes = size_round_up(plan->block_rows * plan->block_cols * size, CACHE_LINE_BYTES);

    double allowed = (double)task->axes.count * (double)(task->m + task->n) * (double)task->k * (double)size;
    while (plan->threads > 1 && plan->threads * matmul_thread_bytes(plan) > FREE_SPACE_BYTES &&
           (double)(plan->threads * matmul_thread_bytes(plan)) > allowed)
        plan->threads--;
}

matmul_plan matmul_plan_make(const weft_matmul_task *task) {
    matmul_plan plan = {.task = task, .kernels = device_kernels(task->dtype)};
    matmul_choose_method(&plan);
    matmul_choose_blocks(&plan);
    matmul_size_space(&plan);
    double work =
        matmul_work(size_min(plan.block_rows, task->m), size_min(plan.block_cols, task->n), plan.part_depth);
    plan.grain = 1 + (size_t)(THREAD_LEAST_WORK / 4.0 / work);
    return plan;
}

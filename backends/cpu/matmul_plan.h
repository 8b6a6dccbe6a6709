/* c is cut into blocks, and a thread computes a block from start to finish with packing space of its own, so
 * threads never wait for each other. A small c with a long k is also cut along k, and the parts are then
 * added in order. The method, the depth and the parts decide the bits, and follow from the task alone; only
 * the blocks, which do not, depend on the threads and the cache. */
#ifndef BACKENDS_CPU_MATMUL_PLAN_H
#define BACKENDS_CPU_MATMUL_PLAN_H

#include <weft/backend.h>

#include "kernels/cpu/kernels.h"

typedef struct matmul_plan {
    const weft_matmul_task *task;
    const kernel_set *kernels;
    void (*kernel)(const matmul_block *block);
    size_t depth;
    bool b_in_place;
    size_t parts, part_depth;
    size_t threads, block_rows, block_cols, blocks_down, blocks_across;
    size_t a_bytes, b_bytes, sums_bytes; /* of each thread's working memory */
    size_t grain;                        /* blocks that a thread takes at a time */
} matmul_plan;

matmul_plan matmul_plan_make(const weft_matmul_task *task);

/* Whether the task insists on fused multiply-adds, and the tier has none. */
bool matmul_is_emulated(const weft_matmul_task *task);

static inline size_t matmul_block_count(const matmul_plan *plan) {
    return plan->task->axes.count * plan->parts * plan->blocks_down * plan->blocks_across;
}

/* Where that block across starts. Widths differ by a tile at most, and block_cols is the greatest. */
static inline size_t matmul_first_col(const matmul_plan *plan, size_t across) {
    size_t tile_cols = plan->kernels->matmul_tile_cols, tiles = size_divide_up(plan->task->n, tile_cols);
    size_t first_tile = tiles / plan->blocks_across * across + size_min(across, tiles % plan->blocks_across);
    return size_min(first_tile * tile_cols, plan->task->n);
}

static inline size_t matmul_thread_bytes(const matmul_plan *plan) {
    return plan->a_bytes + plan->b_bytes + plan->sums_bytes;
}

#endif

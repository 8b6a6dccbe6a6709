#include "backends/cuda/launch.h"
#include "backends/cuda/slots.h"

typedef struct tiling {
    const char *stem;
    unsigned rows, cols, thread_rows, thread_cols, depth, blocks_per_unit;
} tiling;

static const tiling large_tilings[] = {{"matmul_large", MATMUL_F32_LARGE},
                                       {"matmul_large", MATMUL_F64_LARGE}};
static const tiling small_tilings[] = {{"matmul_small", MATMUL_F32_SMALL},
                                       {"matmul_small", MATMUL_F64_SMALL}};

/* A small tile's multiply-adds take about this long, in tenths of a large tile's. */
enum { SMALL_TILE_COST = 14, LARGE_TILE_COST = 10 };

static uint64_t count_blocks(const tiling *tile, const weft_matmul_task *task) {
    return divide_up(task->m, tile->rows) * divide_up(task->n, tile->cols) * task->axes.count;
}

/* The elements of c, padding included, that the busiest multiprocessor gets. */
static uint64_t busiest_share(const tiling *tile, const weft_matmul_task *task, int units) {
    return divide_up(count_blocks(tile, task), (uint64_t)units) * tile->rows * tile->cols;
}

static const tiling *choose_tiling(const weft_matmul_task *task, int units) {
    const tiling *large = &large_tilings[task->dtype == WEFT_F64],
                 *small = &small_tilings[task->dtype == WEFT_F64];
    return busiest_share(large, task, units) * LARGE_TILE_COST <=
                   busiest_share(small, task, units) * SMALL_TILE_COST
               ? large
               : small;
}

/* Whether every row of every b starts on a pack and is contiguous. */
static bool loads_in_packs(const matmul_params *p, size_t size) {
    int64_t strides = p->b.row_stride;
    for (int axis = 0; axis < p->axes.rank && p->axes.count > 1; axis++)
        strides |= p->b.strides[axis];
    return p->b.col_stride == 1 && (p->b.address | (uint64_t)strides * size) % PACK_BYTES == 0;
}

weft_status matmul_submit(const weft_call *call, const weft_matmul_task *task) {
    size_t size = host->dtype_size(task->dtype);
    matmul_params p = {.axes = launch_axes(&task->axes),
                       .a = launch_operand(&task->a, size),
                       .b = launch_operand(&task->b, size),
                       .c = launch_operand(&task->c, size),
                       .m = task->m,
                       .n = task->n,
                       .k = task->k,
                       .alpha = task->alpha,
                       .beta = task->beta};
    const tiling *tile = choose_tiling(task, call->device->limits.units);
    size_t depth = call->device->tier >= TIER_SM_80 ? tile->depth : MATMUL_BASELINE_DEPTH;
    int shared_bytes =
        (int)(MATMUL_STAGES * depth * ((tile->rows + tile->cols) * size + PACK_BYTES + PACK_BYTES));
    launch grid = {
        .kernel = {task->dtype == WEFT_F64 ? FAMILY_MATMUL_F64 : FAMILY_MATMUL_F32, tile->stem,
                   loads_in_packs(&p, size) ? "elements_packs" : "elements_elements",
                   shared_bytes > MODULE_PLAIN_SHARED_BYTES ? shared_bytes : 0},
        .threads = tile->rows / tile->thread_rows * (tile->cols / tile->thread_cols),
        .shared_bytes = (unsigned)shared_bytes,
    };
    for (uint64_t blocks = count_blocks(tile, task); p.first_block < blocks; p.first_block += grid.blocks) {
        grid.blocks = lesser(blocks - p.first_block, LAUNCH_BLOCKS_MAX);
        TRY(launch_submit(call, &grid, &p));
    }
    return WEFT_OK;
}

#include "kernels/cuda/matmul_plain.h"
#include "backends/cuda/product.h"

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

static uint64_t count_blocks(const tiling *tile, const matmul_params *task) {
    return divide_up(task->m, tile->rows) * divide_up(task->n, tile->cols) * task->axes.count;
}

/* The elements of c, padding included, that the busiest multiprocessor gets. */
static uint64_t busiest_share(const tiling *tile, const matmul_params *task, int units) {
    return divide_up(count_blocks(tile, task), (uint64_t)units) * tile->rows * tile->cols;
}

static const tiling *choose_tiling(const matmul_params *task, int units) {
    const tiling *large = &large_tilings[task->element == ELEMENT_F64],
                 *small = &small_tilings[task->element == ELEMENT_F64];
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

bool plain_is_best(const product *self) {
    return self->params.m < 8 || self->params.n < 8;
}

weft_status plain_submit(const product *self) {
    const weft_call *call = self->call;
    matmul_params p = self->params, *task = &p;
    size_t size = element_bytes(p.element);
    if (size == 2)
        return host->fail(WEFT_UNSUPPORTED, "16-bit inputs are not supported for this shape or tier");
    bool newer = call->device->tier >= TIER_SM_80;
    const char *ptx = size == 8 ? (newer ? embedded_matmul_f64_sm_80_ptx : embedded_matmul_f64_sm_50_ptx)
                                : (newer ? embedded_matmul_f32_sm_80_ptx : embedded_matmul_f32_sm_50_ptx);
    const tiling *tile = choose_tiling(task, call->device->limits.units);
    size_t depth = call->device->tier >= TIER_SM_80 ? tile->depth : MATMUL_BASELINE_DEPTH;
    int shared_bytes =
        (int)(MATMUL_STAGES * depth * ((tile->rows + tile->cols) * size + PACK_BYTES + PACK_BYTES));
    launch grid = {
        .kernel = {ptx, tile->stem, loads_in_packs(&p, size) ? "elements_packs" : "elements_elements",
                   shared_bytes},
        .threads = tile->rows / tile->thread_rows * (tile->cols / tile->thread_cols),
        .shared_bytes = (unsigned)shared_bytes,
    };
    for (uint64_t blocks = count_blocks(tile, task); p.first_block < blocks; p.first_block += grid.blocks) {
        grid.blocks = lesser(blocks - p.first_block, LAUNCH_BLOCKS_MAX);
        TRY(launch_submit(call, &grid, &p));
    }
    return WEFT_OK;
}

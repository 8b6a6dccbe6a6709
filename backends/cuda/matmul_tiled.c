/* Which tiling a plain product takes, and in how many parts. */
#include <math.h>

#include "backends/cuda/matmul_plain.h"
#include "kernels/cuda/matmul_plain.h"

typedef struct tiling {
    const char *stem, *baseline_ptx, *async_ptx; /* either may be NULL */
    unsigned rows, cols, thread_rows, thread_cols, slices, depth, blocks_per_unit, chain;
    unsigned cost;     /* of its multiply-adds, in percent of the hardware's */
    unsigned overhead; /* starting and storing a tile take as long as this much of k */
} tiling;

#define BASELINE(name) embedded_matmul_plain_##name##_sm_50_ptx
#define ASYNC(name) embedded_matmul_plain_##name##_sm_80_ptx

enum { TILINGS_MAX = 6 };

static const tiling tilings[][TILINGS_MAX] = {
    [ELEMENT_F16] = {{"matmul_large", BASELINE(f16), NULL, PLAIN_LARGE, 130, 32},
                     {"matmul_small", BASELINE(f16), NULL, PLAIN_SMALL, 220, 52}},
    [ELEMENT_BF16] = {{"matmul_large", BASELINE(bf16), NULL, PLAIN_LARGE, 130, 32},
                      {"matmul_small", BASELINE(bf16), NULL, PLAIN_SMALL, 220, 52}},
    [ELEMENT_F32] = {{"matmul_large", BASELINE(large), ASYNC(large), PLAIN_LARGE, 133, 32},
                     {"matmul_medium", NULL, ASYNC(medium), PLAIN_MEDIUM, 145, 36},
                     {"matmul_deep", NULL, ASYNC(medium), PLAIN_DEEP, 163, 56},
                     {"matmul_small", BASELINE(small), ASYNC(small), PLAIN_SMALL, 185, 52},
                     {"matmul_flat", BASELINE(small), ASYNC(small), PLAIN_FLAT, 190, 52},
                     {"matmul_wide", NULL, ASYNC(medium), PLAIN_WIDE, 163, 56}},
    [ELEMENT_F64] = {{"matmul_large", BASELINE(f64), NULL, PLAIN_F64_LARGE, 260, 32},
                     {"matmul_small", BASELINE(f64), NULL, PLAIN_F64_SMALL, 400, 52}},
};

/* A rough model of a multiprocessor, good enough to rank the choices. Times are in its cycles. */
enum {
    MULTIPLY_ADDS_PER_CYCLE = 128,
    IDLE_PERCENT = 15,   /* that latencies add with half the blocks that would fit */
    PARTS_CYCLES = 6000, /* to launch the kernel that sums parts */
    PARTIALS_PER_CYCLE = 2,
    /* A product that stands by for a split one seldom runs, but pays for each launch. */
    STANDBY_PARTS_PENALTY = 4
};

enum { SHORT_SUM = 64 }; /* products, which are not worth cutting for speed or for accuracy */

typedef struct plan {
    const tiling *tile;
    uint64_t parts;
    double cycles;
} plan;

static unsigned count_threads(const tiling *tile) {
    return tile->rows / tile->thread_rows * (tile->cols / tile->thread_cols) * tile->slices;
}

/* The time that the busiest multiprocessor takes. */
static double estimate_cycles(const tiling *tile, uint64_t parts, const matmul_params *p, uint64_t units) {
    uint64_t blocks = size_divide_up(count_tiles(p, tile->rows, tile->cols) * parts, units);
    uint64_t k = size_divide_up(p->k, parts * tile->depth) * tile->depth + tile->overhead;
    double cycles =
        (double)blocks * (double)k * tile->rows * tile->cols / MULTIPLY_ADDS_PER_CYCLE * tile->cost / 100;
    if (blocks < tile->blocks_per_unit)
        cycles *= 1 + (tile->blocks_per_unit / (double)blocks - 1) * IDLE_PERCENT / 100;
    if (parts == 1)
        return cycles;
    cycles +=
        PARTS_CYCLES + (double)(parts * p->axes.count * p->m * p->n) / (double)units / PARTIALS_PER_CYCLE;
    return p->state ? cycles * STANDBY_PARTS_PENALTY : cycles;
}

/* Tries each tiling whole, and in as many parts as give each multiprocessor one block, two, and so on.
 * Libraries cut k until the GPU is full, which also shrinks their error. To match that in f32, a tiling
 * without chains must do the same. */
static plan choose_plan(const matmul_params *p, const weft_backend_device *device) {
    uint64_t units = (uint64_t)device->limits.units;
    const tiling *first = tilings[p->element];
    plan best = {first, 1, HUGE_VAL};
    for (const tiling *tile = first; tile < first + TILINGS_MAX && tile->stem; tile++) {
        if (!tile->baseline_ptx && device->tier < TIER_SM_80)
            continue;
        bool must_fill =
            p->element == ELEMENT_F32 && tile->chain == 0 && p->k > (uint64_t)tile->slices * SHORT_SUM;
        for (uint64_t share = must_fill ? tile->blocks_per_unit : 0; share <= tile->blocks_per_unit;
             share++) {
            uint64_t parts = size_min(share * units / count_tiles(p, tile->rows, tile->cols),
                                      size_divide_up(p->k, SHORT_SUM));
            parts = parts > 0 ? parts : 1;
            double cycles = estimate_cycles(tile, parts, p, units);
            if (cycles < best.cycles)
                best = (plan){tile, parts, cycles};
        }
    }
    return best;
}

/* Room for the ring of slabs, which afterwards holds one pass of the sums. */
static unsigned count_shared_bytes(const tiling *tile, bool async, unsigned sum_bytes) {
    unsigned a_line = tile->rows * sum_bytes + PACK_BYTES, b_line = tile->cols * sum_bytes + PACK_BYTES;
    unsigned ring = PLAIN_STAGES * tile->depth / (async ? 1 : PLAIN_BASELINE_DIVISOR) * (a_line + b_line);
    unsigned pass = tile->slices * tile->rows / tile->thread_rows * (PACK_BYTES / sum_bytes) * b_line;
    return ring > pass ? ring : pass;
}

weft_status tiled_submit(const product *self) {
    static const char *const variants[2][2] = {{"elements_elements", "elements_packs"},
                                               {"packs_elements", "packs_packs"}};
    const weft_backend_device *device = self->call->device;
    plan chosen = choose_plan(&self->params, device);
    const tiling *tile = chosen.tile;
    matmul_params p = parts_begin(self, chosen.parts, tile->depth);

    bool async = tile->async_ptx && device->tier >= TIER_SM_80;
    unsigned sum_bytes = p.element == ELEMENT_F64 ? 8 : 4, pack = PACK_BYTES / sum_bytes;
    bool a_packs =
        async && p.m % pack == 0 && has_aligned_lines(&p, &p.a, p.a.row_stride, p.a.col_stride, p.k, pack);
    bool b_packs =
        async && p.n % pack == 0 && has_aligned_lines(&p, &p.b, p.b.col_stride, p.b.row_stride, p.k, pack);
    unsigned shared_bytes = count_shared_bytes(tile, async, sum_bytes);
    launch grid = {.kernel = {async ? tile->async_ptx : tile->baseline_ptx, tile->stem,
                              variants[a_packs][b_packs], (int)shared_bytes},
                   .blocks = count_tiles(&p, tile->rows, tile->cols) * p.parts,
                   .threads = count_threads(tile),
                   .shared_bytes = shared_bytes};
    TRY(launch_in_grids(self->call, grid, &p, false));
    return parts_end(self, &p);
}

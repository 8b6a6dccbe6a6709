#include "backends/cuda/matmul_plain.h"
#include "kernels/cuda/matmul_plain.h"

typedef struct tiling {
    const char *stem, *baseline_ptx, *async_ptx; /* the last may be NULL */
    unsigned rows, cols, thread_rows, thread_cols, slices, depth, blocks_per_unit;
    unsigned cost; /* of its multiply-adds, in percent of the hardware's */
} tiling;

enum { TILINGS_MAX = 8 };

static const tiling tilings[][TILINGS_MAX] = {
    [ELEMENT_F16] = {{"matmul_large", embedded_matmul_plain_f16_sm_50_ptx, NULL, PLAIN_LARGE, 130},
                     {"matmul_small", embedded_matmul_plain_f16_sm_50_ptx, NULL, PLAIN_SMALL, 220}},
    [ELEMENT_BF16] = {{"matmul_large", embedded_matmul_plain_bf16_sm_50_ptx, NULL, PLAIN_LARGE, 130},
                      {"matmul_small", embedded_matmul_plain_bf16_sm_50_ptx, NULL, PLAIN_SMALL, 220}},
    [ELEMENT_F32] =
        {
            {"matmul_large", embedded_matmul_plain_large_sm_50_ptx, embedded_matmul_plain_large_sm_80_ptx,
             PLAIN_LARGE, 130},
            {"matmul_medium", embedded_matmul_plain_medium_sm_50_ptx, embedded_matmul_plain_medium_sm_80_ptx,
             PLAIN_MEDIUM, 150},
            {"matmul_small", embedded_matmul_plain_small_sm_50_ptx, embedded_matmul_plain_small_sm_80_ptx,
             PLAIN_SMALL, 190},
            {"matmul_flat", embedded_matmul_plain_small_sm_50_ptx, embedded_matmul_plain_small_sm_80_ptx,
             PLAIN_FLAT, 200},
        },
    [ELEMENT_F64] = {{"matmul_large", embedded_matmul_plain_f64_sm_50_ptx, NULL, PLAIN_F64_LARGE, 260},
                     {"matmul_small", embedded_matmul_plain_f64_sm_50_ptx, NULL, PLAIN_F64_SMALL, 400}},
};

/* A rough model of a multiprocessor, good enough to rank the choices. Times are in its cycles. */
enum {
    MULTIPLY_ADDS_PER_CYCLE = 128,
    BUSY_THREADS = 256,    /* fewer than this cannot hide their latencies */
    SLICE_OVERHEAD_K = 16, /* starting and storing a slice take as long as this much of k */
    PARTS_CYCLES = 5000,   /* to launch the kernel that sums parts */
    PARTIALS_PER_CYCLE = 2,
    PART_K_MIN = 64
};

typedef struct plan {
    const tiling *tile;
    uint64_t parts;
    double cycles;
} plan;

static unsigned count_threads(const tiling *tile) {
    return tile->rows / tile->thread_rows * (tile->cols / tile->thread_cols) * tile->slices;
}

static uint64_t count_tiles(const tiling *tile, const matmul_params *p) {
    return divide_up(p->m, tile->rows) * divide_up(p->n, tile->cols) * p->axes.count;
}

/* The time that the busiest multiprocessor takes. */
static plan estimate(const tiling *tile, uint64_t parts, const matmul_params *p, uint64_t units) {
    double blocks = (double)divide_up(count_tiles(tile, p) * parts, units);
    double idle = BUSY_THREADS / (double)count_threads(tile) - blocks;
    uint64_t k =
        divide_up(p->k, parts * tile->depth) * tile->depth + (uint64_t)tile->slices * SLICE_OVERHEAD_K;
    double cycles = (blocks + (idle > 0 ? idle / 2 : 0)) * (double)k * tile->rows * tile->cols * tile->cost /
                    100 / MULTIPLY_ADDS_PER_CYCLE;
    if (parts > 1)
        cycles +=
            PARTS_CYCLES + (double)(parts * p->axes.count * p->m * p->n) / (double)units / PARTIALS_PER_CYCLE;
    return (plan){tile, parts, cycles};
}

/* Tries each tiling whole, and in as many parts as give each multiprocessor one block, two, and so on. */
static plan choose_plan(const matmul_params *p, uint64_t units) {
    const tiling *first = tilings[p->element];
    plan best = estimate(first, 1, p, units);
    for (const tiling *tile = first; tile < first + TILINGS_MAX && tile->stem; tile++) {
        for (uint64_t share = 0; share <= tile->blocks_per_unit; share++) {
            uint64_t parts = lesser(share * units / count_tiles(tile, p), p->k / PART_K_MIN);
            if (share > 0 && parts <= 1)
                continue;
            plan other = estimate(tile, share > 0 ? parts : 1, p, units);
            best = other.cycles < best.cycles ? other : best;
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
    plan chosen = choose_plan(&self->params, (uint64_t)device->limits.units);
    const tiling *tile = chosen.tile;
    matmul_params p = parts_begin(self, chosen.parts, tile->depth);

    bool async = tile->async_ptx && device->tier >= TIER_SM_80;
    unsigned sum_bytes = p.element == ELEMENT_F64 ? 8 : 4, pack = PACK_BYTES / sum_bytes;
    bool a_packs = async && has_aligned_lines(&p, &p.a, p.a.row_stride, p.a.col_stride, p.k, pack);
    bool b_packs = has_aligned_lines(&p, &p.b, p.b.col_stride, p.b.row_stride, p.k, pack);
    unsigned shared_bytes = count_shared_bytes(tile, async, sum_bytes);
    launch grid = {.kernel = {async ? tile->async_ptx : tile->baseline_ptx, tile->stem,
                              variants[a_packs][b_packs], (int)shared_bytes},
                   .blocks = count_tiles(tile, &p) * p.parts,
                   .threads = count_threads(tile),
                   .shared_bytes = shared_bytes};
    TRY(launch_in_grids(self->call, grid, &p));
    return parts_end(self, &p);
}

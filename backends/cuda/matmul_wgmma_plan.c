/* Choosing a Hopper product's plan by a rough model of the busiest multiprocessor, in its cycles. */
#include "backends/cuda/matmul_wgmma_plan.h"

#include <math.h>

#define TILING(rows, cols, blocks) {#rows "x" #cols, rows, cols, blocks},
static const tiling tilings[] = {WGMMA_TILES(TILING) WGMMA_TAILED_TILES(TILING){0}},
                    split_tilings[] = {WGMMA_SPLIT_TILES(TILING){0}};

enum {
    PRODUCTS_PER_CYCLE = 2048, /* of 16-bit elements */
    PART_SLABS_MIN = 4,
    LINE_BYTES = 128,  /* of the cache */
    CALL_CYCLES = 9000 /* within which the call itself takes longer, so that a better plan gains nothing */
};

/* Fitted to an H100's times for every likely plan of some thousands of shapes. */
static const double ROW_CYCLES = 2.15;           /* to load a row of a box */
static const double STRADDLING = 0.9;            /* this much more of that, if it lies in two lines */
static const double SHARED_ROW = 0.56;           /* of that, for a row that a pair of blocks loads once */
static const double BOX_CYCLES = 100;            /* that a producer needs for a box of any size, */
static const double SLAB_CYCLES = 80;            /* and for a slab */
static const double HANDOVER_CYCLES = 40;        /* that the multipliers need for a slab's barriers */
static const double UNHIDDEN = 0.15;             /* of loading or multiplying, whichever is the shorter */
static const double RESULT_CYCLES = 0.11;        /* to store one, */
static const double TURNED_RESULT_CYCLES = 0.33; /* or one of the mirror image */
static const double TILE_CYCLES = 100, PAIR_CYCLES = 600;
static const double PARTS_CYCLES = 6000, PART_CYCLES = 160, PARTIAL_CYCLES = 0.004; /* to sum the parts */

/* A plan within this factor of the tensor cores' own time leaves pairs and mirror images little to gain. */
static const double NEAR_PEAK = 1.3;

/* The same, for a split product. */
enum {
    SPLIT_PRODUCTS = 6,
    SPLIT_BYTES_PER_CYCLE = 52,
    SPLIT_RESULTS_PER_CYCLE = 16,
    SPLIT_TILE_CYCLES = 500,
    SPLIT_PARTS_CYCLES = 5000,
    SPLIT_PARTIALS_PER_CYCLE = 250
};

/* What a plan's time is made of. */
typedef struct costs {
    double slab, tile;           /* for each */
    double once;                 /* for the product */
    double parts, for_each_part; /* if it has several */
} costs;

static double greater(double a, double b) {
    return a > b ? a : b;
}

static double multiplying_cycles(const tiling *tile, unsigned depth) {
    return (double)(tile->rows * tile->cols * depth) / PRODUCTS_PER_CYCLE;
}

static costs split_costs(const matmul_params *p, const tiling *tile) {
    return (costs){.slab = greater(multiplying_cycles(tile, SPLIT_PRODUCTS * SPLIT_SLAB_BYTES / 2),
                                   (double)stage_bytes(p, tile, false) / SPLIT_BYTES_PER_CYCLE),
                   .tile = (double)(tile->rows * tile->cols) / SPLIT_RESULTS_PER_CYCLE + SPLIT_TILE_CYCLES,
                   .parts = SPLIT_PARTS_CYCLES,
                   .for_each_part = (double)(p->axes.count * p->m * p->n) / SPLIT_PARTIALS_PER_CYCLE};
}

/* For one slab of a tile's rows of a, or its columns of b. */
static double loading_cycles(const matmul_params *p, bool is_a, unsigned width) {
    const kernel_operand *input = is_a ? &p->a : &p->b;
    uint64_t lines = is_a ? p->m : p->n, size = element_bytes(p->element);
    bool along_k = (is_a ? input->col_stride : input->row_stride) == 1;
    uint64_t pitch = (uint64_t)(along_k == is_a ? input->row_stride : input->col_stride);
    uint64_t starts = input->address | (pitch | (along_k || lines <= width ? 0 : width)) * size | LINE_BYTES;
    double share_astride = 1 - (double)(starts & -starts) / LINE_BYTES;
    return (double)size_min(lines, width) * ROW_CYCLES * (1 + STRADDLING * share_astride);
}

static costs direct_costs(const matmul_params *p, const wgmma_plan *plan) {
    const tiling *tile = plan->tile;
    double loading = loading_cycles(p, true, tile->rows) * (plan->shares == SHARE_A ? SHARED_ROW : 1) +
                     loading_cycles(p, false, tile->cols) * (plan->shares == SHARE_B ? SHARED_ROW : 1);
    double boxes = greater((double)size_divide_up(size_min(p->m, tile->rows), BOX_ROWS),
                           (double)size_divide_up(size_min(p->n, tile->cols), BOX_ROWS));
    double multiplying = multiplying_cycles(tile, SLAB_BYTES / 2) + HANDOVER_CYCLES;
    loading = greater(loading, SLAB_CYCLES + boxes * BOX_CYCLES);
    return (costs){.slab = greater(loading + UNHIDDEN * multiplying, multiplying + UNHIDDEN * loading),
                   .tile = tile->rows * tile->cols * (plan->mirrors ? TURNED_RESULT_CYCLES : RESULT_CYCLES) +
                           TILE_CYCLES,
                   .once = plan->shares == SHARE_NEITHER ? 0 : PAIR_CYCLES,
                   .parts = PARTS_CYCLES,
                   .for_each_part = PART_CYCLES + (double)(p->axes.count * p->m * p->n) * PARTIAL_CYCLES};
}

/* Tries the plan whole, and in as many parts as fill the GPU once, twice or three times. */
static void consider(const matmul_params *p, wgmma_plan plan, uint32_t units, wgmma_plan *best) {
    uint32_t down = 1 + (plan.shares == SHARE_B), across = 1 + (plan.shares == SHARE_A);
    uint64_t tiles = count_tiles(p, (uint64_t)plan.tile->rows * down, (uint64_t)plan.tile->cols * across);
    uint64_t places = units / (down * across), slabs = size_divide_up(p->k, slab_depth(p));
    costs each = p->element == ELEMENT_SPLIT ? split_costs(p, plan.tile) : direct_costs(p, &plan);
    for (uint64_t waves = 0; waves <= 3; waves++) {
        plan.parts = waves == 0 ? 1 : size_min(waves * places / tiles, p->k / slab_depth(p) / PART_SLABS_MIN);
        if (waves > 0 && plan.parts <= 1)
            continue;
        plan.cycles = (double)size_divide_up(tiles * plan.parts, places) *
                          ((double)size_divide_up(slabs, plan.parts) * each.slab + each.tile) +
                      each.once + (plan.parts > 1 ? each.parts + (double)plan.parts * each.for_each_part : 0);
        if (plan.cycles < best->cycles)
            *best = plan;
        if (each.parts >= best->cycles)
            return;
    }
}

static void consider_tiles(const matmul_params *p, bool mirrors, sharing shares, uint32_t units,
                           wgmma_plan *best) {
    for (const tiling *tile = p->element == ELEMENT_SPLIT ? split_tilings : tilings; tile->name; tile++) {
        bool has_neighbour = shares == SHARE_A ? p->n > tile->cols : p->m > tile->rows;
        bool wastes_tail = tail_of(tile) && p->n <= tile->cols - tail_of(tile);
        if (!wastes_tail && (shares == SHARE_NEITHER || (has_neighbour && units > 1)))
            consider(p, (wgmma_plan){tile, 1, shares, mirrors, 0}, units, best);
    }
}

wgmma_plan wgmma_choose_plan(const product *self) {
    uint32_t units = (uint32_t)self->call->device->limits.units;
    const matmul_params *p = &self->params, mirror = product_mirrored(p);
    wgmma_plan best = {.tile = tilings, .parts = 1, .cycles = INFINITY};
    /* The kernel splits only its a, so for a whole b it gets the mirror image. */
    consider_tiles(self->whole == WHOLE_B ? &mirror : p, self->whole == WHOLE_B, SHARE_NEITHER, units, &best);
    double peak = count_work(p, 1) * (double)element_bytes(p->element) / 2 / units / PRODUCTS_PER_CYCLE;
    if (p->element == ELEMENT_SPLIT || best.cycles <= greater(CALL_CYCLES, NEAR_PEAK * peak))
        return best;
    consider_tiles(&mirror, true, SHARE_NEITHER, units, &best);
    for (sharing shares = SHARE_A; shares <= SHARE_B; shares++) {
        consider_tiles(p, false, shares, units, &best);
        consider_tiles(&mirror, true, shares, units, &best);
    }
    return best;
}

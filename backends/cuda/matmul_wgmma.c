/* Launching the Hopper products: the tile, the ring's shape, and the copy engine's maps. */
#include "kernels/cuda/matmul_wgmma.h"

#include <math.h>

#include "backends/cuda/product.h"

typedef struct tiling {
    const char *name;
    unsigned rows, cols, blocks_per_unit;
} tiling;

#define TILING(rows, cols, blocks) {#rows "x" #cols, rows, cols, blocks},
static const tiling tilings[] = {WGMMA_TILES(TILING) WGMMA_TAILED_TILES(TILING){0}},
                    split_tilings[] = {WGMMA_SPLIT_TILES(TILING){0}};

/* For comparing plans, in a multiprocessor's cycles and bytes for each. */
enum {
    PRODUCTS_PER_CYCLE = 2048, /* of 16-bit elements */
    LOAD_BYTES_PER_CYCLE = 52,
    RESULTS_PER_CYCLE = 16,
    TILE_CYCLES = 500,
    PARTS_CYCLES = 5000, /* for the launch that sums them */
    PARTIALS_PER_CYCLE = 100,
    SPLIT_PARTIALS_PER_CYCLE = 250,
    SPLIT_PRODUCTS = 6,
    PART_SLABS_MIN = 4
};

enum { RESERVED_BYTES = 1024 }; /* of shared memory, that the system takes for each block */

typedef struct plan {
    const tiling *tile;
    uint64_t parts;
    double cycles;
} plan;

static unsigned slab_depth(const matmul_params *p) {
    return (p->element == ELEMENT_SPLIT ? SPLIT_SLAB_BYTES : SLAB_BYTES) /
           (unsigned)element_bytes(p->element);
}

static unsigned tail_of(const tiling *tile) {
    return tile->cols % BOX_ROWS;
}

static unsigned stage_bytes(const matmul_params *p, const tiling *tile, bool whole_a) {
    unsigned line = p->element == ELEMENT_SPLIT ? SPLIT_PLANES * SPLIT_SLAB_BYTES : SLAB_BYTES;
    return tile->rows * (whole_a ? SLAB_BYTES : line) +
           (unsigned)divide_up(tile->cols, BOX_ROWS) * BOX_ROWS * line;
}

/* The time of the busiest multiprocessor, whose slabs wait for either the tensor cores or their loads. */
static void consider(const matmul_params *p, const tiling *tile, uint64_t parts, uint64_t units, plan *best) {
    uint64_t area = (uint64_t)tile->rows * tile->cols;
    bool split = p->element == ELEMENT_SPLIT;
    uint64_t products = split ? SPLIT_PRODUCTS * SPLIT_SLAB_BYTES / 2 : SLAB_BYTES / 2;
    uint64_t bytes = split ? stage_bytes(p, tile, false)
                           : (lesser(p->m, tile->rows) + lesser(p->n, tile->cols)) * SLAB_BYTES;
    uint64_t multiplying = area * products / PRODUCTS_PER_CYCLE, loading = bytes / LOAD_BYTES_PER_CYCLE;
    uint64_t slabs = divide_up(divide_up(p->k, slab_depth(p)), parts);
    uint64_t each =
        slabs * (multiplying > loading ? multiplying : loading) + area / RESULTS_PER_CYCLE + TILE_CYCLES;
    double cycles = (double)divide_up(count_tiles(p, tile->rows, tile->cols) * parts, units) * (double)each;
    if (parts > 1)
        cycles += PARTS_CYCLES + (double)(parts * p->axes.count * p->m * p->n) /
                                     (split ? SPLIT_PARTIALS_PER_CYCLE : PARTIALS_PER_CYCLE);
    if (cycles < best->cycles)
        *best = (plan){tile, parts, cycles};
}

/* Where b's rows are contiguous, a tail puts the next tile's boxes astride lines of memory. That costs a
 * narrow tile more than it gains. */
static bool suits_tail(const matmul_params *p, const tiling *tile) {
    if (p->n <= tile->cols)
        return p->n == tile->cols;
    return p->b.row_stride == 1 || tile->cols > 2 * BOX_ROWS;
}

static plan choose_plan(const matmul_params *p, uint64_t units) {
    plan best = {p->element == ELEMENT_SPLIT ? split_tilings : tilings, 1, INFINITY};
    for (const tiling *tile = best.tile; tile->name; tile++) {
        if (tail_of(tile) && !suits_tail(p, tile))
            continue;
        consider(p, tile, 1, units, &best);
        /* As many parts as fill the GPU once, twice or three times. */
        for (uint64_t waves = 1, tiles = count_tiles(p, tile->rows, tile->cols); waves <= 3; waves++) {
            uint64_t parts = lesser(waves * units / tiles, p->k / slab_depth(p) / PART_SLABS_MIN);
            if (parts > 1)
                consider(p, tile, parts, units, &best);
        }
    }
    return best;
}

/* A tensor as the kernel indexes it; see wgmma_input. */
typedef struct tensor {
    const kernel_operand *operand;
    matmul_element element;
    uint64_t extents[3];
    int64_t strides[2]; /* of the second and third */
    uint32_t box[3];
} tensor;

static weft_status encode_map(const product *self, const kernel_axes *axes, tensor t, unsigned type,
                              tensor_map *out) {
    uint64_t extents[] = {t.extents[0], t.extents[1], t.extents[2], axes->shape[1], axes->shape[0]};
    int64_t strides[] = {t.strides[0], t.strides[1], t.operand->strides[1], t.operand->strides[0]};
    uint64_t size = element_bytes(t.element), stride_bytes[4];
    for (int i = 0; i < 4; i++) {
        extents[i + 1] = strides[i] == 0 ? 1 : extents[i + 1];
        stride_bytes[i] = extents[i + 1] == 1 ? PACK_BYTES : (uint64_t)strides[i] * size;
    }
    const uint32_t box[] = {t.box[0], t.box[1], t.box[2], 1, 1}, steps[] = {1, 1, 1, 1, 1};
    return DRIVER_CALL(self->call->device, cuTensorMapEncodeTiled, out, type, 5, (void *)t.operand->address,
                       extents, stride_bytes, box, steps, MAP_NO_INTERLEAVE,
                       t.element == ELEMENT_SPLIT ? MAP_SWIZZLE_64 : MAP_SWIZZLE_128, MAP_FETCH_128,
                       MAP_ZERO_FILL);
}

static weft_status map_input(const product *self, wgmma_params *w, bool is_a, unsigned tail,
                             tensor_map *maps) {
    const matmul_params *p = &w->product;
    const kernel_operand *operand = is_a ? &p->a : &p->b;
    int64_t k_stride = is_a ? operand->col_stride : operand->row_stride;
    int64_t line_stride = is_a ? operand->row_stride : operand->col_stride;
    uint64_t lines = is_a ? p->m : p->n;
    bool along_k = k_stride == 1, split = p->element == ELEMENT_SPLIT;
    wgmma_input *input = is_a ? &w->a : &w->b;
    *input = (wgmma_input){along_k, {operand->strides[1] != 0, operand->strides[0] != 0}, 0};
    bool whole = is_a && self->whole != WHOLE_NEITHER;
    uint32_t planes = split && !whole ? SPLIT_PLANES : 1;
    tensor t = {operand,
                whole ? ELEMENT_F32 : p->element,
                {along_k ? p->k : lines, along_k ? lines : p->k, planes},
                {along_k ? line_stride : k_stride, is_a ? p->a_plane_stride : p->b_plane_stride},
                {slab_depth(p),
                 whole   ? WHOLE_BOX_ROWS
                 : split ? SPLIT_BOX_ROWS
                         : BOX_ROWS,
                 planes}};
    /* As tf32, the copy engine rounds to nearest what the tensor cores would truncate. */
    unsigned type = whole ? MAP_F32 : p->element == ELEMENT_F32 ? MAP_TF32 : MAP_16_BITS;
    uint32_t edge = split  ? 0
                    : tail ? tail
                           : lines % BOX_ROWS,
             pack = PACK_BYTES / (uint32_t)element_bytes(t.element);
    bool has_both = edge > 0 && lines > BOX_ROWS;
    if (has_both)
        TRY(encode_map(self, &p->axes, t, type, &maps[0]));
    if (edge > 0) {
        /* Shorter rows still land a whole swizzle apart. */
        t.box[along_k] = along_k ? edge : (uint32_t)divide_up(edge, pack) * pack;
        input->edge_bytes = t.box[along_k] * SLAB_BYTES;
    }
    TRY(encode_map(self, &p->axes, t, type, &maps[1]));
    if (!has_both)
        maps[0] = maps[1];
    return WEFT_OK;
}

/* The copy engine only overwrites, and only rows that start and end on a pack. */
static bool can_map_output(const matmul_params *p) {
    int64_t strides = (p->m > 1 ? p->c.row_stride : 0) | (int64_t)p->n;
    for (int axis = 0; axis < p->axes.rank; axis++)
        strides |= p->axes.shape[axis] > 1 ? p->c.strides[axis] : 0;
    return p->element != ELEMENT_SPLIT && p->beta == 0 && p->c.col_stride == 1 && strides > 0 &&
           (p->c.address | (uint64_t)strides * element_bytes(p->c_element)) % PACK_BYTES == 0;
}

static weft_status map_output(const product *self, wgmma_params *w, unsigned tail, tensor_map *maps) {
    const matmul_params *p = &w->product;
    w->has_c_map = can_map_output(p);
    if (!w->has_c_map)
        return WEFT_OK;
    tensor t = {&p->c,
                p->c_element,
                {p->n, p->m, p->parts},
                {p->c.row_stride, p->c_part_stride},
                {PIECE_BYTES / (uint32_t)element_bytes(p->c_element), PIECE_ROWS, 1}};
    unsigned type = p->c_element == ELEMENT_F32 ? MAP_F32 : MAP_16_BITS;
    TRY(encode_map(self, &p->axes, t, type, &maps[0]));
    t.box[0] = tail % t.box[0];
    return t.box[0] ? encode_map(self, &p->axes, t, type, &maps[1]) : WEFT_OK;
}

/* Fills in how the tiles are dealt out and how shared memory is divided. */
static launch shape_launch(wgmma_params *w, const tiling *tile, bool whole_a, const device_limits *limits) {
    const matmul_params *p = &w->product;
    bool split = p->element == ELEMENT_SPLIT;
    w->down = (uint32_t)divide_up(p->m, tile->rows);
    w->across = (uint32_t)divide_up(p->n, tile->cols);
    w->items = (uint32_t)(count_tiles(p, tile->rows, tile->cols) * p->parts);

    /* Two small blocks hide each other's output; with a tile or less for each, a longer ring does more. */
    unsigned units = (unsigned)limits->units, per_unit = w->items > units ? tile->blocks_per_unit : 1;
    unsigned slot_rows = split ? SPLIT_WARP_SLOTS * SPLIT_PIECE_ROWS : WARP_SLOTS * PIECE_ROWS;
    unsigned fixed = BARRIER_BYTES + tile->rows / WARP_ROWS * slot_rows * PIECE_BYTES;
    unsigned share = ((unsigned)limits->shared_bytes + RESERVED_BYTES) / per_unit - RESERVED_BYTES;
    w->stages = (uint32_t)lesser((share - fixed) / stage_bytes(p, tile, whole_a), STAGES_MAX);
    return (launch){.kernel = {split           ? embedded_matmul_wgmma_split_sm_90a_ptx
                               : tail_of(tile) ? embedded_matmul_wgmma_tailed_sm_90a_ptx
                                               : embedded_matmul_wgmma_sm_90a_ptx,
                               whole_a ? "matmul_splitting"
                               : split ? "matmul_split"
                                       : "matmul_wgmma",
                               tile->name, limits->shared_bytes},
                    .blocks = lesser(w->items, (uint64_t)units * per_unit),
                    .threads = (tile->rows / WARPGROUP_ROWS + 1) * WARPGROUP,
                    .shared_bytes = fixed + w->stages * stage_bytes(p, tile, whole_a)};
}

static void give_two_batch_axes(matmul_params *p) {
    if (p->axes.rank == 2)
        return;
    p->axes.rank = 2;
    p->axes.shape[1] = 1;
    p->a.strides[1] = p->b.strides[1] = p->c.strides[1] = 0;
}

weft_status wgmma_submit(const product *self) {
    const device_limits *limits = &self->call->device->limits;
    /* The kernel splits only its a, so for a whole b it gets the mirror image. */
    bool mirrors = self->whole == WHOLE_B, whole_a = self->whole != WHOLE_NEITHER;
    matmul_params seen = mirrors ? product_mirrored(&self->params) : self->params;
    plan chosen = choose_plan(&seen, (uint64_t)limits->units);
    matmul_params parts = parts_begin(self, chosen.parts, slab_depth(&seen));
    wgmma_params w = {.product = mirrors ? product_mirrored(&parts) : parts, .whole_input = mirrors};
    give_two_batch_axes(&w.product);
    w.tag = self->call->queue->last_tag; /* the one that the other input was split under */
    wgmma_maps maps = {0};
    TRY(map_input(self, &w, true, 0, maps.a));
    TRY(map_input(self, &w, false, tail_of(chosen.tile), maps.b));
    TRY(map_output(self, &w, tail_of(chosen.tile), maps.c));
    launch grid = shape_launch(&w, chosen.tile, whole_a, limits);
    TRY(launch_early(self->call, &grid, (void *[]){&maps, &w}));
    return parts_end(self, &parts);
}

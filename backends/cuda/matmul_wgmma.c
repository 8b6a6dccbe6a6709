/* Launching the Hopper products: the ring's shape, and the copy engine's maps. */
#include "backends/cuda/matmul_wgmma_plan.h"

enum { RESERVED_BYTES = 1024 }; /* of shared memory, that the system takes for each block */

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

static weft_status map_input(const product *self, wgmma_params *w, bool is_a, const wgmma_plan *plan,
                             tensor_map *maps) {
    const matmul_params *p = &w->product;
    const kernel_operand *operand = is_a ? &p->a : &p->b;
    int64_t k_stride = is_a ? operand->col_stride : operand->row_stride;
    int64_t line_stride = is_a ? operand->row_stride : operand->col_stride;
    uint64_t lines = is_a ? p->m : p->n;
    unsigned width = is_a ? plan->tile->rows : plan->tile->cols;
    bool along_k = k_stride == 1, split = p->element == ELEMENT_SPLIT;
    wgmma_input *input = is_a ? &w->a : &w->b;
    *input = (wgmma_input){along_k,
                           {operand->strides[1] != 0, operand->strides[0] != 0},
                           0,
                           plan->shares == (is_a ? SHARE_A : SHARE_B)};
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
    uint32_t edge = split ? 0 : lines % width % BOX_ROWS, tail = width % BOX_ROWS,
             pack = PACK_BYTES / (uint32_t)element_bytes(t.element);
    bool has_whole = edge == 0 || lines > BOX_ROWS;
    if (has_whole)
        TRY(encode_map(self, &p->axes, t, type, &maps[BOX_WHOLE]));
    if (tail > 0) {
        t.box[along_k] = tail;
        TRY(encode_map(self, &p->axes, t, type, &maps[BOX_TAIL]));
    }
    if (edge > 0) {
        /* Shorter rows still land a whole swizzle apart. */
        t.box[along_k] = along_k ? edge : (uint32_t)size_round_up(edge, pack);
        input->edge_bytes = t.box[along_k] * SLAB_BYTES;
        TRY(encode_map(self, &p->axes, t, type, &maps[BOX_EDGE]));
    }
    /* The kernel prefetches both of these. */
    if (!has_whole)
        maps[BOX_WHOLE] = maps[BOX_EDGE];
    if (edge == 0)
        maps[BOX_EDGE] = maps[BOX_WHOLE];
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

static kernel_name kernel_of(const product *self, const wgmma_plan *plan) {
    const tiling *tile = plan->tile;
    kernel_name out = {embedded_matmul_wgmma_sm_90a_ptx, "matmul_wgmma", tile->name,
                       self->call->device->limits.shared_bytes};
    if (self->params.element == ELEMENT_SPLIT) {
        out.ptx = embedded_matmul_wgmma_split_sm_90a_ptx;
        out.stem = self->whole == WHOLE_NEITHER ? "matmul_split" : "matmul_splitting";
    } else if (plan->shares != SHARE_NEITHER) {
        out.ptx = tail_of(tile) ? embedded_matmul_wgmma_paired_tailed_sm_90a_ptx
                                : embedded_matmul_wgmma_paired_sm_90a_ptx;
        out.stem = "matmul_paired";
    } else if (tail_of(tile)) {
        out.ptx = embedded_matmul_wgmma_tailed_sm_90a_ptx;
    }
    return out;
}

/* Fills in how the tiles are dealt out and how shared memory is divided. */
static launch shape_launch(const product *self, wgmma_params *w, const wgmma_plan *plan) {
    const device_limits *limits = &self->call->device->limits;
    const matmul_params *p = &w->product;
    const tiling *tile = plan->tile;
    w->down = (uint32_t)size_divide_up(p->m, tile->rows << w->b.shared);
    w->across = (uint32_t)size_divide_up(p->n, tile->cols << w->a.shared);
    w->items = (uint32_t)(p->axes.count * p->parts * w->down * w->across);

    /* Two small blocks hide each other's output; with a tile or less for each, a longer ring does more. */
    unsigned together = plan->shares == SHARE_NEITHER ? 1 : 2, places = (unsigned)limits->units / together;
    unsigned per_unit = w->items > places ? tile->blocks_per_unit : 1;
    unsigned slot_rows =
        p->element == ELEMENT_SPLIT ? SPLIT_WARP_SLOTS * SPLIT_PIECE_ROWS : WARP_SLOTS * PIECE_ROWS;
    unsigned fixed = BARRIER_BYTES + tile->rows / WARP_ROWS * slot_rows * PIECE_BYTES;
    unsigned share = ((unsigned)limits->shared_bytes + RESERVED_BYTES) / per_unit - RESERVED_BYTES;
    unsigned stage = stage_bytes(p, tile, self->whole != WHOLE_NEITHER);
    w->stages = (uint32_t)size_min((share - fixed) / stage, STAGES_MAX);
    return (launch){.kernel = kernel_of(self, plan),
                    .blocks = size_min(w->items, (uint64_t)places * per_unit) * together,
                    .threads = (tile->rows / WARPGROUP_ROWS + 1) * WARPGROUP,
                    .shared_bytes = fixed + w->stages * stage};
}

static void give_two_batch_axes(matmul_params *p) {
    if (p->axes.rank == 2)
        return;
    p->axes.rank = 2;
    p->axes.shape[1] = 1;
    p->a.strides[1] = p->b.strides[1] = p->c.strides[1] = 0;
}

weft_status wgmma_submit(const product *self) {
    wgmma_plan plan = wgmma_choose_plan(self);
    matmul_params parts = parts_begin(self, plan.parts, slab_depth(&self->params));
    wgmma_params w = {.product = plan.mirrors ? product_mirrored(&parts) : parts,
                      .whole_input = self->whole == WHOLE_B};
    give_two_batch_axes(&w.product);
    w.tag = self->call->queue->last_tag; /* the one that the other input was split under */
    wgmma_maps maps = {0};
    TRY(map_input(self, &w, true, &plan, maps.a));
    TRY(map_input(self, &w, false, &plan, maps.b));
    TRY(map_output(self, &w, tail_of(plan.tile), maps.c));
    launch grid = shape_launch(self, &w, &plan);
    TRY(launch_early(self->call, &grid, (void *[]){&maps, &w}));
    return parts_end(self, &parts);
}

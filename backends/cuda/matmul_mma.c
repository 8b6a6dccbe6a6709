#include "backends/cuda/matmul_mma.h"

/* Tensor cores get through about as many bytes of k in a given time whatever the type, so work is counted
 * in bytes of k for one element of a large tile. */
enum {
    TILE_WORK = 256,       /* filling the ring and writing c */
    PARTIAL_WORK = 512,    /* writing a partial sum and reading it back */
    LAUNCH_WORK = 6 << 20, /* of one multiprocessor, in the time of a further launch */
    PART_WORK_MIN = 512,   /* shorter parts are mostly overhead */
    SPLIT_PRODUCTS = 6     /* for each value of k */
};

typedef struct plan {
    const mma_tiling *tile;
    uint64_t parts;
    double time; /* of the busiest multiprocessor, in units of work */
} plan;

/* With k whole, or cut so that the tiles fill the GPU once: whichever is sooner done. */
static plan plan_tiling(const product *self, const mma_tiling *tile) {
    const matmul_params *p = &self->params;
    uint64_t units = (uint64_t)self->call->device->limits.units,
             tiles = count_tiles(p, tile->rows, tile->cols);
    uint64_t work = p->k * element_bytes(p->element) * (p->element == ELEMENT_SPLIT ? SPLIT_PRODUCTS : 1);
    double area = (double)tile->rows * tile->cols, k_work = (double)work * tile->cost;
    plan best = {tile, 1, (double)size_divide_up(tiles, units) * area * (k_work + TILE_WORK)};

    for (uint64_t blocks = units; blocks <= units * tile->blocks_per_unit; blocks += units) {
        uint64_t parts = size_min(blocks / tiles, work / PART_WORK_MIN);
        if (parts < 2)
            continue;
        double each = area * (k_work / (double)parts + TILE_WORK + PARTIAL_WORK);
        double time = (double)size_divide_up(tiles * parts, units) * each + LAUNCH_WORK;
        if (time < best.time)
            best = (plan){tile, parts, time};
    }
    return best;
}

weft_status mma_submit_best(const product *self, const char *ptx, const mma_tiling *tilings, size_t count) {
    static const char *const layouts[2][2] = {{"mn", "mk"}, {"kn", "kk"}};
    plan best = plan_tiling(self, &tilings[0]);
    for (size_t i = 1; i < count; i++) {
        plan other = plan_tiling(self, &tilings[i]);
        best = other.time < best.time ? other : best;
    }
    const mma_tiling *tile = best.tile;

    matmul_params p = parts_begin(self, best.parts, tile->depth_bytes / element_bytes(self->params.element));
    const char *layout =
        layouts[is_closer(p.a.col_stride, p.a.row_stride)][is_closer(p.b.row_stride, p.b.col_stride)];
    unsigned planes = p.element == ELEMENT_SPLIT ? SPLIT_PLANES : 1;
    unsigned shared_bytes = tile->stages * planes * (tile->rows + tile->cols) * tile->depth_bytes;
    launch grid = {.kernel = {ptx, tile->stem, layout, (int)shared_bytes},
                   .blocks = count_tiles(&p, tile->rows, tile->cols) * p.parts,
                   .threads = tile->rows / tile->warp_rows * (tile->cols / tile->warp_cols) * WARP,
                   .shared_bytes = shared_bytes};
    TRY(launch_in_grids(self->call, grid, &p, false));
    return parts_end(self, &p);
}

weft_status mma_submit(const product *self) {
    static const mma_tiling direct[] = {{"mma_large", MMA_LARGE, 1}, {"mma_small", MMA_SMALL, 1.35}};
    static const mma_tiling split[] = {{"mma_large", MMA_SPLIT_LARGE, 1},
                                       {"mma_small", MMA_SPLIT_SMALL, 1.2}};
    static const char *const modules[] = {
        [ELEMENT_F16] = embedded_matmul_mma_f16_sm_80_ptx,
        [ELEMENT_BF16] = embedded_matmul_mma_bf16_sm_80_ptx,
        [ELEMENT_F32] = embedded_matmul_mma_tf32_sm_80_ptx,
        [ELEMENT_SPLIT] = embedded_matmul_mma_split_sm_80_ptx,
    };
    matmul_element element = self->params.element;
    if (element == ELEMENT_SPLIT)
        return mma_submit_best(self, modules[element], split, sizeof split / sizeof *split);
    return mma_submit_best(self, modules[element], direct, sizeof direct / sizeof *direct);
}

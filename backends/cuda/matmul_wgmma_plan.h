/* How a Hopper product is cut up. */
#ifndef BACKENDS_CUDA_MATMUL_WGMMA_PLAN_H
#define BACKENDS_CUDA_MATMUL_WGMMA_PLAN_H

#include "backends/cuda/matmul.h"
#include "kernels/cuda/matmul_wgmma.h"

typedef struct tiling {
    const char *name;
    unsigned rows, cols, blocks_per_unit;
} tiling;

/* The input that each pair of blocks loads only once. */
typedef enum sharing { SHARE_NEITHER, SHARE_A, SHARE_B } sharing;

typedef struct wgmma_plan {
    const tiling *tile;
    uint64_t parts;
    sharing shares;
    bool mirrors; /* the rest is then about c' = b' a' */
    double cycles;
} wgmma_plan;

wgmma_plan wgmma_choose_plan(const product *self);

static inline unsigned slab_depth(const matmul_params *p) {
    return (p->element == ELEMENT_SPLIT ? SPLIT_SLAB_BYTES : SLAB_BYTES) /
           (unsigned)element_bytes(p->element);
}

static inline unsigned tail_of(const tiling *tile) {
    return tile->cols % BOX_ROWS;
}

static inline unsigned stage_bytes(const matmul_params *p, const tiling *tile, bool whole_a) {
    unsigned line = p->element == ELEMENT_SPLIT ? SPLIT_PLANES * SPLIT_SLAB_BYTES : SLAB_BYTES;
    return tile->rows * (whole_a ? SLAB_BYTES : line) + (unsigned)size_round_up(tile->cols, BOX_ROWS) * line;
}

#endif

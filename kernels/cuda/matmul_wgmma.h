/* What the Hopper product kernels and their launcher must agree on. */
#ifndef KERNELS_CUDA_MATMUL_WGMMA_H
#define KERNELS_CUDA_MATMUL_WGMMA_H

#include <stdalign.h>

#include "product.h"

/* X(rows of a tile, its columns, blocks that must fit on a multiprocessor) */
#define WGMMA_TILES(X) X(128, 256, 1) X(128, 192, 1) X(128, 128, 1) X(64, 128, 2) X(64, 64, 2)
/* These end in a tail, which is part of a box. They fill a GPU that the others would leave partly idle. */
#define WGMMA_TAILED_TILES(X) X(128, 160, 1) X(128, 96, 1) X(128, 80, 1)
#define WGMMA_SPLIT_TILES(X) X(128, 256, 1) X(128, 128, 1)

enum {
    WARPGROUP = 128,
    WARPGROUP_ROWS = 64,
    WARP_ROWS = 16,

    /* A stage holds a slab of k for the tile's rows and then its columns, as boxes. */
    SLAB_BYTES = 128,
    BOX_ROWS = 64,
    SPLIT_SLAB_BYTES = 64, /* in each plane */
    SPLIT_BOX_ROWS = 128,
    WHOLE_BOX_ROWS = 32, /* of an a that the kernel splits itself, from slabs of SLAB_BYTES */
    STAGES_MAX = 12,

    /* Results leave through each warp's own slots, a piece at a time. */
    PIECE_BYTES = 128,
    PIECE_ROWS = 16,
    WARP_SLOTS = 2,
    SPLIT_PIECE_ROWS = 8, /* all that three of its largest stages leave room for */
    SPLIT_WARP_SLOTS = 1,

    BARRIER_BYTES = 2 * STAGES_MAX * 8
};

/* The driver's description of a tensor, for the copy engine. */
typedef struct tensor_map {
    alignas(64) uint64_t opaque[16];
} tensor_map;

/* An input's axes are its contiguous one, its other one, the plane, and two of batches, inner first. */
typedef struct wgmma_input {
    uint32_t along_k;    /* the contiguous axis is k */
    uint32_t moves[2];   /* 0 where it is broadcast over those batches, else 1 */
    uint32_t edge_bytes; /* of its last box, if that has fewer lines than the others */
    uint32_t shared;     /* 1 if a pair of blocks has the same lines of it, else 0 */
} wgmma_input;

/* A box with fewer lines ends at the input's edge, or else is a tile's tail. Each kind has its own map. */
typedef enum box_kind { BOX_WHOLE, BOX_EDGE, BOX_TAIL } box_kind;

/* A parameter of their own: once a parameter's address is taken, none of it is read as a constant. */
typedef struct wgmma_maps {
    tensor_map a[BOX_EDGE + 1], b[BOX_TAIL + 1];
    tensor_map c[2]; /* for whole pieces and a tail's, with parts in the place of planes */
} wgmma_maps;

typedef struct wgmma_params {
    matmul_params product; /* with exactly two batch axes */
    wgmma_input a, b;
    uint32_t down, across, items; /* in tiles, or pairs of them; items counts those of every part and batch */
    uint32_t stages, has_c_map;
    uint32_t whole_input, tag; /* under which to record the range of an a that the kernel splits */
} wgmma_params;

#endif

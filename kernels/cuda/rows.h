/* What scan and reduce agree on with their launchers. For MIN and MAX, `flip` is the xor that turns the order
 * into that of an unsigned or float minimum. */
#ifndef KERNELS_CUDA_ROWS_H
#define KERNELS_CUDA_ROWS_H

#include "params.h"

enum {
    ROW_PACKS = 4, /* in flight for each thread */
    WARP_STEP_BYTES = WARP * ROW_PACKS * PACK_BYTES,

    REDUCE_THREADS = 512,
    REDUCE_BLOCKS_PER_UNIT = 3,

    SCAN_WARPS_MAX = 16,
    SCAN_STAGES = 6,
    SCAN_LAG = 4, /* rounds from a tile's arrival to its output; the other stages are loading */
    SCAN_BLOCKS_MAX = 256,
    SCAN_ROUNDS_KEPT = 16,   /* a power of two, at least 2 * SCAN_LAG */
    SCAN_STATIC_BYTES = 2048 /* room for the shared memory that is not stages */
};

/* Each row is cut into segments, and `width` lanes of a warp work on each. */
typedef struct rows_params {
    kernel_axes axes;
    kernel_operand in, out;
    uint64_t seeds; /* for a scan: what precedes each segment, as [row][segment]; or 0 */
    uint64_t length, segments, segment_length, flip;
    uint32_t width, exclusive;
} rows_params;

/* Short rows that lie end to end. Each warp takes `run` of them. */
typedef struct runs_params {
    uint64_t in, out, rows, flip;
    int64_t out_stride; /* of a reduction */
    uint32_t length, run, exclusive;
} runs_params;

/* Dense rows from `first_row` on, each cut into `tiles` blocks' worth. */
typedef struct tiles_params {
    kernel_axes axes;
    kernel_operand in, out;
    uint64_t first_row, flip, state;
    uint32_t length, tiles, tag, exclusive;
} tiles_params;

/* Dense rows a fixed stride apart, each cut into `tiles`, for a grid that takes them in `rounds`. */
typedef struct ring_params {
    uint64_t in, out, length, flip, state;
    int64_t in_stride, out_stride;
    uint32_t rows, tiles, rounds, first_tag, exclusive;
} ring_params;

/* One dense row, to be reduced. */
typedef struct line_params {
    uint64_t in, out, length, flip, state;
} line_params;

#endif

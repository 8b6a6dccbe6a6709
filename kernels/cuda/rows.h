/* What scan and reduce agree on with their launchers. For MIN and MAX, `flip` is the xor that turns the order
 * into that of an unsigned or float minimum. */
#ifndef KERNELS_CUDA_ROWS_H
#define KERNELS_CUDA_ROWS_H

#include "params.h"

enum {
    ROW_PACKS = 4, /* in flight for each thread */

    REDUCE_THREADS = 512,
    REDUCE_BLOCKS_PER_UNIT = 3,

    SCAN_WARPS_MAX = 16,
    SCAN_STAGES = 7,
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

/* One dense row: elements begin to end, counted from `in`, which is aligned to a pack. */
typedef struct line_params {
    uint64_t in, out, begin, end, flip, state;
    uint32_t rounds, first_tag, exclusive;
} line_params;

#endif

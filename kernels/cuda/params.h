/* What the kernels and their launchers must agree on. Each kernel takes one of these structs by value.
 * Addresses are the device's; strides count elements. */
#ifndef KERNELS_CUDA_PARAMS_H
#define KERNELS_CUDA_PARAMS_H

#include <stdint.h>

enum {
    WARP = 32,
    PACK_BYTES = 16, /* the widest access, and the alignment that it needs */
    RANK_MAX = 8,
    BLOCK_THREADS = 256 /* where a kernel has no constant of its own */
};

typedef struct kernel_axes {
    uint64_t count, shape[RANK_MAX];
    int32_t rank;
} kernel_axes;

typedef struct kernel_operand {
    uint64_t address; /* of the first element */
    int64_t strides[RANK_MAX], row_stride, col_stride;
} kernel_operand;

/* ---- add and copy */

enum {
    STRIDED_ITEMS = 4,  /* elements for each thread of a strided kernel */
    TRANSPOSE_TILE = 64 /* rows and columns */
};

typedef struct add_dense_params {
    uint64_t a, b, out, count;
} add_dense_params;

typedef struct add_params {
    kernel_axes axes;
    kernel_operand a, b, out;
} add_params;

typedef struct copy_params {
    kernel_axes axes;
    kernel_operand from, to;
    uint64_t rows, cols; /* for a transpose, of the matrix at each position of the axes */
} copy_params;

typedef struct fill_params {
    uint64_t value, to, count;
} fill_params;

/* ---- scan and reduce. For MIN and MAX, `flip` is the xor that turns the order into that of an unsigned
 * or float minimum. */

enum {
    ROW_PACKS = 4, /* in flight for each thread */

    REDUCE_THREADS = 512,
    REDUCE_BLOCKS_PER_UNIT = 3,
    REDUCE_BLOCKS_MAX = 1024,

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

/* One for each queue, zeroed when it is made. */
typedef struct queue_state {
    uint64_t totals[SCAN_ROUNDS_KEPT][2][SCAN_BLOCKS_MAX]; /* a tag above each half of a total */
    uint64_t partials[REDUCE_BLOCKS_MAX];
    uint64_t ranges[2][2]; /* of a split product's inputs; see product.cuh */
    uint32_t arrived;      /* 0 between launches */
} queue_state;

/* One dense row: elements begin to end, counted from `in`, which is aligned to a pack. */
typedef struct line_params {
    uint64_t in, out, begin, end, flip, state;
    uint32_t rounds, first_tag, exclusive;
} line_params;

#endif

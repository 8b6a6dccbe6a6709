/* What the launchers and the kernels agree on. This file is both C and OpenCL C. Every field is 64 bits
 * wide, so that the two compilers lay the structs out alike.
 *
 * Every kernel takes, in this order: the number of the launch's first group, a kernel_axes, one of the
 * plans below, a pointer and a kernel_operand for each operand, and last any local memory. */
#ifndef KERNELS_OPENCL_LAYOUT_H
#define KERNELS_OPENCL_LAYOUT_H

#ifdef __OPENCL_VERSION__
typedef long kernel_long;
typedef ulong kernel_bits;
#else
#include <stdint.h>
typedef int64_t kernel_long;
typedef uint64_t kernel_bits;
#endif

#define KERNEL_MAX_RANK 8

/* As weft_axes and weft_operand. */
typedef struct kernel_axes {
    kernel_long rank, count, shape[KERNEL_MAX_RANK];
} kernel_axes;

typedef struct kernel_operand {
    kernel_long offset, strides[KERNEL_MAX_RANK], row_stride, col_stride;
} kernel_operand;

/* ---- Copy and add: axes.count rows of `cols` elements, one tile to a group. */

#define TILING_ITEM_ELEMENTS 4 /* GPU: what one work-item moves */

typedef struct kernel_tiling {
    kernel_long cols, tile_rows, tile_cols, tiles_across;
    kernel_long lane_bits; /* GPU: 2^lane_bits work-items share a row of the tile */
    kernel_long streams;   /* CPU: the output is too large to be worth caching */
} kernel_tiling;

/* ---- Scan and reduce: each row of `length` is cut into `parts` segments of `span` elements. */

/* GPU: what one work-item takes in a step, and the local memory that a scan needs for it. */
#define FOLD_ITEM_ELEMENTS(element_bytes) (64 / (element_bytes))
#define FOLD_SHORT_ITEM_ELEMENTS 4 /* with SHORT_STEPS, for rows that would leave most of a step empty */
#define SCAN_ITEM_SLOTS(item_elements) ((item_elements) + 3)

/* GPU: lookback.cl. The tiles of all the groups that run at once should fit in the device's cache. */
#define LOOKBACK_STEPS 2 /* in a tile */
#define LOOKBACK_GROUP_BITS 8
#define LOOKBACK_GROUP_SIZE (1 << LOOKBACK_GROUP_BITS)
#define LOOKBACK_FAN_BITS 6
#define LOOKBACK_LEVELS (LOOKBACK_GROUP_SIZE >> LOOKBACK_FAN_BITS)

/* Its board has room for this many nodes a row, each of this many 32-bit words. It holds every node's first
 * word, then every node's second, and so on, col_stride apart. */
#define LOOKBACK_NODES(tiles) (2 * (tiles))
#define LOOKBACK_WORDS(element_bytes) ((element_bytes) / 2)

#define CPU_LANES 16       /* CPU: the elements in a vector */
#define CPU_STEP_VECTORS 4 /* CPU: what one step of a scan takes along a row */
#define CPU_BAND 256       /* CPU: the most rows or columns that one work-item takes side by side */

typedef struct kernel_split {
    kernel_long length, span, parts;
    kernel_long lane_bits; /* GPU: a team of 2^lane_bits work-items shares a segment */
    kernel_long streams;   /* as in kernel_tiling */
    kernel_long exclusive;
    kernel_bits flip; /* see fold.cl */
} kernel_split;

/* ---- Matmul: k is cut into `parts` spans, whose results lie part_stride apart in c. */

#define MATMUL_RUN_BYTES 16 /* GPU: one aligned load */

#define MATMUL_PANEL_BYTES 256 /* CPU: the width of the part of b that one work-item takes */
#define MATMUL_STRIP_ROWS 6    /* CPU: the rows whose sums are in registers at once */
#define MATMUL_BLOCK_ROWS 96   /* CPU: the rows that one work-item computes */
#define MATMUL_BLOCK_DEPTH 512 /* CPU: how much of a panel its strips share while that is in cache */

typedef struct kernel_product {
    kernel_long m, n, k, k_span, parts, part_stride;
    kernel_bits alpha, beta; /* the bits of an element: a device may have no double */
} kernel_product;

#endif

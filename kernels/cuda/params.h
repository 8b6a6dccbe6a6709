/* What all the kernels and their launchers must agree on. Each kernel takes one struct by value, from its own
 * header. Addresses are the device's; strides count elements. */
#ifndef KERNELS_CUDA_PARAMS_H
#define KERNELS_CUDA_PARAMS_H

#include <stdint.h>

enum {
    WARP = 32,
    PACK_BYTES = 16, /* the widest access, and the alignment that it needs */
    CACHE_LINE_BYTES = 128,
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

enum { MAILBOXES = 16384, REDUCE_BLOCKS_MAX = 1024 };

/* One for each queue, zeroed when it is made. */
typedef struct queue_state {
    uint64_t ranges[2][2];     /* of a split product's inputs; see product.cuh */
    uint32_t arrived, started; /* counts of blocks, which are 0 between launches */
    uint64_t partials[REDUCE_BLOCKS_MAX];
    uint64_t mail[2][MAILBOXES]; /* a tag above each half of a scanned tile's total */
} queue_state;

#endif

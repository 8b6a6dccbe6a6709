/* What add, copy and convert agree on with their launchers. */
#ifndef KERNELS_CUDA_COPY_H
#define KERNELS_CUDA_COPY_H

#include "params.h"

enum {
    STRIDED_ITEMS = 4, /* elements for each thread of a strided kernel */
    TRANSPOSE_THREADS_MAX = 512,
    TRANSPOSE_BYTES_ROWS = 125, /* that a block of transpose_bytes writes */
    TRANSPOSE_BYTES_COLS = 252
};

/* Words for each thread of a transposing kernel. Single bytes need more, to pay for the thread's start. */
#define TRANSPOSE_ITEMS(word_bytes) ((word_bytes) == 1 ? 32u : 16u)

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
} copy_params;

/* A matrix at each position of the axes. Its elements may travel several to a word: the source's down a
 * column and the target's along a row. Strides count words, and `rows` and `cols` count elements. */
typedef struct transpose_params {
    copy_params copy;
    uint64_t rows, cols;
    uint32_t down_shift, across_shift; /* a tile has 2^shift words in each column and in each row */
    uint32_t pitch;                    /* of its columns in shared memory, in words */
} transpose_params;

typedef struct fill_params {
    uint64_t value, to, count;
} fill_params;

#endif

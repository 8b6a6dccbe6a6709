/* The plain product's tilings, for its kernels and their launcher. */
#ifndef KERNELS_CUDA_MATMUL_PLAIN_H
#define KERNELS_CUDA_MATMUL_PLAIN_H

/* A tiling is: the rows and columns of c for a block, and for a thread; the slices of threads that share
 * out k; the values of k in a slab; the blocks that must fit on a multiprocessor; and the length of a chain.
 * A thread sums each chain of products from zero, for a smaller error. That takes twice the registers, so
 * 0 does without. */

/* For sums in f32. */
#define PLAIN_LARGE 128, 128, 8, 8, 1, 16, 2, 0
#define PLAIN_MEDIUM 64, 64, 8, 8, 2, 16, 4, 0
#define PLAIN_DEEP 64, 64, 8, 4, 2, 32, 2, 64
#define PLAIN_SMALL 32, 32, 8, 4, 4, 32, 4, 64
#define PLAIN_WIDE 32, 128, 8, 4, 2, 32, 2, 64
#define PLAIN_FLAT 16, 64, 4, 8, 4, 32, 4, 32

#define PLAIN_F64_LARGE 128, 64, 8, 8, 1, 16, 2, 0
#define PLAIN_F64_SMALL 32, 32, 4, 4, 2, 32, 3, 64

enum {
    PLAIN_STAGES = 3,
    /* Without asynchronous copies a slab is this many times shorter, to fit 48 KiB and the registers that
     * stand in for them. */
    PLAIN_BASELINE_DIVISOR = 2
};

#endif

/* The plain product's tilings, for its kernels and their launcher. */
#ifndef KERNELS_CUDA_MATMUL_PLAIN_H
#define KERNELS_CUDA_MATMUL_PLAIN_H

/* A tiling is: the rows and columns of c for a block, and for a thread; the values of k in a
 * slab, for a GPU with asynchronous copies; and the blocks that must fit on a multiprocessor. */

#define MATMUL_F32_LARGE 128, 256, 16, 8, 8, 1
#define MATMUL_F32_SMALL 64, 64, 8, 4, 16, 4
#define MATMUL_F64_LARGE 128, 64, 8, 8, 8, 2
#define MATMUL_F64_SMALL 32, 32, 4, 4, 16, 4

enum {
    MATMUL_STAGES = 3,
    MATMUL_BASELINE_DEPTH = 8 /* fits 48 KiB, and the registers that stand in for asynchronous copies */
};

#endif

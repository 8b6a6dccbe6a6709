/* The tilings of the mma.sync products, for their kernels and their launcher. */
#ifndef KERNELS_CUDA_MATMUL_MMA_H
#define KERNELS_CUDA_MATMUL_MMA_H

/* A tiling is: the rows and columns of c for a block, and for a warp; the bytes along k of each plane of a
 * slab; the slabs in the ring; and the blocks that must fit in a multiprocessor's registers. */

#define MMA_LARGE 128, 256, 64, 64, 64, 4, 1
#define MMA_SMALL 64, 128, 32, 64, 64, 4, 3
#define MMA_SPLIT_LARGE 128, 64, 64, 32, 64, 2, 2
#define MMA_SPLIT_SMALL 64, 64, 32, 32, 64, 2, 3
#define DMMA_LARGE 128, 128, 64, 32, 128, 3, 1
#define DMMA_MEDIUM 64, 64, 32, 32, 128, 3, 3
#define DMMA_SMALL 32, 64, 16, 32, 128, 4, 4

enum { MMA_SHARED_BYTES_MAX = 99 << 10 }; /* what every GPU with mma.sync and cp.async grants a block */

#endif

/* The f32 products from inputs split into planes of bf16; matmul_mma.cuh has the algorithm. */
#include "matmul_mma.cuh"

using Large = Tiling<bf16, SPLIT_PLANES, MMA_SPLIT_LARGE>;
using Small = Tiling<bf16, SPLIT_PLANES, MMA_SPLIT_SMALL>;

MMA_KERNEL(mma_large_kk, Large, true, true)
MMA_KERNEL(mma_small_kk, Small, true, true)

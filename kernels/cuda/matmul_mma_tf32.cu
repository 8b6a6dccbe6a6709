/* The f32 products with inputs rounded to tf32; matmul_mma.cuh has the algorithm. */
#include "matmul_mma.cuh"

using Large = Tiling<float, 1, MMA_LARGE>;
using Small = Tiling<float, 1, MMA_SMALL>;

MMA_KERNEL(mma_large_kk, Large, true, true)
MMA_KERNEL(mma_small_kk, Small, true, true)

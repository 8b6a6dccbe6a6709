/* The bf16 products; matmul_mma.cuh has the algorithm. */
#include "matmul_mma.cuh"

using Large = Tiling<bf16, 1, MMA_LARGE>;
using Small = Tiling<bf16, 1, MMA_SMALL>;

MMA_KERNELS(mma_large, Large)
MMA_KERNELS(mma_small, Small)

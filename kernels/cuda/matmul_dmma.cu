/* The f64 products on tensor cores; matmul_mma.cuh has the algorithm. */
#include "matmul_mma.cuh"

using Large = Tiling<double, 1, DMMA_LARGE>;
using Medium = Tiling<double, 1, DMMA_MEDIUM>;
using Small = Tiling<double, 1, DMMA_SMALL>;

MMA_KERNELS(mma_large, Large)
MMA_KERNELS(mma_medium, Medium)
MMA_KERNELS(mma_small, Small)

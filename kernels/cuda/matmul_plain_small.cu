/* Small f32 products, and those of few rows; matmul_plain.cuh has the algorithm. */
#include "matmul_plain.cuh"

using Small = Tiling<float, PLAIN_SMALL>;
using Flat = Tiling<float, PLAIN_FLAT>;

PLAIN_KERNELS(matmul_small, Small)
PLAIN_KERNELS(matmul_flat, Flat)

/* Large f32 products; matmul_plain.cuh has the algorithm. */
#include "matmul_plain.cuh"

using Large = Tiling<float, PLAIN_LARGE>;

PLAIN_KERNELS(matmul_large, Large)

/* f32 products of a middling size; matmul_plain.cuh has the algorithm. */
#include "matmul_plain.cuh"

using Medium = Tiling<float, PLAIN_MEDIUM>;
using Deep = Tiling<float, PLAIN_DEEP>;
using Wide = Tiling<float, PLAIN_WIDE>;

PLAIN_KERNELS(matmul_medium, Medium)
PLAIN_KERNELS(matmul_deep, Deep)
PLAIN_KERNELS(matmul_wide, Wide)

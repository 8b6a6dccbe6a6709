/* Thin f32 products; matmul_thin.cuh has the algorithm. */
#include "matmul_thin.cuh"

THIN_KERNELS(float, float)
THIN_KERNEL(several_k, float, float, THIN_SEVERAL_K)

/* Thin f16 products; matmul_thin.cuh has the algorithm. */
#include "matmul_thin.cuh"

THIN_KERNELS(f16, float)

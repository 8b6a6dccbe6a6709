/* Thin bf16 products; matmul_thin.cuh has the algorithm. */
#include "matmul_thin.cuh"

THIN_KERNELS(bf16, float)

/* Thin f32 products with f64 sums; matmul_thin.cuh has the algorithm. */
#include "matmul_thin.cuh"

THIN_KERNELS(float, double)

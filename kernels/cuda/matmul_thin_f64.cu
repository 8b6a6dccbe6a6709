/* Thin f64 products; matmul_thin.cuh has the algorithm. */
#include "matmul_thin.cuh"

THIN_F64_KERNELS(double, double)

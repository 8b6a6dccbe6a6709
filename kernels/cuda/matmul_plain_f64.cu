/* f64 products without tensor cores; matmul_plain.cuh has the algorithm. */
#include "matmul_plain.cuh"

using Large = Tiling<double, PLAIN_F64_LARGE>;
using Small = Tiling<double, PLAIN_F64_SMALL>;

PLAIN_KERNELS(matmul_large, Large)
PLAIN_KERNELS(matmul_small, Small)

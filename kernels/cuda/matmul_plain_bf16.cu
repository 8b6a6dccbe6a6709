/* bf16 products without tensor cores; matmul_plain.cuh has the algorithm. */
#include "matmul_plain.cuh"

using Large = Tiling<bf16, PLAIN_LARGE>;
using Small = Tiling<bf16, PLAIN_SMALL>;

PLAIN_KERNELS(matmul_large, Large)
PLAIN_KERNELS(matmul_small, Small)

/* The f32 products; matmul.cuh has the algorithm. */
#include "matmul.cuh"

using Large = Tiling<float, MATMUL_F32_LARGE>;
using Small = Tiling<float, MATMUL_F32_SMALL>;

MATMUL_KERNEL(matmul_large_elements_elements, Large, ElementLoader, ElementLoader)
MATMUL_KERNEL(matmul_large_elements_packs, Large, ElementLoader, PackLoader)
MATMUL_KERNEL(matmul_small_elements_elements, Small, ElementLoader, ElementLoader)
MATMUL_KERNEL(matmul_small_elements_packs, Small, ElementLoader, PackLoader)

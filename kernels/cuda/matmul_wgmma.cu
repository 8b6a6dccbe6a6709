#include "matmul_wgmma.cuh"

WGMMA_TILES(MATMUL_KERNEL)

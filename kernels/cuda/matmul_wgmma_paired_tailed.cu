/* A module of their own, so that the driver compiles these only for a program that needs one. */
#include "matmul_wgmma.cuh"

WGMMA_TAILED_TILES(PAIRED_KERNEL)

#include "backends/cuda/matmul_mma.h"

static const mma_tiling tilings[] = {
    {"mma_large", DMMA_LARGE, 1},
    {"mma_medium", DMMA_MEDIUM, 1.15},
    {"mma_small", DMMA_SMALL, 1.5},
};

weft_status dmma_submit(const product *self) {
    const char *ptx = self->call->device->tier == TIER_SM_90A ? embedded_matmul_dmma_sm_90a_ptx
                                                              : embedded_matmul_dmma_sm_80_ptx;
    return mma_submit_best(self, ptx, tilings, sizeof tilings / sizeof *tilings);
}

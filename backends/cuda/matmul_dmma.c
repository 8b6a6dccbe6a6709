#include "backends/cuda/matmul_mma.h"

enum { SMALL_TILE_COST = 12 };

weft_status dmma_submit(const product *self) {
    const char *ptx = self->call->device->tier == TIER_SM_90A ? embedded_matmul_dmma_sm_90a_ptx
                                                              : embedded_matmul_dmma_sm_80_ptx;
    return mma_family_submit(self, &(mma_family){ptx, {DMMA_LARGE}, {DMMA_SMALL}, SMALL_TILE_COST});
}

/* The instruction sets that the kernels are compiled for. */
#ifndef BACKENDS_CPU_TIER_H
#define BACKENDS_CPU_TIER_H

#include "kernels/cpu/kernels.h"

typedef struct tier {
    const char *name;
    bool (*runs_here)(void);
    const kernel_set *kernels[WEFT_F64 + 1]; /* by weft_dtype */
    convert_kernel *convert;
} tier;

/* Best first. The last runs everywhere. */
enum { TIER_COUNT = 3 };
extern const tier tiers[TIER_COUNT];

#endif

/* The one device's settings. device_discover writes them, and they are constant from then on. */
#ifndef BACKENDS_CPU_DEVICE_H
#define BACKENDS_CPU_DEVICE_H

#include "backends/cpu/tier.h"

enum { DEVICE_MAX_THREADS = 1024 };

typedef struct device_settings {
    const tier *tier;
    size_t threads;      /* the most that one call uses, its caller included */
    size_t cache_bytes;  /* of one core's L2 */
    size_t stream_bytes; /* operands this large leave the caches, so the output is written around them */
} device_settings;

extern device_settings settings;

static inline const kernel_set *device_kernels(weft_dtype dtype) {
    return settings.tier->kernels[dtype];
}

#endif

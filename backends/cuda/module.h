/* The embedded PTX: one module for each family of kernels and tier, loaded on first use. */
#ifndef BACKENDS_CUDA_MODULE_H
#define BACKENDS_CUDA_MODULE_H

#include <pthread.h>

#include "backends/cuda/driver.h"

/* More dynamic shared memory than this needs an opt-in. */
enum { MODULE_PLAIN_SHARED_BYTES = 48 << 10 };

typedef enum kernel_tier { TIER_SM_50, TIER_SM_80, TIER_COUNT } kernel_tier;

typedef enum kernel_family {
    FAMILY_COPY,
    FAMILY_ADD,
    FAMILY_REDUCE,
    FAMILY_SCAN,
    FAMILY_SCAN_LINE, /* from TIER_SM_80 on */
    FAMILY_MATMUL_F32,
    FAMILY_MATMUL_F64,
    FAMILY_COUNT
} kernel_family;

/* The kernel STEM_VARIANT. Both are string constants, so their addresses identify it. */
typedef struct kernel_name {
    kernel_family family;
    const char *stem, *variant;
    int shared_limit; /* the dynamic shared memory to opt in to, or 0 */
} kernel_name;

typedef struct module_cache {
    pthread_mutex_t lock; /* for adding; the lists are read without it */
    cu_module modules[FAMILY_COUNT];
    _Atomic(struct loaded_kernel *) kernels[FAMILY_COUNT];
} module_cache;

void module_cache_init(module_cache *cache);
void module_cache_destroy(weft_backend_device *device);

weft_status module_kernel(weft_backend_device *device, const kernel_name *name, cu_function *out);

#endif

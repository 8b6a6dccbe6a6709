/* The embedded PTX: each module is loaded when one of its kernels is first used. */
#ifndef BACKENDS_CUDA_MODULE_H
#define BACKENDS_CUDA_MODULE_H

#include <pthread.h>

#include "backends/cuda/driver.h"
#include "backends/cuda/embedded.h"

/* More dynamic shared memory than this needs an opt-in. */
enum { MODULE_PLAIN_SHARED_BYTES = 48 << 10 };

typedef enum kernel_tier { TIER_SM_50, TIER_SM_80, TIER_SM_90A } kernel_tier;

/* The kernel STEM_VARIANT. All three strings are constants, so their addresses identify it. */
typedef struct kernel_name {
    const char *ptx; /* from embedded.h */
    const char *stem, *variant;
    int shared_limit; /* the most dynamic shared memory that any launch of it asks for */
} kernel_name;

enum { MODULE_BUCKETS = 61 };

typedef struct module_cache {
    pthread_mutex_t lock; /* for adding; the kernels are read without it */
    struct loaded_module *modules;
    _Atomic(struct loaded_kernel *) kernels[MODULE_BUCKETS];
} module_cache;

void module_cache_init(module_cache *cache);
void module_cache_destroy(weft_backend_device *device);

/* From any module. It refuses when memory is nearly full, which the driver would find only at the kernel's
 * first launch, and report as an unknown error. */
weft_status module_function(weft_backend_device *device, cu_module module, const char *symbol,
                            cu_function *out);

weft_status module_kernel(weft_backend_device *device, const kernel_name *name, cu_function *out);

#endif

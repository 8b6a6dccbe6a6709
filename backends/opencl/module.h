/* The built-in kernels, compiled from their embedded source on first use and kept until the device closes. */
#ifndef BACKENDS_OPENCL_MODULE_H
#define BACKENDS_OPENCL_MODULE_H

#include "backends/opencl/device.h"

enum { MODULE_MAX_FILES = 5, MODULE_MAX_KERNELS = 4 };

/* Both lists may end early. */
typedef struct module_source {
    const char *name;
    const char *files[MODULE_MAX_FILES]; /* compiled as one text, after layout.h and common.cl */
    const char *kernels[MODULE_MAX_KERNELS];
} module_source;

/* One build of a source. `source` and `defines` are static, and are compared by address. */
typedef struct module_key {
    const module_source *source;
    weft_dtype dtype;    /* signed and unsigned integers share a build */
    const char *defines; /* compiler options, or NULL */
    bool unfused;        /* defines UNFUSED */
} module_key;

typedef struct kernel {
    cl_kernel handle;
    pthread_mutex_t lock; /* a kernel's arguments are shared state, from the first set to the enqueue */
    size_t element_bytes;
    device_limits limits; /* the device's, less what this kernel cannot have or has already taken */
} kernel;

static inline weft_dtype dtype_unsigned(size_t bytes) {
    return bytes == 1 ? WEFT_U8 : bytes == 2 ? WEFT_U16 : bytes == 4 ? WEFT_U32 : WEFT_U64;
}

/* The kernel named key.source->kernels[index]. */
weft_status module_kernel(weft_backend_device *device, module_key key, size_t index, kernel **out);

void module_cache_destroy(weft_backend_device *device);

#endif

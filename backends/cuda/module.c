#include "backends/cuda/module.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backends/cuda/device.h"
#include "backends/cuda/embedded.h"

typedef struct loaded_kernel {
    const char *stem, *variant;
    cu_function function;
    struct loaded_kernel *next;
} loaded_kernel;

/* A family with nothing to gain from a tier uses the one below. */
static const char *const sources[FAMILY_COUNT][TIER_COUNT] = {
    [FAMILY_COPY] = {embedded_copy_sm_50_ptx},
    [FAMILY_ADD] = {embedded_add_sm_50_ptx},
    [FAMILY_REDUCE] = {embedded_reduce_sm_50_ptx},
    [FAMILY_SCAN] = {embedded_scan_sm_50_ptx},
    [FAMILY_SCAN_LINE] = {NULL, embedded_scan_line_sm_80_ptx},
    [FAMILY_MATMUL_F32] = {embedded_matmul_f32_sm_50_ptx, embedded_matmul_f32_sm_80_ptx},
    [FAMILY_MATMUL_F64] = {embedded_matmul_f64_sm_50_ptx, embedded_matmul_f64_sm_80_ptx},
};

void module_cache_init(module_cache *cache) {
    pthread_mutex_init(&cache->lock, NULL);
}

void module_cache_destroy(weft_backend_device *device) {
    module_cache *cache = &device->modules;
    for (kernel_family family = 0; family < FAMILY_COUNT; family++) {
        for (loaded_kernel *kernel = cache->kernels[family], *rest = NULL; kernel; kernel = rest) {
            rest = kernel->next;
            free(kernel);
        }
        if (cache->modules[family])
            (void)DRIVER_RESULT(device, cuModuleUnload, cache->modules[family]);
    }
    pthread_mutex_destroy(&cache->lock);
}

static weft_status load_module(weft_backend_device *device, kernel_family family) {
    kernel_tier tier = device->tier;
    while (!sources[family][tier])
        tier--;
    const char *ptx = sources[family][tier];
    cu_module module = NULL;
    cu_result result = DRIVER_RESULT(device, cuModuleLoadData, &module, ptx);
    if (result == RESULT_PTX_TOO_NEW) {
        const char *version = strstr(ptx, ".version ") + strlen(".version ");
        return host->fail(WEFT_UNSUPPORTED,
                          "the kernels are PTX %.*s, too new for this driver of CUDA %d.%d; install NVIDIA "
                          "driver 525 (CUDA 12.0) or newer, or use opencl",
                          (int)strcspn(version, "\n"), version, driver.major, driver.minor);
    }
    TRY(driver_status("cuModuleLoadData", result));
    device->modules.modules[family] = module;
    return WEFT_OK;
}

static cu_function find(const module_cache *cache, const kernel_name *name) {
    for (const loaded_kernel *kernel = cache->kernels[name->family]; kernel; kernel = kernel->next)
        if (kernel->stem == name->stem && kernel->variant == name->variant)
            return kernel->function;
    return NULL;
}

static weft_status load_kernel(weft_backend_device *device, const kernel_name *name, cu_function *out) {
    module_cache *cache = &device->modules;
    if (!cache->modules[name->family])
        TRY(load_module(device, name->family));
    char symbol[64];
    snprintf(symbol, sizeof symbol, "%s_%s", name->stem, name->variant);
    TRY(DRIVER_CALL(device, cuModuleGetFunction, out, cache->modules[name->family], symbol));
    if (name->shared_limit > 0)
        TRY(DRIVER_CALL(device, cuFuncSetAttribute, *out, FUNCTION_SHARED_BYTES, name->shared_limit));

    loaded_kernel *kernel = malloc(sizeof *kernel);
    if (!kernel)
        return host->fail(WEFT_OUT_OF_MEMORY, "no host memory for a kernel; free some");
    *kernel = (loaded_kernel){name->stem, name->variant, *out, cache->kernels[name->family]};
    cache->kernels[name->family] = kernel;
    return WEFT_OK;
}

weft_status module_kernel(weft_backend_device *device, const kernel_name *name, cu_function *out) {
    module_cache *cache = &device->modules;
    *out = find(cache, name);
    if (*out)
        return WEFT_OK;
    pthread_mutex_lock(&cache->lock);
    *out = find(cache, name);
    weft_status status = *out ? WEFT_OK : load_kernel(device, name, out);
    pthread_mutex_unlock(&cache->lock);
    return status;
}

#include "backends/cuda/module.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backends/cuda/device.h"

typedef struct loaded_module {
    const char *ptx;
    cu_module handle;
    struct loaded_module *next;
} loaded_module;

typedef struct loaded_kernel {
    kernel_name name;
    cu_function function;
    struct loaded_kernel *next;
} loaded_kernel;

void module_cache_init(module_cache *cache) {
    pthread_mutex_init(&cache->lock, NULL);
}

void module_cache_destroy(weft_backend_device *device) {
    module_cache *cache = &device->modules;
    for (size_t bucket = 0; bucket < MODULE_BUCKETS; bucket++) {
        for (loaded_kernel *kernel = cache->kernels[bucket], *rest = NULL; kernel; kernel = rest) {
            rest = kernel->next;
            free(kernel);
        }
    }
    for (loaded_module *module = cache->modules, *rest = NULL; module; module = rest) {
        rest = module->next;
        (void)DRIVER_RESULT(device, cuModuleUnload, module->handle);
        free(module);
    }
    pthread_mutex_destroy(&cache->lock);
}

static weft_status compile(weft_backend_device *device, const char *ptx, cu_module *out) {
    cu_result result = DRIVER_RESULT(device, cuModuleLoadData, out, ptx);
    if (result != RESULT_PTX_TOO_NEW)
        return context_status(&device->context, "cuModuleLoadData", result);
    const char *version = strstr(ptx, ".version ") + strlen(".version ");
    return host->fail(WEFT_UNSUPPORTED,
                      "the kernels are PTX %.*s, too new for this driver of CUDA %d.%d; install NVIDIA "
                      "driver 525 (CUDA 12.0) or newer, or use opencl",
                      (int)strcspn(version, "\n"), version, driver.major, driver.minor);
}

static weft_status load_module(weft_backend_device *device, const kernel_name *name, cu_module *out) {
    const char *ptx = name->ptx;
    for (const loaded_module *each = device->modules.modules; each; each = each->next) {
        if (each->ptx == ptx) {
            *out = each->handle;
            return WEFT_OK;
        }
    }
    int64_t began = host->trace_begin();
    weft_status status = compile(device, ptx, out);
    host->trace_end(began, "compile", name->stem);
    TRY(status);
    loaded_module *module = malloc(sizeof *module);
    if (!module) {
        (void)DRIVER_RESULT(device, cuModuleUnload, *out);
        return no_memory("a module");
    }
    *module = (loaded_module){ptx, *out, device->modules.modules};
    device->modules.modules = module;
    return WEFT_OK;
}

static size_t bucket_of(const kernel_name *name) {
    return ((uintptr_t)name->stem + 3 * (uintptr_t)name->variant) % MODULE_BUCKETS;
}

static cu_function find(const module_cache *cache, const kernel_name *name) {
    for (const loaded_kernel *each = cache->kernels[bucket_of(name)]; each; each = each->next)
        if (each->name.ptx == name->ptx && each->name.stem == name->stem &&
            each->name.variant == name->variant)
            return each->function;
    return NULL;
}

weft_status module_function(weft_backend_device *device, cu_module module, const char *symbol,
                            cu_function *out) {
    if (context_is_full(&device->context))
        return driver_failure("loading a kernel", RESULT_OUT_OF_MEMORY);
    return DRIVER_CALL(device, cuModuleGetFunction, out, module, symbol);
}

static weft_status load_kernel(weft_backend_device *device, const kernel_name *name, cu_function *out) {
    cu_module module = NULL;
    TRY(load_module(device, name, &module));
    char symbol[64];
    snprintf(symbol, sizeof symbol, "%s_%s", name->stem, name->variant);
    TRY(module_function(device, module, symbol, out));
    if (name->shared_limit > 0 && device->limits.shared_bytes > MODULE_PLAIN_SHARED_BYTES)
        TRY(DRIVER_CALL(device, cuFuncSetAttribute, *out, FUNCTION_SHARED_BYTES, name->shared_limit));

    loaded_kernel *kernel = malloc(sizeof *kernel);
    if (!kernel)
        return no_memory("a kernel");
    *kernel = (loaded_kernel){*name, *out, device->modules.kernels[bucket_of(name)]};
    device->modules.kernels[bucket_of(name)] = kernel;
    return WEFT_OK;
}

__attribute__((cold, noinline)) static weft_status load_once(weft_backend_device *device,
                                                             const kernel_name *name, cu_function *out) {
    module_cache *cache = &device->modules;
    pthread_mutex_lock(&cache->lock);
    *out = find(cache, name);
    weft_status status = *out ? WEFT_OK : load_kernel(device, name, out);
    pthread_mutex_unlock(&cache->lock);
    return status;
}

weft_status module_kernel(weft_backend_device *device, const kernel_name *name, cu_function *out) {
    *out = find(&device->modules, name);
    return *out ? WEFT_OK : load_once(device, name, out);
}

#include "backends/opencl/module.h"
#include "backends/opencl/build.h"
#include "backends/opencl/embedded.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

_Static_assert(2 + MODULE_MAX_FILES <= BUILD_MAX_TEXTS, "a build must hold every file");

typedef struct module {
    struct module *next;
    module_key key;
    cl_program program;
    kernel kernels[MODULE_MAX_KERNELS];
} module;

static bool dtype_is_float(weft_dtype dtype) {
    return dtype == WEFT_F32 || dtype == WEFT_F64;
}

static const char *unsigned_name(size_t bytes) {
    return bytes == 1 ? "uchar" : bytes == 2 ? "ushort" : bytes == 4 ? "uint" : "ulong";
}

static weft_status module_build(weft_backend_device *device, module *built) {
    const module_key *key = &built->key;
    size_t bytes = host->dtype_size(key->dtype);
    bool floating = dtype_is_float(key->dtype);
    const char *element = !floating ? unsigned_name(bytes) : key->dtype == WEFT_F32 ? "float" : "double";
    char options[256], name[64];
    snprintf(options, sizeof options,
             "-cl-std=CL1.2 -DELEMENT=%s -DBITS=%s -DELEMENT_BYTES=%zu -DFLOATING=%d %s%s", element,
             unsigned_name(bytes), bytes, floating, key->defines ? key->defines : "",
             key->unfused ? " -DUNFUSED" : "");
    snprintf(name, sizeof name, "the %s kernels for %s", key->source->name, host->dtype_name(key->dtype));

    build_request request = {
        .name = name, .options = options, .texts = {embedded_layout_h, embedded_common_cl}};
    for (size_t i = 0; i < MODULE_MAX_FILES; i++)
        request.texts[2 + i] = key->source->files[i];
    int64_t began = host->trace_begin();
    weft_status status = build_get(device, &request, &built->program, NULL);
    host->trace_end(began, "compile", name);
    return status;
}

static weft_status kernel_create(weft_backend_device *device, module *built, size_t index) {
    kernel *out = &built->kernels[index];
    cl_int code = CL_SUCCESS;
    cl_kernel handle = cl.CreateKernel(built->program, built->key.source->kernels[index], &code);
    if (code != CL_SUCCESS)
        return driver_status("clCreateKernel", code);
    *out = (kernel){.handle = handle,
                    .lock = PTHREAD_MUTEX_INITIALIZER,
                    .element_bytes = host->dtype_size(built->key.dtype),
                    .limits = device->limits};

    size_t group_size = 0;
    cl_ulong local_bytes = 0;
    weft_status status = DRIVER_CALL(GetKernelWorkGroupInfo, handle, device->id, CL_KERNEL_WORK_GROUP_SIZE,
                                     sizeof group_size, &group_size, NULL);
    if (!status)
        status = DRIVER_CALL(GetKernelWorkGroupInfo, handle, device->id, CL_KERNEL_LOCAL_MEM_SIZE,
                             sizeof local_bytes, &local_bytes, NULL);
    out->limits.group_size = size_min(out->limits.group_size, group_size);
    out->limits.local_bytes -= size_min(out->limits.local_bytes, local_bytes);
    return status;
}

static void module_release(module *built) {
    for (size_t i = 0; i < MODULE_MAX_KERNELS && built->kernels[i].handle; i++) {
        cl.ReleaseKernel(built->kernels[i].handle);
        pthread_mutex_destroy(&built->kernels[i].lock);
    }
    if (built->program)
        cl.ReleaseProgram(built->program);
    free(built);
}

/* The caller holds the device's build lock. */
static weft_status module_add(weft_backend_device *device, module_key key, module **out) {
    module *built = calloc(1, sizeof *built);
    if (!built)
        return no_memory("the built-in kernels");
    built->key = key;
    weft_status status = module_build(device, built);
    for (size_t i = 0; i < MODULE_MAX_KERNELS && key.source->kernels[i] && !status; i++)
        status = kernel_create(device, built, i);
    if (status) {
        module_release(built);
        return status;
    }
    built->next = atomic_load(&device->modules);
    atomic_store(&device->modules, built);
    *out = built;
    return WEFT_OK;
}

static module *module_find(weft_backend_device *device, module_key key) {
    module *found = atomic_load(&device->modules);
    while (found && (found->key.source != key.source || found->key.dtype != key.dtype ||
                     found->key.defines != key.defines || found->key.unfused != key.unfused))
        found = found->next;
    return found;
}

weft_status module_kernel(weft_backend_device *device, module_key key, size_t index, kernel **out) {
    if (!dtype_is_float(key.dtype))
        key.dtype = dtype_unsigned(host->dtype_size(key.dtype));
    weft_status status = WEFT_OK;
    module *found = module_find(device, key);
    if (!found) {
        pthread_mutex_lock(&device->build_lock);
        found = module_find(device, key);
        if (!found)
            status = module_add(device, key, &found);
        pthread_mutex_unlock(&device->build_lock);
    }
    *out = found ? &found->kernels[index] : NULL;
    return status;
}

void module_cache_destroy(weft_backend_device *device) {
    for (module *built = atomic_load(&device->modules), *next; built; built = next) {
        next = built->next;
        module_release(built);
    }
}

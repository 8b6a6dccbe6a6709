#include "real.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

void (*real_function(const char *name))(void) {
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    union {
        void *object;
        void (*function)(void);
    } symbol = {library ? dlsym(library, name) : NULL};
    real_check(name, symbol.object ? CUDA_SUCCESS : CUDA_ERROR_NOT_FOUND);
    return symbol.function;
}

void real_check(const char *function, CUresult result) {
    if (result != CUDA_SUCCESS) {
        fprintf(stderr, "the test's own call of %s gave CUDA error %u\n", function, result);
        _Exit(EXIT_FAILURE);
    }
}

static CUmemAllocationProp on_this_gpu(void) {
    CUmemAllocationProp where = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                 .location.type = CU_MEM_LOCATION_TYPE_DEVICE};
    REAL(cuCtxGetDevice, &where.location.id);
    return where;
}

size_t real_granule(void) {
    CUmemAllocationProp where = on_this_gpu();
    size_t bytes = 0;
    REAL(cuMemGetAllocationGranularity, &bytes, &where, CU_MEM_ALLOC_GRANULARITY_MINIMUM);
    return bytes;
}

void real_map(CUdeviceptr address, size_t bytes, CUmemAccess_flags access) {
    CUmemAllocationProp where = on_this_gpu();
    CUmemGenericAllocationHandle memory = 0;
    REAL(cuMemCreate, &memory, bytes, &where, 0);
    REAL(cuMemMap, address, bytes, 0, memory, 0);
    REAL(cuMemRelease, memory);
    if (access != CU_MEM_ACCESS_FLAGS_PROT_NONE)
        REAL(cuMemSetAccess, address, bytes, &(CUmemAccessDesc){where.location, access}, 1);
}

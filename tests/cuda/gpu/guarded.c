/* Preloaded, this makes each cuda buffer a wrapped one that ends at an unmapped page, or starts after one. So
 * an address is aligned only as far as the size is, and a kernel that reads past the edge loses the GPU. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <weft/interop.h>
#include <weft/weft.h>

#include "real.h"

typedef struct mapping {
    CUdeviceptr start;
    size_t bytes;
    struct mapping *next;
} mapping;

static mapping *idle; /* kept, since making one is slow */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_uint made;

static void put_back(void *owner) {
    mapping *self = owner;
    pthread_mutex_lock(&lock);
    self->next = idle;
    idle = self;
    pthread_mutex_unlock(&lock);
}

static mapping *take(size_t least) {
    size_t granule = real_granule(), bytes = granule;
    while (bytes < least)
        bytes *= 2;
    pthread_mutex_lock(&lock);
    mapping **link = &idle;
    while (*link && (*link)->bytes != bytes)
        link = &(*link)->next;
    mapping *self = *link;
    if (self)
        *link = self->next;
    pthread_mutex_unlock(&lock);
    if (self)
        return self;
    self = malloc(sizeof *self);
    if (!self)
        abort();
    REAL(cuMemAddressReserve, &self->start, bytes + 2 * granule, 0, 0, 0);
    *self = (mapping){self->start + granule, bytes, NULL};
    real_map(self->start, bytes, CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
    return self;
}

weft_status weft_buffer_create(weft_device *device, size_t bytes, weft_buffer **out) {
    union {
        void *object;
        __typeof__(&weft_buffer_create) function;
    } usual = {dlsym(RTLD_NEXT, __func__)};
    if (bytes == 0 || strcmp(weft_device_describe(device)->backend, "cuda") != 0)
        return usual.function(device, bytes, out);
    REAL(cuCtxSetCurrent, (CUcontext)weft_device_native(device));
    mapping *self = take(bytes);
    CUdeviceptr address = self->start + (made++ % 5 == 0 ? 0 : self->bytes - bytes);
    return weft_buffer_wrap(device, address, bytes, put_back, self, out);
}

/* A run that never came here has shown nothing. */
__attribute__((destructor)) static void check_used(void) {
    if (made == 0)
        _Exit(EXIT_FAILURE);
}

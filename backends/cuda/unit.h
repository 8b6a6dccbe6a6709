/* One loaded module of a user's program. */
#ifndef BACKENDS_CUDA_UNIT_H
#define BACKENDS_CUDA_UNIT_H

#include "backends/cuda/device.h"
#include "backends/cuda/ptx.h"

typedef struct unit {
    ptx code;
    cu_module module; /* NULL until it is loaded */
    struct unit *next;
} unit;

/* *out is to be destroyed even after a failure. */
weft_status unit_create(const char *text, const char *origin, unit **out);
void unit_destroy(weft_backend_device *device, unit *self);

/* Loads `cubin` where there is one, and otherwise the PTX. If the code uses variables that the `earlier`
 * units of its program hold, it is made to use those. */
weft_status unit_load(weft_backend_device *device, unit *self, unit *earlier, const void *cubin,
                      size_t cubin_bytes);

#endif

#ifndef CORE_PROGRAM_H
#define CORE_PROGRAM_H

#include "device.h"
#include "source.h"

struct weft_program {
    atomic_size_t references;
    weft_device *device;
    bool holds_device; /* false for those that the device itself holds */
    source *source;
    weft_backend_program *native;
    os_lock lock; /* for kernel_get */
    atomic_bool was_launched;
};

/* Takes over the source, after a failure too. */
weft_status program_create(weft_device *device, source *from, bool holds_device, weft_program **out);

#endif

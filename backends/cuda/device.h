#ifndef BACKENDS_CUDA_DEVICE_H
#define BACKENDS_CUDA_DEVICE_H

#include "backends/cuda/driver.h"
#include "backends/cuda/module.h"

typedef struct device_limits {
    int handle;
    int major, minor, units, block_threads, shared_bytes, pitch_bytes, cooperative;
} device_limits;

struct weft_backend_device {
    cu_context context; /* the primary one, which cuBLAS and PyTorch use too */
    device_limits limits;
    kernel_tier tier;
    module_cache modules;
};

struct weft_backend_queue {
    cu_stream stream;
    cu_address state;  /* a queue_state */
    uint32_t last_tag; /* that a kernel has used in it */
};

/* Gives the first of `count` tags, each above any that a word of the queue's state holds. */
weft_status queue_take_tags(const weft_call *call, uint32_t count, uint32_t *first);

#endif

#ifndef BACKENDS_CUDA_DEVICE_H
#define BACKENDS_CUDA_DEVICE_H

#include <stdatomic.h>

#include "backends/cuda/driver.h"
#include "backends/cuda/module.h"

typedef struct device_limits {
    int handle;
    int major, minor, units, block_threads, shared_bytes, pitch_bytes, cooperative;
} device_limits;

struct weft_backend_device {
    device_context context;
    int ordinal;
    device_limits limits;
    kernel_tier tier;
    module_cache modules;
};

struct weft_backend_queue {
    cu_stream stream;
    cu_address state;  /* a queue_state */
    uint32_t last_tag; /* that a kernel has used in it */
    bool is_wrapped;
    atomic_bool is_shared; /* another library has the stream's handle */
};

/* As WEFT_CUDA_TIER has it. Only discovery writes it. */
extern kernel_tier highest_tier;

weft_status device_read_limits(int ordinal, device_limits *out);

/* In that context, or if it is NULL, in the primary one. */
weft_status device_create(uint32_t ordinal, cu_context context, weft_backend_device **out);

/* A queue like `model`, with a stream of its own unless that is wrapped. */
weft_status queue_start(weft_backend_device *device, const weft_backend_queue *model,
                        weft_backend_queue **out);

weft_status queue_refuse_capture(weft_backend_device *device, const weft_backend_queue *queue);

/* Each slot that uses a queue starts with this. */
static inline weft_status queue_check(weft_backend_device *device, const weft_backend_queue *queue) {
    return atomic_load_explicit(&queue->is_shared, memory_order_relaxed) ? queue_refuse_capture(device, queue)
                                                                         : WEFT_OK;
}

/* Whether to try once more a step that ended so. Loading a kernel, and launching one that needs more stack
 * than any before it, take memory that the pool may be holding idle. */
static inline bool device_made_room(const weft_call *call, weft_status status) {
    return status == WEFT_OUT_OF_MEMORY && host->trim(call) == WEFT_OK;
}

/* Gives the first of `count` tags, each above any that a word of the queue's state holds. */
weft_status queue_take_tags(const weft_call *call, uint32_t count, uint32_t *first);

#endif

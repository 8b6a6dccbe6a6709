/* Backends and their devices. Info structs belong to the library, live until exit and only grow. */
#ifndef WEFT_DEVICE_H
#define WEFT_DEVICE_H

#include <weft/status.h>

WEFT_BEGIN_DECLS

typedef enum weft_feature {
    WEFT_FEATURE_F64 = 1 << 0,
    /* Kinds of user kernel that the device can compile here and now. */
    WEFT_FEATURE_OPENCL_C = 1 << 1,
    WEFT_FEATURE_CUDA_C = 1 << 2,
    WEFT_FEATURE_PTX = 1 << 3,
    WEFT_FEATURE_EXPRESSIONS = 1 << 4 /* weft_for, weft_aggregate */
} weft_feature;

typedef struct weft_backend_info {
    const char *name, *path; /* a plugin that did not load is named after its file */
    weft_status status;
    const char *reason; /* why it offers no device, or NULL */
} weft_backend_info;

typedef struct weft_device_info {
    const char *selector; /* "cuda:0": the driver's own ordinal */
    const char *backend, *name, *architecture, *driver;
    bool is_gpu;
    uint32_t features, compute_units, max_group_size;
    uint64_t memory_bytes, max_buffer_bytes, local_memory_bytes;
    uint8_t uuid[16];   /* equal for one GPU seen through two backends; zeros if unknown */
    const char *advice; /* what to install for the languages that it lacks, or NULL */
} weft_device_info;

/* Adds one plugin file to those found in $WEFT_BACKEND_PATH and in weft-backends/ beside the library.
 * Loading a file again succeeds and changes nothing. Its driver does not start until it is needed. */
WEFT_API weft_status weft_backend_load(const char *path);

/* Every plugin found, working or not; NULL past the end. Starts that plugin's driver. */
WEFT_API const weft_backend_info *weft_backend_at(size_t index);

/* Every device, best first; NULL past the end. Starts every driver. */
WEFT_API const weft_device_info *weft_device_at(size_t index);

/* selector: BACKEND[:INDEX] or gpu[:INDEX] (each physical GPU once), in any letter case and with any
 * spaces around it. NULL or "" means $WEFT_DEVICE, else any. Gives the best device that matches and has
 * every feature in `needs`; with none it is an error, never another device. Opening a device twice gives
 * the same handle, with one more reference. */
WEFT_API weft_status weft_device_open(const char *selector, uint32_t needs, weft_device **out);

/* NULL for a NULL device. */
WEFT_API const weft_device_info *weft_device_describe(const weft_device *device);

WEFT_API weft_device *weft_device_retain(weft_device *device);
WEFT_API void weft_device_release(weft_device *device);

WEFT_END_DECLS

#endif

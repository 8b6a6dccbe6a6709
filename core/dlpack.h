/* The part of DLPack 1.x that Weft uses, so that the library builds without DLPack's header. A test compares
 * the two. */
#ifndef CORE_DLPACK_H
#define CORE_DLPACK_H

#include <stdint.h>

/* Minor versions add only types and devices. From 1.2 on a tensor's strides are never NULL. */
enum { DL_MAJOR = 1, DL_MINOR = 2 };
enum { DL_CPU = 1, DL_CUDA = 2, DL_CUDA_HOST = 3, DL_ROCM_HOST = 11, DL_CUDA_MANAGED = 13 };
enum { DL_INT = 0, DL_UINT = 1, DL_FLOAT = 2, DL_BFLOAT = 4 };
enum { DL_READ_ONLY = 1 << 0 };

typedef struct dl_device {
    int32_t type, id;
} dl_device;

typedef struct dl_dtype {
    uint8_t code, bits;
    uint16_t lanes;
} dl_dtype;

/* DLManagedTensorVersioned. Another major version may change all that follows `flags`. */
typedef struct dl_tensor {
    uint32_t major, minor;
    void *context;
    void (*deleter)(struct dl_tensor *self);
    uint64_t flags;

    void *data;
    dl_device device;
    int32_t rank;
    dl_dtype dtype;
    int64_t *shape, *strides;
    uint64_t offset_bytes;
} dl_tensor;

#endif

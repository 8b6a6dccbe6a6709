/* The device under test, and a producer of tensors on it. Each case gets them afresh. */
#ifndef WEFT_TESTS_DLPACK_FIXTURE_H
#define WEFT_TESTS_DLPACK_FIXTURE_H

#include <weft/dlpack.h>

#include "check.h"

enum { STORE_COUNT = 64 };

extern struct fixture {
    weft_device *device;
    weft_queue *queue;
    DLDevice place;
    weft_view store; /* i32, and each element starts as its own index */
    int deletions;
} fixture;

/* Each weft_dtype, as DLPack writes it. */
extern const DLDataType fixture_dtypes[WEFT_F64 + 1];

#define AXES(...) ((int64_t[]){__VA_ARGS__})

/* An i32 tensor from the store's element `first`. Its deleter counts in `deletions`. */
DLManagedTensorVersioned fixture_tensor(size_t first, int32_t rank, int64_t *shape, int64_t *strides);

/* The view's i32 elements, in row-major order, are these. */
#define CHECK_HOLDS(view, ...)                                                                               \
    fixture_check_holds(view, (int32_t[]){__VA_ARGS__}, COUNT_OF(((int32_t[]){__VA_ARGS__})))
void fixture_check_holds(weft_view view, const int32_t *want, size_t count);

/* Releases the view's buffer, and waits for the queue, after which its tensor's deleter is due. */
void fixture_release(weft_view view);

extern const check_case import_cases[], export_cases[], declaration_cases[];

#endif

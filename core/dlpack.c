/* DLPack tensors as views of wrapped buffers, and views as tensors. weft/dlpack.h has the contracts. */
#include "dlpack.h"

#include <inttypes.h>
#include <stdlib.h>

#include "check.h"
#include "dtype.h"
#include "error.h"
#include "interop.h"
#include "layout.h"
#include "view.h"

WEFT_API weft_status weft_dlpack_import(weft_device *device, dl_tensor *tensor, weft_view *out);
WEFT_API weft_status weft_dlpack_export(weft_view view, dl_tensor **out);

static dl_dtype describe_dtype(weft_dtype dtype) {
    static const uint8_t codes[] = {
        [WEFT_I8] = DL_INT,    [WEFT_U8] = DL_UINT,     [WEFT_I16] = DL_INT,   [WEFT_U16] = DL_UINT,
        [WEFT_I32] = DL_INT,   [WEFT_U32] = DL_UINT,    [WEFT_I64] = DL_INT,   [WEFT_U64] = DL_UINT,
        [WEFT_F16] = DL_FLOAT, [WEFT_BF16] = DL_BFLOAT, [WEFT_F32] = DL_FLOAT, [WEFT_F64] = DL_FLOAT};
    return (dl_dtype){codes[dtype], (uint8_t)(dtype_size(dtype) * 8), 1};
}

static weft_status describe_device(const weft_device *device, dl_device *out) {
    if (device_has(device, WEFT_OFFER_HOST_MEMORY))
        *out = (dl_device){DL_CPU, 0};
    else if (device->offer.dlpack_type != 0)
        *out = (dl_device){(int32_t)device->offer.dlpack_type, (int32_t)device->offer.ordinal};
    else
        return FAIL(WEFT_UNSUPPORTED, "%s has no DLPack device type; copy the data through the host",
                    device->info.selector);
    return WEFT_OK;
}

/* Otherwise a tensor's `data` is a handle, to which no offset can be added. */
static bool has_addresses(const weft_device *device) {
    return device_has(device, WEFT_OFFER_HOST_MEMORY | WEFT_OFFER_ADDRESSES);
}

/* ---- Import */

static weft_status check_device(const weft_device *device, dl_device theirs) {
    dl_device ours = {0};
    TRY(describe_device(device, &ours));
    bool is_on_host = theirs.type == DL_CPU || theirs.type == DL_CUDA_HOST || theirs.type == DL_ROCM_HOST;
    if (is_on_host ? ours.type == DL_CPU : theirs.type == ours.type && theirs.id == ours.id)
        return WEFT_OK;
    if (theirs.type == DL_CUDA_MANAGED && ours.type == DL_CUDA) /* it has no id, so the plugin decides */
        return WEFT_OK;
    return FAIL(theirs.type == ours.type ? WEFT_INVALID_ARGUMENT : WEFT_UNSUPPORTED,
                "the tensor has device type %d and id %d, but %s has type %d and id %d; %s", theirs.type,
                theirs.id, device->info.selector, ours.type, ours.id,
                is_on_host ? "import host memory on cpu, whose views every queue takes"
                           : "import it on its own device, or move it first");
}

static weft_status read_dtype(dl_dtype theirs, weft_dtype *out) {
    for (*out = WEFT_I8; *out <= WEFT_F64; ++*out) {
        dl_dtype ours = describe_dtype(*out);
        if (theirs.code == ours.code && theirs.bits == ours.bits && theirs.lanes == ours.lanes)
            return WEFT_OK;
    }
    return FAIL(WEFT_UNSUPPORTED,
                "the tensor's type has code %d, %d bits and %d lanes; use one lane of an integer of 8 to 64 "
                "bits, f16, bf16, f32 or f64",
                theirs.code, theirs.bits, theirs.lanes);
}

static weft_status read_axes(const dl_tensor *tensor, weft_view *view) {
    if (tensor->rank < 0 || tensor->rank > WEFT_MAX_RANK)
        return FAIL(tensor->rank < 0 ? WEFT_INVALID_ARGUMENT : WEFT_UNSUPPORTED,
                    "the tensor has rank %d; reshape it to have 0 to %d axes", tensor->rank, WEFT_MAX_RANK);
    if (tensor->rank > 0 && !tensor->shape)
        return FAIL_NULL("the tensor's shape");
    view->rank = tensor->rank;
    for (int axis = 0; axis < view->rank; axis++) {
        if (tensor->shape[axis] < 0)
            return FAIL(WEFT_INVALID_ARGUMENT, "the tensor's axis %d has length %" PRId64 "; give 0 or more",
                        axis, tensor->shape[axis]);
        view->shape[axis] = (size_t)tensor->shape[axis];
        view->strides[axis] = tensor->strides ? tensor->strides[axis] : 0;
    }
    if (!tensor->strides)
        view_make_dense(view);
    return WEFT_OK;
}

/* The bytes that the elements reach before the first one's start, and from there on. Both are 0 if there are
 * none. The view is checked at an address with room on both sides, so that only its axes can be at fault. */
static weft_status measure(weft_view view, size_t *before, size_t *after) {
    const uintptr_t first = (uintptr_t)1 << 62;
    view.host = (void *)first;
    TRY(check_input("the tensor", &view));
    if (view_count(&view) > 0) {
        *before = first - layout_lowest(&view);
        *after = layout_highest(&view) - first + dtype_size(view.dtype);
    }
    return WEFT_OK;
}

/* What to wrap, and the view's offset in that: just the bytes that it spans, or a handle's from its start. */
static weft_status locate(const weft_device *device, const dl_tensor *tensor, weft_view *view,
                          uintptr_t *native, size_t *bytes) {
    size_t size = weft_dtype_size(view->dtype), before = 0, after = 0;
    TRY(measure(*view, &before, &after));
    if (after == 0)
        return WEFT_OK;
    if (!tensor->data)
        return FAIL_NULL("the tensor's data");

    uintptr_t data = (uintptr_t)tensor->data, base = has_addresses(device) ? data : 0, first = 0, end = 0;
    if (__builtin_add_overflow(base, tensor->offset_bytes, &first) || first < before ||
        __builtin_add_overflow(first, after, &end))
        return FAIL(WEFT_INVALID_ARGUMENT,
                    "the tensor's elements reach from %zu bytes before its byte_offset of %" PRIu64
                    " to %zu after, which is outside any memory; check its offset and strides",
                    before, tensor->offset_bytes, after);
    if (first % size != 0)
        return FAIL(WEFT_INVALID_ARGUMENT,
                    "the tensor, with data %p and byte_offset %" PRIu64
                    ", is not aligned to its %zu-byte elements; copy it first",
                    tensor->data, tensor->offset_bytes, size);
    uintptr_t start = base ? first - before : 0;
    *native = base ? start : data;
    *bytes = end - start;
    view->offset = (first - start) / size;
    return WEFT_OK;
}

static void delete_imported(void *owner) {
    dl_tensor *tensor = owner;
    if (tensor->deleter)
        tensor->deleter(tensor);
}

static weft_status import(weft_device *device, dl_tensor *tensor, weft_view *out) {
    if (!out)
        return FAIL_NULL("out");
    *out = (weft_view){0};
    TRY(device_check(device));
    if (!tensor)
        return FAIL_NULL("tensor");
    if (tensor->major != DL_MAJOR)
        return FAIL(WEFT_UNSUPPORTED, "the tensor is of DLPack %u.%u; ask its producer for version %d",
                    tensor->major, tensor->minor, DL_MAJOR);
    weft_view view = {0};
    uintptr_t native = 0;
    size_t bytes = 0;
    TRY(check_device(device, tensor->device));
    TRY(read_dtype(tensor->dtype, &view.dtype));
    TRY(read_axes(tensor, &view));
    TRY(locate(device, tensor, &view, &native, &bytes));
    TRY(interop_buffer_wrap(device, native, bytes, tensor->flags & DL_READ_ONLY,
                            (wrapped_owner){delete_imported, tensor}, &view.buffer));
    *out = view;
    return WEFT_OK;
}

/* ---- Export */

typedef struct exported {
    dl_tensor tensor; /* whose context is the buffer */
    int64_t shape[WEFT_MAX_RANK], strides[WEFT_MAX_RANK];
} exported;

static void delete_exported(dl_tensor *tensor) {
    weft_buffer_release(tensor->context);
    free(tensor);
}

/* An address goes into `data` whole, because several consumers ignore byte_offset. */
static weft_status describe_place(const weft_view *view, dl_tensor *tensor) {
    bool is_on_host = layout_is_on_host(view);
    tensor->device = (dl_device){DL_CPU, 0};
    if (!is_on_host)
        TRY(describe_device(view->buffer->device, &tensor->device));
    if (view_count(view) == 0)
        return WEFT_OK;

    uintptr_t data = (uintptr_t)view->host;
    if (view->buffer)
        TRY(interop_buffer_native(view->buffer, &data));
    size_t offset_bytes = view->offset * dtype_size(view->dtype);
    if (is_on_host || has_addresses(view->buffer->device))
        data += offset_bytes;
    else
        tensor->offset_bytes = offset_bytes;
    tensor->data = (void *)data;
    return WEFT_OK;
}

static weft_status export(const weft_view *view, dl_tensor **out) {
    if (!out)
        return FAIL_NULL("out");
    *out = NULL;
    TRY(check_input("view", view));
    exported made = {.tensor = {.major = DL_MAJOR,
                                .minor = DL_MINOR,
                                .deleter = delete_exported,
                                .flags = view->buffer && view->buffer->is_read_only ? DL_READ_ONLY : 0,
                                .rank = view->rank,
                                .dtype = describe_dtype(view->dtype)}};
    for (int axis = 0; axis < view->rank; axis++) {
        if (view->shape[axis] > INT64_MAX) /* as an empty view's may be */
            return FAIL(WEFT_INVALID_ARGUMENT, "view's axis %d has length %zu; a tensor's is under 2^63",
                        axis, view->shape[axis]);
        made.shape[axis] = (int64_t)view->shape[axis];
        made.strides[axis] = view->strides[axis];
    }
    TRY(describe_place(view, &made.tensor));

    exported *kept = malloc(sizeof *kept);
    if (!kept)
        return FAIL_HOST_MEMORY(sizeof *kept);
    *kept = made;
    kept->tensor.context = weft_buffer_retain(view->buffer);
    kept->tensor.shape = kept->shape;
    kept->tensor.strides = kept->strides;
    *out = &kept->tensor;
    return WEFT_OK;
}

weft_status weft_dlpack_import(weft_device *device, dl_tensor *tensor, weft_view *out) {
    return error_publish("dlpack_import", import(device, tensor, out));
}

weft_status weft_dlpack_export(weft_view view, dl_tensor **out) {
    return error_publish("dlpack_export", export(&view, out));
}

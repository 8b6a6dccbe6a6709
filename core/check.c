#include "check.h"

#include "buffer.h"
#include "dtype.h"
#include "error.h"
#include "overlap.h"
#include "view.h"

#define VIEW_BYTES_MAX ((ptrdiff_t)1 << 60)

/* Appends "8x6", or "a scalar", to the pending error. */
static void check_append_shape(const weft_view *view) {
    if (view->rank == 0)
        error_append("a scalar");
    for (int axis = 0; axis < view->rank; axis++)
        error_append(axis == 0 ? "%zu" : "x%zu", view->shape[axis]);
}

/* Starts a message with all that decides where a view's elements lie. */
static void describe(const char *name, const weft_view *view) {
    error_set("%s (", name);
    check_append_shape(view);
    error_append(" of %s, offset %zu", weft_dtype_name(view->dtype), view->offset);
    for (int axis = 0; axis < view->rank; axis++)
        error_append(axis == 0 ? ", strides %td" : ", %td", view->strides[axis]);
    error_append(") ");
}

#define FAIL_VIEW(name, view, ...) (describe(name, view), error_append(__VA_ARGS__), WEFT_INVALID_ARGUMENT)

/* The bytes from *low up to *high hold a non-empty view's elements. False if anything is too large. */
static bool measure(const weft_view *view, ptrdiff_t size, ptrdiff_t *low, ptrdiff_t *high) {
    ptrdiff_t bytes = size, span = 0;
    bool overflow = __builtin_mul_overflow((ptrdiff_t)view->offset, size, low);
    overflow |= __builtin_add_overflow(*low, size, high);
    for (int axis = 0; axis < view->rank; axis++) {
        ptrdiff_t reach = 0;
        overflow |= __builtin_mul_overflow(bytes, view->shape[axis], &bytes);
        overflow |= __builtin_mul_overflow(view->shape[axis] - 1, view->strides[axis], &reach);
        overflow |= __builtin_mul_overflow(reach, size, &reach);
        ptrdiff_t *end = reach < 0 ? low : high;
        overflow |= __builtin_add_overflow(*end, reach, end);
    }
    overflow |= __builtin_sub_overflow(*high, *low, &span);
    return !overflow && bytes <= VIEW_BYTES_MAX && span <= VIEW_BYTES_MAX;
}

static weft_status check_in_buffer(const char *name, const weft_view *view, ptrdiff_t low, ptrdiff_t high) {
    if (low < 0 || (size_t)high > view->buffer->bytes)
        return FAIL_VIEW(name, view,
                         "spans bytes %td to %td, outside its buffer of %zu bytes; use a smaller view or a "
                         "larger buffer",
                         low, high, view->buffer->bytes);
    size_t size = dtype_size(view->dtype);
    if (view->buffer->origin & (size - 1))
        return FAIL_VIEW(name, view,
                         "is in a buffer that wraps the address %p; it must be aligned to %zu bytes",
                         (void *)view->buffer->origin, size);
    return device_check(view->buffer->device);
}

static weft_status check_on_host(const char *name, const weft_view *view, ptrdiff_t low, ptrdiff_t high) {
    uintptr_t address = (uintptr_t)view->host, first = 0, end = 0;
    size_t size = weft_dtype_size(view->dtype);
    if (!view->host)
        return FAIL_VIEW(name, view, "has a NULL buffer and a NULL host address; give it one");
    if (address & (size - 1))
        return FAIL_VIEW(name, view, "has the host address %p; it must be aligned to %zu bytes", view->host,
                         size);
    if (__builtin_add_overflow(address, low, &first) || __builtin_add_overflow(address, high, &end))
        return FAIL_VIEW(name, view, "overflows the address space; check its offset and strides");
    return WEFT_OK;
}

weft_status check_input(const char *name, const weft_view *view) {
    TRY(view_check_rank(name, view));
    size_t size = weft_dtype_size(view->dtype);
    if (size == 0)
        return FAIL(WEFT_INVALID_ARGUMENT, "%s has type %d; use a weft_dtype, such as WEFT_F32", name,
                    (int)view->dtype);
    for (int axis = 0; axis < view->rank; axis++)
        if (view->shape[axis] == 0)
            return WEFT_OK;
    ptrdiff_t low = 0, high = 0;
    if (!measure(view, (ptrdiff_t)size, &low, &high))
        return FAIL_VIEW(name, view,
                         "overflows the limit of 2^60 bytes; check its shape, offset and strides");
    return view->buffer ? check_in_buffer(name, view, low, high) : check_on_host(name, view, low, high);
}

weft_status check_output(const char *name, const weft_view *view) {
    TRY(check_input(name, view));
    if (view->buffer && view->buffer->is_read_only)
        return FAIL_VIEW(name, view, "is in read-only memory; write to another buffer");
    switch (view_count(view) == 0 ? OVERLAP_NO : overlap_within(view)) {
    case OVERLAP_NO: return WEFT_OK;
    case OVERLAP_YES:
        return FAIL_VIEW(name, view, "overlaps itself; each output element needs its own place");
    default:
        return FAIL_VIEW(name, view,
                         "has axes too entangled to show that it does not overlap itself; nest them");
    }
}

weft_status check_same_dtype(const char *name, const weft_view *view, const char *other_name,
                             const weft_view *other) {
    if (view->dtype == other->dtype)
        return WEFT_OK;
    return FAIL(WEFT_INVALID_ARGUMENT, "%s is %s but %s is %s; they must have the same type", name,
                weft_dtype_name(view->dtype), other_name, weft_dtype_name(other->dtype));
}

weft_status check_supported(const weft_device *device, weft_dtype dtype, uint64_t defined, uint64_t offered) {
    uint64_t taken = defined & offered;
    if (taken & WEFT_DTYPE_BIT(dtype))
        return WEFT_OK;
    if (taken == 0)
        return FAIL(WEFT_UNSUPPORTED, "%s does not have this built-in; use another device",
                    device->info.selector);
    error_set("%s is not supported on %s; use one of ", weft_dtype_name(dtype), device->info.selector);
    dtype_list(taken);
    return WEFT_UNSUPPORTED;
}

weft_status check_fail_shapes(const char *name, const weft_view *view, const char *other_name,
                              const weft_view *other, const char *rule) {
    error_set("%s is ", name);
    check_append_shape(view);
    error_append(" but %s is ", other_name);
    check_append_shape(other);
    error_append("; %s", rule);
    return WEFT_INVALID_ARGUMENT;
}

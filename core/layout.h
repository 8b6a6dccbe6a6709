/* Where a checked, non-empty view's elements lie, and its description for a backend. */
#ifndef CORE_LAYOUT_H
#define CORE_LAYOUT_H

#include "buffer.h"

static inline bool layout_is_on_host(const weft_view *view) {
    return !view->buffer || view->buffer->host;
}

/* Whether the device's kernels can reach it. */
static inline bool layout_is_local(const weft_view *view, const weft_device *device) {
    return layout_is_on_host(view) ? device_has(device, WEFT_OFFER_HOST_MEMORY)
                                   : view->buffer->device == device;
}

/* Whether the device's transfers may still be using this host view's memory when a call returns. */
static inline bool layout_is_pinned_for(const weft_view *host, const weft_device *device) {
    return host->buffer && devices_cooperate(host->buffer->device, device);
}

/* The place of an element: its address on the host, and otherwise its byte in the buffer's space. */
uintptr_t layout_first(const weft_view *view);
uintptr_t layout_lowest(const weft_view *view);
uintptr_t layout_highest(const weft_view *view);

/* Row-major, with no gaps. */
bool layout_is_dense(const weft_view *view);

/* For views of one shape. */
bool layout_same_strides(const weft_view *a, const weft_view *b);

/* Makes `view` a view of no memory yet, with no gaps between its elements, and returns the bytes that it
 * needs. Its axes keep their order in memory, their directions and their strides of 0. */
size_t layout_compact(weft_view *view);

/* What layout_compact would return. */
static inline size_t layout_compact_bytes(weft_view view) {
    return layout_compact(&view);
}

/* Describes the first `rank` axes, which `count` views share, in the order of the last view's strides and
 * with as few axes as will do. The views' remaining axes, at most two, give row_stride and col_stride. A
 * view on the host gets a host address for its memory. */
void layout_describe(int rank, size_t count, const weft_view *const *views, weft_axes *axes,
                     weft_operand *const *operands);

weft_copy_task layout_describe_copy(const weft_view *from, const weft_view *to);

#endif

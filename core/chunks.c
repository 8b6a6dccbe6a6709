#include "chunks.h"

#include <stdlib.h>
#include <string.h>

#include "common/size.h"
#include "layout.h"
#include "view.h"

enum {
    CHUNK_BYTES = 4 << 20,
    CHUNKS_IN_A_BUFFER = 64, /* at least, on a small device */
    CHUNKS_IN_A_CPU = 16,
    CHUNK_BYTES_MIN = 1 << 10,
    LONG_RUN = 1024,    /* elements; memory serves longer runs no faster */
    ROW_EXTENT_MIN = 64 /* so that the carries of a chunk's rows take a small part of it */
};

static size_t power_of_two_within(size_t limit) {
    return (size_t)1 << (63 - __builtin_clzll(limit));
}

size_t chunks_bytes(const weft_device *device) {
    uint64_t memory = device->info.memory_bytes, buffer = device->info.max_buffer_bytes;
    /* On a CPU nothing runs beside a transfer, so the fewer chunks the better. */
    uint64_t most = device_is_cpu_driver(device)
                        ? size_min(memory / CHUNKS_IN_A_CPU, buffer / 2)
                        : size_min(size_min(memory, buffer) / CHUNKS_IN_A_BUFFER, CHUNK_BYTES);
    return most < CHUNK_BYTES_MIN ? CHUNK_BYTES_MIN : power_of_two_within(most);
}

bool chunks_are_needed(const weft_device *device, const weft_view *view) {
    return layout_compact_bytes(*view) > chunks_bytes(device);
}

/* The least memory, in elements, that `extent` steps along the axis cross in any view; SIZE_MAX if none
 * moves. */
static size_t reach_of(size_t count, const weft_view *const *views, int axis, size_t extent) {
    size_t least = SIZE_MAX;
    for (size_t v = 0; v < count; v++) {
        size_t reach = (size_t)llabs(views[v]->strides[axis]) * extent;
        least = reach != 0 && reach < least ? reach : least;
    }
    return least;
}

/* Halving the axis that reaches furthest leaves the longest runs. Gives -1 once a chunk fits. */
static int choose_axis(const chunks *self, chunks_kind kind, size_t count, const weft_view *const *views,
                       size_t limit) {
    int best = -1;
    size_t elements = 1, best_reach = 0;
    for (int axis = 0; axis < views[0]->rank; axis++) {
        size_t extent = self->extents[axis], reach = extent > 1 ? reach_of(count, views, axis, extent) : 0;
        if (kind == CHUNKS_DISTINCT && reach == SIZE_MAX)
            continue;
        elements *= extent;
        if (axis == self->rank)
            reach = extent <= ROW_EXTENT_MIN ? 0 : size_min(reach, LONG_RUN);
        if (reach > best_reach) {
            best = axis;
            best_reach = reach;
        }
    }
    return elements > limit ? best : -1;
}

chunks chunks_plan(const weft_device *device, chunks_kind kind, size_t count, const weft_view *const *views) {
    const weft_view *first = views[0];
    chunks self = {.rank = kind == CHUNKS_ROWS ? first->rank - 1 : first->rank, .count = 1};
    size_t limit = SIZE_MAX;
    for (size_t v = 0; v < count; v++)
        limit = size_min(limit, chunks_bytes(device) / weft_dtype_size(views[v]->dtype));
    memcpy(self.extents, first->shape, (size_t)first->rank * sizeof *self.extents);
    /* To the next power of two below, which keeps each chunk as well aligned as the first. */
    for (int axis; (axis = choose_axis(&self, kind, count, views, limit)) >= 0;)
        self.extents[axis] = power_of_two_within(self.extents[axis] - 1);
    for (int axis = 0; axis < self.rank; axis++)
        self.count *= size_divide_up(first->shape[axis], self.extents[axis]);
    return self;
}

weft_view chunks_at(const chunks *self, const weft_view *view, size_t index) {
    weft_view chunk = *view;
    for (int axis = self->rank - 1; axis >= 0; axis--) {
        size_t extent = self->extents[axis], parts = size_divide_up(view->shape[axis], extent);
        chunk = view_part(chunk, axis, index % parts * extent, extent);
        index /= parts;
    }
    return chunk;
}

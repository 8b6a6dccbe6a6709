/* Cutting views of one shape into chunks: boxes small enough to pass through a fixed amount of memory.
 *
 * The cut depends on the layouts and on the device's stated size alone, never on the memory that is free, so
 * a float sum that follows it repeats its bits. */
#ifndef CORE_CHUNKS_H
#define CORE_CHUNKS_H

#include "device.h"

typedef enum chunks_kind {
    CHUNKS_DISTINCT, /* an axis along which every view repeats itself takes no room, and stays whole */
    CHUNKS_DENSE,    /* every element takes room */
    CHUNKS_ROWS      /* likewise, and the last axis is cut only where the others will not do */
} chunks_kind;

typedef struct chunks {
    int rank; /* the axes that chunks_at cuts; CHUNKS_ROWS leaves the last to the caller */
    size_t count;
    size_t extents[WEFT_MAX_RANK];
} chunks;

/* The most that one view's chunk takes. */
size_t chunks_bytes(const weft_device *device);

/* Whether the view's distinct elements take more. */
bool chunks_are_needed(const weft_device *device, const weft_view *view);

/* Cuts so that the chunks of these views lie in long runs of memory. */
chunks chunks_plan(const weft_device *device, chunks_kind kind, size_t count, const weft_view *const *views);

/* The index-th chunk of any view whose first self->rank axes have the planned shape. */
weft_view chunks_at(const chunks *self, const weft_view *view, size_t index);

#endif

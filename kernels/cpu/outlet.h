/* Streams an output that is made in order, in spans of any size and alignment. A streaming store pays only
 * for a whole cache line, so the spans are made on a stage in the L1 cache, which lies on the lines as the
 * output does. The partial lines at either end of a run get plain stores. */
#ifndef KERNELS_CPU_OUTLET_H
#define KERNELS_CPU_OUTLET_H

#include "kernels/cpu/stream.h"

enum { SPAN_BYTES = 512 };

typedef struct outlet_stage {
    _Alignas(CACHE_LINE_BYTES) char bytes[2 * SPAN_BYTES + CACHE_LINE_BYTES];
} outlet_stage;

/* Starts with only `stage` set. That is kept apart so that the rest can live in registers. */
typedef struct outlet {
    outlet_stage *stage;
    uintptr_t line;    /* where the stage's first line belongs */
    size_t first, end; /* of what it holds */
} outlet;

/* Whether the rows of an output are worth streaming through an outlet. */
INLINE bool outlet_suits(plane out, size_t cols, size_t element_bytes) {
    bool adjacent = out.row_stride == (ptrdiff_t)cols;
    return cols * element_bytes >= (adjacent ? 2 * CACHE_LINE_BYTES : STREAM_ROW_BYTES);
}

/* Writes every line that is held to its end, of which there is at least one. */
INLINE void outlet_drain(outlet *out) {
    char *stage = out->stage->bytes, *to = (char *)out->line;
    size_t at = 0;
    if (out->first) {
        at = CACHE_LINE_BYTES;
        memcpy(to + out->first, stage + out->first, at - out->first);
    }
    NO_UNROLL for (; at + CACHE_LINE_BYTES <= out->end; at += CACHE_LINE_BYTES)
        line_stream(to + at, stage + at);
    memcpy(stage, stage + at, CACHE_LINE_BYTES);
    *out = (outlet){out->stage, out->line + at, 0, out->end - at};
}

/* Writes all that is held. stream_end must follow. */
INLINE void outlet_flush(outlet *out) {
    if (out->end >= CACHE_LINE_BYTES)
        outlet_drain(out);
    if (out->end > out->first)
        memcpy((char *)out->line + out->first, out->stage->bytes + out->first, out->end - out->first);
}

/* Where to put the span that belongs at `to`, of at most SPAN_BYTES. It must be there by the next call. */
INLINE void *outlet_span(outlet *out, void *to, size_t bytes) {
    if (__builtin_expect((uintptr_t)to != out->line + out->end, 0)) {
        outlet_flush(out);
        out->first = out->end = (uintptr_t)to % CACHE_LINE_BYTES;
        out->line = (uintptr_t)to - out->first;
    } else if (out->end >= SPAN_BYTES) {
        outlet_drain(out);
    }
    out->end += bytes;
    return out->stage->bytes + out->end - bytes;
}

#endif

/* The chunks in which long host arrays pass through the suite's device. */
#ifndef WEFT_SUITE_HOST_H
#define WEFT_SUITE_HOST_H

#include "suite.h"

/* As the guide gives it. A CPU's are larger, so there the suite's arrays go whole. */
static inline size_t host_chunk_bytes(void) {
    size_t bytes = (size_t)4 << 20;
    while (bytes > suite.info->max_buffer_bytes / 64)
        bytes /= 2;
    return bytes;
}

/* Whether a case can afford hundreds. */
static inline bool host_chunks_are_small(void) {
    return host_chunk_bytes() <= (size_t)64 << 10;
}

#endif

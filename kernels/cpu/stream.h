/* Moving more data than the caches hold. One core's speed is then set by how many cache lines it has on their
 * way at once. Hardware prefetchers follow each page on its own, so kernels walk several pages abreast, and
 * they write with stores that do not read the line first. */
#ifndef KERNELS_CPU_STREAM_H
#define KERNELS_CPU_STREAM_H

#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "kernels/cpu/compiler.h"
#include "kernels/cpu/kernels.h"

enum {
    PAGE_BYTES = 4096,
    CHUNK_BYTES = 16, /* the smallest streaming store, and its alignment, which is also malloc's */
    STREAM_PAGES = 4,
    STREAM_RUN_BYTES = 256,
    STREAM_GROUP_BYTES = STREAM_PAGES * PAGE_BYTES
};

typedef uint8_t chunk __attribute__((vector_size(CHUNK_BYTES)));

/* The offset of the run to visit once `done` bytes have been. It permutes the runs of each whole group. */
INLINE size_t stream_run_at(size_t done) {
    size_t run = done % STREAM_GROUP_BYTES / STREAM_RUN_BYTES;
    return done - done % STREAM_GROUP_BYTES + run % STREAM_PAGES * PAGE_BYTES +
           run / STREAM_PAGES * STREAM_RUN_BYTES;
}

/* `to` is aligned, and stream_end must follow before another thread looks. */
INLINE void chunk_stream(void *to, chunk value) {
#ifdef __SSE2__
    _mm_stream_si128(to, (__m128i)value);
#else
    memcpy(to, &value, sizeof value);
#endif
}

INLINE void stream_end(void) {
#ifdef __SSE2__
    _mm_sfence();
#endif
}

/* These ask for the line `bytes` past an address, which need not exist: into the L2 cache, and the L1. */
INLINE void line_prefetch(const void *base, ptrdiff_t bytes) {
    __builtin_prefetch((const void *)((uintptr_t)base + (uintptr_t)bytes), 0, 2);
}

INLINE void line_prefetch_near(const void *base, ptrdiff_t bytes) {
    __builtin_prefetch((const void *)((uintptr_t)base + (uintptr_t)bytes), 0, 3);
}

#endif

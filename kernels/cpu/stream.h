/* Moving more data than the caches hold. One core's speed is then set by how many cache lines it has on their
 * way at once. Hardware prefetchers follow each page on its own, so kernels walk several pages abreast, and
 * they write with stores that do not read the line first. */
#ifndef KERNELS_CPU_STREAM_H
#define KERNELS_CPU_STREAM_H

#include <string.h>
#if defined(__AVX__)
#include <immintrin.h>
#elif defined(__SSE2__)
#include <emmintrin.h>
#endif

#include "kernels/cpu/compiler.h"
#include "kernels/cpu/kernels.h"

enum {
    PAGE_BYTES = 4096,
    CHUNK_BYTES = 16, /* the smallest streaming store, and its alignment, which is also malloc's */
    STREAM_PAGES = 4,
    STREAM_RUN_BYTES = 128,
    STREAM_ROUND_BYTES = STREAM_PAGES * STREAM_RUN_BYTES,
    STREAM_AHEAD_BYTES = 512, /* how far each of several streams is fetched into the L1 cache */
    STREAM_GROUP_BYTES = STREAM_PAGES * PAGE_BYTES
};

/* Whether streaming stores go to several pages abreast too, which halves the speed of AMD's processors. It
 * changes no result, and is set with the device. */
extern bool stream_stores_abreast;

typedef uint8_t chunk __attribute__((vector_size(CHUNK_BYTES)));

/* The offset of the run to visit once `done` bytes have been. It permutes the runs of each whole group. */
INLINE size_t stream_run_at(size_t done) {
    size_t run = done % STREAM_GROUP_BYTES / STREAM_RUN_BYTES;
    return done - done % STREAM_GROUP_BYTES + run % STREAM_PAGES * PAGE_BYTES +
           run / STREAM_PAGES * STREAM_RUN_BYTES;
}

/* The offset of the run to fetch meanwhile. */
INLINE ptrdiff_t stream_run_ahead(size_t done) {
    return (ptrdiff_t)stream_run_at(done + (size_t)STREAM_PAGES * STREAM_AHEAD_BYTES);
}

/* Whether each of a block's dense rows starts and ends with a cache line. */
INLINE bool plane_is_whole_lines(plane block, size_t rows, size_t cols, size_t element_bytes) {
    size_t steps = cols | (rows > 1 ? stride_size(block.row_stride) : 0);
    return ((uintptr_t)block.data | steps * element_bytes) % CACHE_LINE_BYTES == 0;
}

/* `to` is aligned, and stream_end must follow before another thread looks. */
INLINE void chunk_stream(void *to, chunk value) {
#ifdef __SSE2__
    _mm_stream_si128(to, (__m128i)value);
#else
    memcpy(to, &value, sizeof value);
#endif
}

INLINE chunk chunk_load(const char *from) {
    chunk value;
    memcpy(&value, from, sizeof value);
    return value;
}

/* The same for a cache line. */
INLINE void line_stream(char *to, const char *from) {
#if defined(__AVX512F__)
    _mm512_stream_si512((void *)to, _mm512_loadu_si512(from));
#elif defined(__AVX__)
    UNROLL for (size_t i = 0; i < CACHE_LINE_BYTES / sizeof(__m256i); i++)
        _mm256_stream_si256((__m256i *)to + i, _mm256_loadu_si256((const __m256i *)from + i));
#else
    UNROLL for (size_t at = 0; at < CACHE_LINE_BYTES; at += CHUNK_BYTES)
        chunk_stream(to + at, chunk_load(from + at));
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

/* Asks for every line of a run that starts `ahead` bytes past an address. */
INLINE void run_prefetch(const void *base, ptrdiff_t ahead, size_t bytes) {
    uintptr_t first = (uintptr_t)base + (uintptr_t)ahead;
    for (uintptr_t line = first - first % CACHE_LINE_BYTES; line < first + bytes; line += CACHE_LINE_BYTES)
        line_prefetch((const void *)line, 0);
}

/* Lets a kernel that must read in order have its input come from several pages abreast all the same. */
typedef struct lookahead {
    const void *base; /* of what to fetch, or NULL */
    size_t passed, fetched;
    bool in_order; /* a page at a time after all, for what may be less than a group */
} lookahead;

/* For a block that is read row by row. It fetches nothing unless the block is one long run. */
INLINE lookahead lookahead_over(plane in, size_t rows, size_t cols, size_t element_bytes) {
    bool pays =
        plane_is_one_run(in, rows, cols) && rows * cols * element_bytes >= 2 * (size_t)STREAM_GROUP_BYTES;
    return (lookahead){.base = pays ? (const char *)in.data + STREAM_GROUP_BYTES : NULL};
}

/* For one of some dense rows with gaps between them: the next row, or this one's next page if it is long. */
INLINE lookahead lookahead_from_row(plane in, size_t row, size_t cols, size_t element_bytes) {
    ptrdiff_t step =
        cols * element_bytes > STREAM_GROUP_BYTES ? PAGE_BYTES : in.row_stride * (ptrdiff_t)element_bytes;
    uintptr_t base = (uintptr_t)plane_from(in, row, 0, element_bytes).data + (uintptr_t)step;
    return (lookahead){.base = (const void *)base, .in_order = true};
}

/* The kernel is about to read `bytes` more. */
INLINE void lookahead_pass(lookahead *ahead, size_t bytes) {
    if (!ahead->base)
        return;
    for (ahead->passed += bytes; ahead->fetched < ahead->passed; ahead->fetched += STREAM_ROUND_BYTES) {
        size_t first = ahead->in_order ? ahead->fetched : stream_run_at(ahead->fetched);
        size_t step = ahead->in_order ? STREAM_RUN_BYTES : PAGE_BYTES;
        UNROLL for (size_t at = 0; at < STREAM_ROUND_BYTES; at += CACHE_LINE_BYTES) line_prefetch(
            ahead->base, (ptrdiff_t)(first + at / STREAM_RUN_BYTES * step + at % STREAM_RUN_BYTES));
    }
}

#endif

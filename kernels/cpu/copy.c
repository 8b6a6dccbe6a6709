/* Strided copy. Dense rows are memcpy, and a repeated element is a fill. Elements are only moved, never
 * interpreted. */
#include "kernels/cpu/transpose.h"

enum { SHORT_RUN = 8 };

bool stream_stores_abreast = true;

/* memcpy, with the whole cache lines streamed. */
static void bytes_stream(char *to, const char *from, size_t bytes) {
    size_t at = size_min(bytes, -(uintptr_t)to % CACHE_LINE_BYTES);
    size_t grouped = stream_stores_abreast ? (bytes - at) / STREAM_GROUP_BYTES * STREAM_GROUP_BYTES : 0;
    if (at)
        memcpy(to, from, at);
    for (size_t done = 0; done < grouped; done += STREAM_RUN_BYTES) {
        size_t run = at + stream_run_at(done);
        UNROLL for (size_t line = 0; line < STREAM_RUN_BYTES; line += CACHE_LINE_BYTES) {
            line_prefetch_near(from + at + line, stream_run_ahead(done));
            line_stream(to + run + line, from + run + line);
        }
    }
    for (at += grouped; bytes - at >= CACHE_LINE_BYTES; at += CACHE_LINE_BYTES)
        line_stream(to + at, from + at);
    if (at < bytes)
        memcpy(to + at, from + at, bytes - at);
}

/* The row is at least one chunk long, and starts at a multiple of `size`, as every chunk then does. */
INLINE void row_fill(size_t size, size_t cols, const char *value, char *to, bool stream) {
    char pattern[CHUNK_BYTES];
    UNROLL for (size_t at = 0; at < CHUNK_BYTES; at += size) memcpy(pattern + at, value, size);
    chunk filler = chunk_load(pattern);
    size_t bytes = cols * size, at = -(uintptr_t)to % CHUNK_BYTES;
    if (at)
        memcpy(to, &filler, CHUNK_BYTES);
    for (; stream && at + CHUNK_BYTES <= bytes; at += CHUNK_BYTES)
        chunk_stream(to + at, filler);
    for (; at + CHUNK_BYTES <= bytes; at += CHUNK_BYTES)
        memcpy(to + at, &filler, CHUNK_BYTES);
    if (at < bytes)
        memcpy(to + bytes - CHUNK_BYTES, &filler, CHUNK_BYTES);
}

INLINE void copy_plane_of(size_t size, size_t rows, size_t cols, plane from, plane to, bool stream) {
    bool dense_rows = to.col_stride == 1 && cols * size >= CHUNK_BYTES;
    if (dense_rows && from.col_stride == 1 && stream && cols * size >= STREAM_ROW_BYTES) {
        for (size_t row = 0; row < rows; row++)
            bytes_stream(byte_at(to, row, 0, size), byte_at(from, row, 0, size), cols * size);
    } else if (dense_rows && from.col_stride == 1) {
        for (size_t row = 0; row < rows; row++)
            memcpy(byte_at(to, row, 0, size), byte_at(from, row, 0, size), cols * size);
    } else if (dense_rows && from.col_stride == 0) {
        for (size_t row = 0; row < rows; row++)
            row_fill(size, cols, byte_at(from, row, 0, size), byte_at(to, row, 0, size),
                     stream && cols * size >= STREAM_ROW_BYTES);
    } else if (from.row_stride == 1 &&
               (dense_rows || (cols <= MOST_CHANNELS && cols > 1 && plane_is_one_run(to, rows, cols)))) {
        copy_transposed(size, rows, cols, (plane){from.data, 1, from.col_stride},
                        (plane){to.data, to.row_stride, 1}, stream);
    } else if (cols < SHORT_RUN && rows > cols) {
        copy_elements(size, cols, rows, plane_transpose(from), plane_transpose(to));
    } else {
        copy_elements(size, rows, cols, from, to);
    }
}

void copy_plane(size_t element_bytes, size_t rows, size_t cols, plane from, plane to, bool stream) {
    switch (element_bytes) {
    case 1: copy_plane_of(1, rows, cols, from, to, stream); break;
    case 2: copy_plane_of(2, rows, cols, from, to, stream); break;
    case 4: copy_plane_of(4, rows, cols, from, to, stream); break;
    default: copy_plane_of(8, rows, cols, from, to, stream); break;
    }
    if (stream)
        stream_end();
}

/* Strided copy. Dense rows are memcpy, and a repeated element is a fill. A transposition goes through a tile
 * in the L1 cache, so that both sides move in whole cache lines even when their strides are powers of two,
 * and turns squares of 16 bytes a side in registers. Elements are only moved, never interpreted. */
#include "kernels/cpu/stream.h"

enum {
    SHORT_RUN = 8,
    TILE_RUN_BYTES = 256,
    TILE_RUNS = TRANSPOSE_TILE_BYTES / TILE_RUN_BYTES,
    RUNS_AHEAD = 8
};

typedef uint16_t chunk16 __attribute__((vector_size(CHUNK_BYTES)));
typedef uint32_t chunk32 __attribute__((vector_size(CHUNK_BYTES)));
typedef uint64_t chunk64 __attribute__((vector_size(CHUNK_BYTES)));

INLINE char *byte_at(plane whole, size_t row, size_t col, size_t size) {
    return plane_from(whole, row, col, size).data;
}

INLINE chunk chunk_load(const char *from) {
    chunk value;
    memcpy(&value, from, sizeof value);
    return value;
}

INLINE void line_stream(char *to, const char *from) {
    UNROLL for (size_t at = 0; at < CACHE_LINE_BYTES; at += CHUNK_BYTES)
        chunk_stream(to + at, chunk_load(from + at));
}

/* memcpy, with the whole cache lines streamed. */
static void bytes_stream(char *to, const char *from, size_t bytes) {
    size_t at = size_min(bytes, -(uintptr_t)to % CACHE_LINE_BYTES);
    size_t grouped = (bytes - at) / STREAM_GROUP_BYTES * STREAM_GROUP_BYTES;
    if (at)
        memcpy(to, from, at);
    for (size_t done = 0; done < grouped; done += STREAM_RUN_BYTES) {
        size_t run = at + stream_run_at(done);
        UNROLL for (size_t line = 0; line < STREAM_RUN_BYTES; line += CACHE_LINE_BYTES) {
            line_prefetch_near(from + run + line, STREAM_RUN_BYTES);
            line_stream(to + run + line, from + run + line);
        }
    }
    for (at += grouped; bytes - at >= CACHE_LINE_BYTES; at += CACHE_LINE_BYTES)
        line_stream(to + at, from + at);
    if (at < bytes)
        memcpy(to + at, from + at, bytes - at);
}

#define ZIP_LOW(lane, lanes) ((lane) / 2 + (lane) % 2 * (lanes))
#define ZIP_HIGH(lane, lanes) (ZIP_LOW(lane, lanes) + (lanes) / 2)
#define ZIP(type, lanes, half) (chunk) SHUFFLE(type, (type)a, (type)b, EACH_OF_##lanes(half, lanes))

/* Alternates the elements of the low or the high halves of a and b. */
INLINE chunk chunk_zip(size_t size, chunk a, chunk b, bool high) {
    switch (size) {
    case 1: return high ? ZIP(chunk, 16, ZIP_HIGH) : ZIP(chunk, 16, ZIP_LOW);
    case 2: return high ? ZIP(chunk16, 8, ZIP_HIGH) : ZIP(chunk16, 8, ZIP_LOW);
    case 4: return high ? ZIP(chunk32, 4, ZIP_HIGH) : ZIP(chunk32, 4, ZIP_LOW);
    default: return high ? ZIP(chunk64, 2, ZIP_HIGH) : ZIP(chunk64, 2, ZIP_LOW);
    }
}

/* Each round of zips rotates the bits of an element's (row, column) index by one, so log2(side) swap them. */
INLINE void square_transpose(size_t size, plane from, plane to) {
    size_t side = CHUNK_BYTES / size, rounds = (size_t)__builtin_ctzl(side);
    chunk lines[CHUNK_BYTES], zipped[CHUNK_BYTES];
    UNROLL for (size_t i = 0; i < side; i++) memcpy(&lines[i], byte_at(from, 0, i, size), CHUNK_BYTES);
    UNROLL for (size_t round = 0; round < rounds; round++) {
        UNROLL for (size_t i = 0; i < side; i++) zipped[i] =
            chunk_zip(size, lines[i / 2], lines[i / 2 + side / 2], i % 2);
        UNROLL for (size_t i = 0; i < side; i++) lines[i] = zipped[i];
    }
    UNROLL for (size_t i = 0; i < side; i++) memcpy(byte_at(to, i, 0, size), &lines[i], CHUNK_BYTES);
}

INLINE void copy_elements(size_t size, size_t rows, size_t cols, plane from, plane to) {
    for (size_t row = 0; row < rows; row++)
        for (size_t col = 0; col < cols; col++)
            memcpy(byte_at(to, row, col, size), byte_at(from, row, col, size), size);
}

/* from's row_stride and to's col_stride are 1, and rows and cols are whole squares. */
INLINE void tile_transpose(size_t size, size_t rows, size_t cols, plane from, plane to, bool stream) {
    _Alignas(CACHE_LINE_BYTES) char staged[TRANSPOSE_TILE_BYTES], turned[TILE_RUNS * CHUNK_BYTES];
    plane tile = {staged, 1, (ptrdiff_t)(TILE_RUN_BYTES / size)};
    for (size_t col = 0; col < cols; col++) {
        const char *run = byte_at(from, 0, col, size);
        for (size_t at = 0; at < rows * size; at += CACHE_LINE_BYTES)
            line_prefetch(run + at, RUNS_AHEAD * from.col_stride * (ptrdiff_t)size);
        NO_UNROLL for (size_t at = 0; at < rows * size; at += CHUNK_BYTES)
            memcpy(staged + col * TILE_RUN_BYTES + at, run + at, CHUNK_BYTES);
    }
    size_t side = CHUNK_BYTES / size;
    for (size_t row = 0; row < rows; row += side) {
        plane strip = stream ? (plane){turned, TILE_RUNS, 1} : plane_from(to, row, 0, size);
        for (size_t col = 0; col < cols; col += side)
            square_transpose(size, plane_from(tile, row, col, size), plane_from(strip, 0, col, size));
        for (size_t i = 0; stream && i < side; i++)
            bytes_stream(byte_at(to, row + i, 0, size), byte_at(strip, i, 0, size), cols * size);
    }
}

INLINE void copy_transposed(size_t size, size_t rows, size_t cols, plane from, plane to, bool stream) {
    size_t side = CHUNK_BYTES / size, whole_rows = rows / side * side, whole_cols = cols / side * side;
    size_t tile_rows = TILE_RUN_BYTES / size;
    /* Short or unaligned rows of a tile are mostly partial cache lines. */
    stream = stream && ((uintptr_t)to.data | stride_size(to.row_stride) * size) % CACHE_LINE_BYTES == 0;
    for (size_t col = 0; col < whole_cols; col += TILE_RUNS)
        for (size_t row = 0; row < whole_rows; row += tile_rows)
            tile_transpose(size, size_min(tile_rows, whole_rows - row), size_min(TILE_RUNS, whole_cols - col),
                           plane_from(from, row, col, size), plane_from(to, row, col, size), stream);
    if (whole_cols < cols)
        copy_elements(size, whole_rows, cols - whole_cols, plane_from(from, 0, whole_cols, size),
                      plane_from(to, 0, whole_cols, size));
    if (whole_rows < rows)
        copy_elements(size, rows - whole_rows, cols, plane_from(from, whole_rows, 0, size),
                      plane_from(to, whole_rows, 0, size));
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
    if (dense_rows && from.col_stride == 1 && stream && cols * size >= PAGE_BYTES) {
        for (size_t row = 0; row < rows; row++)
            bytes_stream(byte_at(to, row, 0, size), byte_at(from, row, 0, size), cols * size);
    } else if (dense_rows && from.col_stride == 1) {
        for (size_t row = 0; row < rows; row++)
            memcpy(byte_at(to, row, 0, size), byte_at(from, row, 0, size), cols * size);
    } else if (dense_rows && from.col_stride == 0) {
        for (size_t row = 0; row < rows; row++)
            row_fill(size, cols, byte_at(from, row, 0, size), byte_at(to, row, 0, size), stream);
    } else if (dense_rows && from.row_stride == 1) {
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

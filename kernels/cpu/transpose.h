/* Transposing copies. They go through a tile in the L1 cache, so that both sides move in whole cache lines
 * even when their strides are powers of two, and turn squares of 16 bytes a side in registers. Here from's
 * row_stride and to's col_stride are always 1, and `size` is a constant. */
#ifndef KERNELS_CPU_TRANSPOSE_H
#define KERNELS_CPU_TRANSPOSE_H

#include "kernels/cpu/stream.h"

enum {
    TILE_RUN_BYTES = 256,
    TILE_RUNS = TRANSPOSE_TILE_BYTES / TILE_RUN_BYTES,
    BAND_ROWS = TILE_RUN_BYTES / 2, /* the most, whatever the elements */
    RUNS_AHEAD = 8,
    MOST_CHANNELS = 4
};

typedef uint16_t chunk16 __attribute__((vector_size(CHUNK_BYTES)));
typedef uint32_t chunk32 __attribute__((vector_size(CHUNK_BYTES)));
typedef uint64_t chunk64 __attribute__((vector_size(CHUNK_BYTES)));

INLINE char *byte_at(plane whole, size_t row, size_t col, size_t size) {
    return plane_from(whole, row, col, size).data;
}

INLINE void copy_elements(size_t size, size_t rows, size_t cols, plane from, plane to) {
    for (size_t row = 0; row < rows; row++)
        for (size_t col = 0; col < cols; col++)
            memcpy(byte_at(to, row, col, size), byte_at(from, row, col, size), size);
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

#define UNZIP_EVEN(lane, unused) (2 * (lane))
#define UNZIP_ODD(lane, unused) (2 * (lane) + 1)

/* Takes every other element of a and then of b, which undoes a zip. */
INLINE chunk chunk_unzip(size_t size, chunk a, chunk b, bool odd) {
    switch (size) {
    case 1: return odd ? ZIP(chunk, 16, UNZIP_ODD) : ZIP(chunk, 16, UNZIP_EVEN);
    case 2: return odd ? ZIP(chunk16, 8, UNZIP_ODD) : ZIP(chunk16, 8, UNZIP_EVEN);
    case 4: return odd ? ZIP(chunk32, 4, UNZIP_ODD) : ZIP(chunk32, 4, UNZIP_EVEN);
    default: return odd ? ZIP(chunk64, 2, UNZIP_ODD) : ZIP(chunk64, 2, UNZIP_EVEN);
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

/* Streams a run of a row. The line before `run` is free. The part of a line at the run's end waits in `held`
 * for the next run, which is at least a line long unless it is the last. */
INLINE void run_stream(char *to, char *run, size_t bytes, char *held, bool first, bool last) {
    ptrdiff_t at = -(ptrdiff_t)((uintptr_t)to % CACHE_LINE_BYTES), end = (ptrdiff_t)bytes;
    if (at && first) {
        at += CACHE_LINE_BYTES;
        memcpy(to, run, size_min((size_t)at, bytes));
    } else if (at) {
        memcpy(run - CACHE_LINE_BYTES, held, CACHE_LINE_BYTES);
    }
    NO_UNROLL for (; at + CACHE_LINE_BYTES <= end; at += CACHE_LINE_BYTES) line_stream(to + at, run + at);
    if (at < end && last)
        memcpy(to + at, run + at, (size_t)(end - at));
    else if (at < end)
        memcpy(held, run + bytes - CACHE_LINE_BYTES, CACHE_LINE_BYTES);
}

/* One tile high. rows and cols are whole squares. */
INLINE void band_transpose(size_t size, size_t rows, size_t cols, plane from, plane to, bool stream) {
    _Alignas(CACHE_LINE_BYTES) char staged[TRANSPOSE_TILE_BYTES], held[BAND_ROWS][CACHE_LINE_BYTES],
        turned[(CACHE_LINE_BYTES + TILE_RUNS) * CHUNK_BYTES];
    plane tile = {staged, 1, (ptrdiff_t)(TILE_RUN_BYTES / size)};
    plane stage = {turned + CACHE_LINE_BYTES, (ptrdiff_t)(CACHE_LINE_BYTES / size + TILE_RUNS), 1};
    size_t side = CHUNK_BYTES / size, share = size_divide_up(TILE_RUNS, rows / side);

    for (size_t left = 0; left < cols; left += TILE_RUNS) {
        size_t width = size_min(TILE_RUNS, cols - left), fetched = left + width,
               fetch_end = size_min(fetched + TILE_RUNS, cols);
        for (size_t col = 0; col < width; col++) {
            const char *run = byte_at(from, 0, left + col, size);
            if (left == 0)
                run_prefetch(run, RUNS_AHEAD * from.col_stride * (ptrdiff_t)size, rows * size);
            NO_UNROLL for (size_t at = 0; at < rows * size; at += CHUNK_BYTES)
                memcpy(staged + col * TILE_RUN_BYTES + at, run + at, CHUNK_BYTES);
        }
        for (size_t row = 0; row < rows; row += side) {
            /* Each strip fetches its share of the next tile. */
            for (size_t end = size_min(fetched + share, fetch_end); fetched < end; fetched++)
                run_prefetch(byte_at(from, 0, fetched, size), 0, rows * size);
            for (size_t i = 0; !stream && left + width < cols && i < side; i++)
                run_prefetch(byte_at(to, row + i, left + width, size), 0, width * size);
            plane strip = stream ? stage : plane_from(to, row, left, size);
            for (size_t col = 0; col < width; col += side)
                square_transpose(size, plane_from(tile, row, col, size), plane_from(strip, 0, col, size));
            for (size_t i = 0; stream && i < side; i++)
                run_stream(byte_at(to, row + i, left, size), byte_at(strip, i, 0, size), width * size,
                           held[row + i], left == 0, left + width == cols);
        }
    }
}

/* Parts a few interleaved channels into rows, or joins such columns, two chunks of each at a time. Returns
 * how many elements of each it moved. A round of zips doubles an element's index, modulo one less than their
 * number, so log2(count) rounds take index i channels + c to c count + i. Unzips take it back. */
INLINE size_t channels_move(size_t size, size_t channels, bool join, char *mixed, plane apart,
                            size_t length) {
    size_t count = 2 * (size_t)CHUNK_BYTES / size, rounds = (size_t)__builtin_ctzl(count), at = 0;
    for (; at + count <= length; at += count) {
        chunk now[2 * MOST_CHANNELS], next[2 * MOST_CHANNELS];
        char *together = mixed + at * channels * size;
        UNROLL for (size_t i = 0; i < 2 * channels; i++) now[i] = chunk_load(
            join ? byte_at(apart, i / 2, at, size) + i % 2 * CHUNK_BYTES : together + i * CHUNK_BYTES);
        UNROLL for (size_t round = 0; round < rounds; round++) {
            UNROLL for (size_t i = 0; i < 2 * channels; i++) next[i] =
                join ? chunk_unzip(size, now[i % channels * 2], now[i % channels * 2 + 1], i / channels)
                     : chunk_zip(size, now[i / 2], now[i / 2 + channels], i % 2);
            UNROLL for (size_t i = 0; i < 2 * channels; i++) now[i] = next[i];
        }
        UNROLL for (size_t i = 0; i < 2 * channels; i++)
            memcpy(join ? together + i * CHUNK_BYTES : byte_at(apart, i / 2, at, size) + i % 2 * CHUNK_BYTES,
                   &now[i], CHUNK_BYTES);
    }
    return at;
}

INLINE size_t channels_move_any(size_t size, size_t channels, bool join, char *mixed, plane apart,
                                size_t length) {
    if (channels == 2)
        return channels_move(size, 2, join, mixed, apart, length);
    if (channels == 3)
        return channels_move(size, 3, join, mixed, apart, length);
    return channels_move(size, MOST_CHANNELS, join, mixed, apart, length);
}

INLINE void copy_transposed(size_t size, size_t rows, size_t cols, plane from, plane to, bool stream) {
    size_t side = CHUNK_BYTES / size, whole_rows = rows / side * side, whole_cols = cols / side * side;
    if (rows > 1 && rows <= MOST_CHANNELS && from.col_stride == (ptrdiff_t)rows) {
        whole_rows = rows;
        whole_cols = channels_move_any(size, rows, false, from.data, to, cols);
    } else if (cols > 1 && cols <= MOST_CHANNELS && to.row_stride == (ptrdiff_t)cols) {
        whole_rows = channels_move_any(size, cols, true, to.data, plane_transpose(from), rows);
        whole_cols = cols;
    } else {
        /* Short rows would be mostly partial cache lines. */
        stream = stream &&
                 (cols * size >= 2 * (size_t)TILE_RUN_BYTES || plane_is_whole_lines(to, rows, cols, size));
        size_t band_rows = size_min(BAND_ROWS, TILE_RUN_BYTES / size);
        for (size_t row = 0; row < whole_rows; row += band_rows)
            band_transpose(size, size_min(band_rows, whole_rows - row), whole_cols,
                           plane_from(from, row, 0, size), plane_from(to, row, 0, size), stream);
    }
    if (whole_cols < cols)
        copy_elements(size, whole_rows, cols - whole_cols, plane_from(from, 0, whole_cols, size),
                      plane_from(to, 0, whole_cols, size));
    if (whole_rows < rows)
        copy_elements(size, rows - whole_rows, cols, plane_from(from, whole_rows, 0, size),
                      plane_from(to, whole_rows, 0, size));
}

#endif

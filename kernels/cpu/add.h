/* out = a + b. Dense rows, and rows where an input repeats one value, go a vector at a time, and all others
 * an element at a time. Each element is read before it is written, so `out` may be an input. */
#ifndef KERNELS_CPU_ADD_H
#define KERNELS_CPU_ADD_H

#include "kernels/cpu/combine.h"

INLINE vector add_operand(const element *row, bool repeats, size_t at, size_t count) {
    return repeats ? vector_splat(*row) : vector_gather(row + at, 1, count, vector_splat(0));
}

INLINE vector add_vector(const element *a, const element *b, bool b_repeats, size_t at, size_t count) {
    return vector_combine(WEFT_SUM, add_operand(a, false, at, count), add_operand(b, b_repeats, at, count));
}

/* Streams as many whole groups as fit between `start` and `cols`, and returns where they end. */
INLINE size_t add_groups(const element *a, const element *b, bool b_repeats, element *out, size_t start,
                         size_t cols) {
    size_t bytes = (cols - start) * sizeof(element) / STREAM_GROUP_BYTES * STREAM_GROUP_BYTES;
    for (size_t done = 0; done < bytes; done += STREAM_RUN_BYTES) {
        size_t run = start + stream_run_at(done) / sizeof(element);
        UNROLL for (size_t i = 0; i < STREAM_RUN_BYTES / sizeof(element); i += LANES) {
            if (i % LINE_ELEMENTS == 0)
                line_prefetch_near(a + run + i, STREAM_RUN_BYTES);
            if (i % LINE_ELEMENTS == 0 && !b_repeats)
                line_prefetch_near(b + run + i, STREAM_RUN_BYTES);
            vector_stream(out + run + i, add_vector(a, b, b_repeats, run + i, LANES));
        }
    }
    return start + bytes / sizeof(element);
}

INLINE void add_row(const element *a, const element *b, bool b_repeats, element *out, size_t cols,
                    bool stream) {
    size_t at = 0;
    if (cols >= 8 * LANES) {
        /* Stores that straddle cache lines cost double. */
        at = -(uintptr_t)out % sizeof(vector) / sizeof(element);
        if (at)
            vector_scatter(out, 1, at, add_vector(a, b, b_repeats, 0, at));
        if (stream)
            at = add_groups(a, b, b_repeats, out, at, cols);
        for (; stream && at + LANES <= cols; at += LANES)
            vector_stream(out + at, add_vector(a, b, b_repeats, at, LANES));
    }
    for (; at + LANES <= cols; at += LANES)
        vector_store(out + at, add_vector(a, b, b_repeats, at, LANES));
    if (at < cols)
        vector_scatter(out + at, 1, cols - at, add_vector(a, b, b_repeats, at, cols - at));
}

static void add_plane(const add_block *block) {
    bool swap = block->a.col_stride == 0;
    plane a = swap ? block->b : block->a, b = swap ? block->a : block->b, out = block->out;
    size_t rows = block->rows, cols = block->cols;
    bool stream = block->stream, dense = a.col_stride == 1 && out.col_stride == 1 && 4 * cols >= LANES;

    for (size_t row = 0; row < rows; row++) {
        if (dense && b.col_stride == 1) {
            add_row(element_at(a, row, 0), element_at(b, row, 0), false, element_at(out, row, 0), cols,
                    stream);
        } else if (dense && b.col_stride == 0) {
            add_row(element_at(a, row, 0), element_at(b, row, 0), true, element_at(out, row, 0), cols,
                    stream);
        } else {
            for (size_t col = 0; col < cols; col++)
                *element_at(out, row, col) =
                    element_combine(WEFT_SUM, *element_at(a, row, col), *element_at(b, row, col));
        }
    }
    if (stream)
        stream_end();
}

#endif

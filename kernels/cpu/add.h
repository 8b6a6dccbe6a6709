/* out = a + b. Dense rows, and rows where an input repeats one value, go a vector at a time, and all others
 * an element at a time. Each element is read before it is written, so `out` may be an input. */
#ifndef KERNELS_CPU_ADD_H
#define KERNELS_CPU_ADD_H

#include "kernels/cpu/combine.h"
#include "kernels/cpu/outlet.h"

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
        ptrdiff_t ahead = stream_run_ahead(done);
        UNROLL for (size_t i = 0; i < STREAM_RUN_BYTES / sizeof(element); i += LANES) {
            if (i % LINE_ELEMENTS == 0)
                line_prefetch_near(a + start + i, ahead);
            if (i % LINE_ELEMENTS == 0 && !b_repeats)
                line_prefetch_near(b + start + i, ahead);
            vector_stream(out + run + i, add_vector(a, b, b_repeats, run + i, LANES));
        }
    }
    return start + bytes / sizeof(element);
}

/* From `at` to `end`, with plain stores. */
INLINE void add_span(const element *a, const element *b, bool b_repeats, element *out, size_t at,
                     size_t end) {
    for (; at + LANES <= end; at += LANES)
        vector_store(out + at, add_vector(a, b, b_repeats, at, LANES));
    if (at < end)
        vector_scatter(out + at, 1, end - at, add_vector(a, b, b_repeats, at, end - at));
}

INLINE void add_row(const element *a, const element *b, bool b_repeats, element *out, size_t cols,
                    bool stream) {
    size_t at = 0;
    if (cols >= 8 * LANES) {
        /* Stores that straddle cache lines cost double. */
        at = -(uintptr_t)out % CACHE_LINE_BYTES / sizeof(element);
        add_span(a, b, b_repeats, out, 0, at);
        if (stream && stream_stores_abreast)
            at = add_groups(a, b, b_repeats, out, at, cols);
        for (size_t end = cols - (cols - at) % LINE_ELEMENTS; stream && at < end; at += LANES)
            vector_stream(out + at, add_vector(a, b, b_repeats, at, LANES));
    }
    add_span(a, b, b_repeats, out, at, cols);
}

/* For rows that stream, but are too short to be read several pages abreast. */
INLINE void add_rows_staged(const add_block *block, bool b_repeats) {
    size_t rows = block->rows, cols = block->cols;
    outlet_stage stage;
    outlet out = {.stage = &stage};
    lookahead a_ahead = lookahead_over(block->a, rows, cols, sizeof(element));
    lookahead b_ahead = lookahead_over(block->b, rows, cols, sizeof(element));
    for (size_t row = 0; row < rows; row++) {
        for (size_t at = 0; at < cols; at += SPAN_BYTES / sizeof(element)) {
            size_t bytes = size_min(SPAN_BYTES, (cols - at) * sizeof(element));
            lookahead_pass(&a_ahead, bytes);
            lookahead_pass(&b_ahead, bytes);
            add_span(element_at(block->a, row, at), element_at(block->b, row, at), b_repeats,
                     outlet_span(&out, element_at(block->out, row, at), bytes), 0, bytes / sizeof(element));
        }
    }
    outlet_flush(&out);
}

INLINE void add_dense_as(const add_block *block, bool b_repeats) {
    bool stream = block->stream && outlet_suits(block->out, block->cols, sizeof(element));
    if (stream && block->cols * sizeof(element) < 2 * (size_t)STREAM_GROUP_BYTES) {
        add_rows_staged(block, b_repeats);
        return;
    }
    for (size_t row = 0; row < block->rows; row++)
        add_row(element_at(block->a, row, 0), element_at(block->b, row, 0), b_repeats,
                element_at(block->out, row, 0), block->cols, stream);
}

/* The col_strides of a and out are 1, and b's is 1 or 0. */
OUTLINE void add_dense(add_block block) {
    if (block.b.col_stride)
        add_dense_as(&block, false);
    else
        add_dense_as(&block, true);
}

/* Narrow rows that lie end to end, plus one row for them all, as in moving points by an offset. With that row
 * written out many times, they are fewer and longer rows. */
INLINE bool add_widens(add_block block) {
    size_t row_bytes = block.cols * sizeof(element);
    return block.b.row_stride == 0 && 4 * row_bytes <= SPAN_BYTES && block.rows * row_bytes > SPAN_BYTES &&
           plane_is_one_run(block.a, block.rows, block.cols) &&
           plane_is_one_run(block.out, block.rows, block.cols);
}

OUTLINE void add_widened(add_block block) {
    element pattern[SPAN_BYTES / sizeof(element)];
    size_t times = SPAN_BYTES / sizeof(element) / block.cols;
    add_block wide = block;
    wide.rows /= times;
    wide.cols *= times;
    wide.a.row_stride = wide.out.row_stride = (ptrdiff_t)wide.cols;
    wide.b = (plane){pattern, 0, 1};
    for (size_t time = 0; time < times; time++)
        NO_UNROLL for (size_t col = 0; col < block.cols; col++) pattern[time * block.cols + col] =
            *element_at(block.b, 0, col);
    add_dense(wide);
    add_span(element_at(wide.a, wide.rows, 0), pattern, false, element_at(wide.out, wide.rows, 0), 0,
             block.rows % times * block.cols);
}

static void add_plane(const add_block *given) {
    /* An input that repeats is taken as b. */
    bool swap = given->a.col_stride == 0 || (given->a.row_stride == 0 && given->b.col_stride != 0);
    add_block block = *given;
    block.a = swap ? given->b : given->a;
    block.b = swap ? given->a : given->b;
    bool dense = block.a.col_stride == 1 && block.out.col_stride == 1 &&
                 (block.b.col_stride == 1 || block.b.col_stride == 0);

    if (add_widens(block)) {
        add_widened(block);
    } else if (dense && 4 * block.cols >= LANES) {
        add_dense(block);
    } else {
        for (size_t row = 0; row < block.rows; row++)
            for (size_t col = 0; col < block.cols; col++)
                *element_at(block.out, row, col) =
                    element_combine(WEFT_SUM, *element_at(block.a, row, col), *element_at(block.b, row, col));
    }
    if (block.stream)
        stream_end();
}

#endif

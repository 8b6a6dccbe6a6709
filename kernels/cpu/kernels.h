/* What the cpu kernels offer their launchers. A kernel works on one block, on the calling thread, and
 * expects the default floating-point mode. Strides count elements, and no block is empty. */
#ifndef KERNELS_CPU_KERNELS_H
#define KERNELS_CPU_KERNELS_H

#include <weft/builtins.h>

#include "common/size.h"

enum {
    CACHE_LINE_BYTES = 64,
    TRANSPOSE_TILE_BYTES = 16384, /* what a transposition holds in the L1 cache at once */
    STREAM_ROW_BYTES = 4096,   /* a shorter run, streamed alone, leaves too many cache lines partly written */
    COLUMN_PANEL_BYTES = 4096, /* the most rows, as bytes, that a *_columns kernel takes */
    MATMUL_TILE_ROWS = 6,
    MATMUL_PACKED_ROWS = 8 * MATMUL_TILE_ROWS
};

typedef struct plane {
    void *data;
    ptrdiff_t row_stride, col_stride;
} plane;

/* The part of a plane that starts at an element. */
static inline plane plane_from(plane whole, size_t row, size_t col, size_t element_bytes) {
    ptrdiff_t at = (ptrdiff_t)row * whole.row_stride + (ptrdiff_t)col * whole.col_stride;
    whole.data = (char *)whole.data + at * (ptrdiff_t)element_bytes;
    return whole;
}

static inline plane plane_transpose(plane whole) {
    return (plane){whole.data, whole.col_stride, whole.row_stride};
}

/* Whether a block's elements lie end to end, row after row. */
static inline bool plane_is_one_run(plane block, size_t rows, size_t cols) {
    return block.col_stride == 1 && (rows == 1 || block.row_stride == (ptrdiff_t)cols);
}

typedef struct add_block {
    size_t rows, cols;
    plane a, b, out;
    bool stream; /* out may be written around the caches */
} add_block;

/* out.col_stride is not used. */
typedef struct reduce_block {
    weft_op op;
    size_t rows, length;
    plane in, out;
    bool fetch; /* `in` is not likely to be in the cache */
} reduce_block;

/* Room for one element of any type. */
typedef struct any_element {
    unsigned char bytes[8];
} any_element;

/* The elements of a row so far, combined. For a float sum, `low` holds what rounding dropped from `high`. */
typedef struct scan_carry {
    any_element high, low;
} scan_carry;

typedef struct scan_block {
    weft_op op;
    weft_scan_kind kind;
    size_t rows, length;
    plane in, out;
    bool fetch;  /* `in` is not likely to be in the cache */
    bool stream; /* out may be written around the caches */
    /* For scan_rows alone: */
    const scan_carry *carry; /* of what comes before the block in its one row, or NULL */
    const void *ahead;       /* a dense row of `length` to fetch into the cache meanwhile, or NULL */
} scan_block;

typedef struct matmul_block {
    size_t m, n, k;
    double alpha, beta;
    plane a, b, c;
    size_t depth; /* how much of k is summed at a time */
    /* Working memory, aligned to a cache line. With n rounded up to whole tiles: */
    void *packed_a;  /* MATMUL_PACKED_ROWS x depth, or NULL if a's col_stride is 1 */
    void *packed_b;  /* depth x n, or depth x one tile if b_in_place */
    void *sums;      /* m x n, or NULL if k <= depth, or if beta is 0 and c's col_stride is 1 */
    bool b_in_place; /* b's col_stride is 1, and packing it would not pay */
} matmul_block;

/* Products that are alike but for their addresses. */
typedef struct matmul_series {
    size_t count;
    ptrdiff_t a_stride, b_stride, c_stride;
} matmul_series;

/* The kernels for one element type on one tier. */
typedef struct kernel_set {
    size_t element_bytes;
    void (*add)(const add_block *block);

    /* *_rows put neighbouring elements of a row in one vector, and *_columns neighbouring rows. Either
     * way the values of other rows change no row's result, and in a scan nor does their number. */
    void (*reduce_rows)(const reduce_block *block);
    void (*reduce_columns)(const reduce_block *block);
    void (*scan_rows)(const scan_block *block);
    void (*scan_columns)(const scan_block *block);
    /* Takes in the total of a row's next piece. The first piece overwrites the carry. */
    void (*scan_carry_add)(weft_op op, scan_carry *carry, const any_element *total, bool first);

    /* For floats alone. An element of c depends on k and depth, but not on m, n or its place. */
    size_t matmul_tile_cols;
    void (*matmul_tiles)(const matmul_block *block);
    /* The rest need no depth and no working memory. */
    void (*matmul_tiny)(const matmul_block *first, const matmul_series *series);
    void (*matmul_dots)(const matmul_block *block); /* a's col_stride and b's row_stride are 1 */
    /* NULL, unless the tier has no fused multiply-add and the others therefore round twice. */
    void (*matmul_emulated)(const matmul_block *block);
    /* Takes for a b the sum of the k dense m x n matrices at `sums`, and reads neither a nor b. */
    void (*matmul_join)(const matmul_block *block);
} kernel_set;

/* Dense, of two different float types, and sharing no byte. */
typedef struct convert_block {
    weft_dtype from_dtype, to_dtype;
    const void *from;
    void *to;
    size_t count;
    bool stream; /* `to` may be written around the caches */
} convert_block;

typedef void convert_kernel(const convert_block *block);

/* The planes share no byte. element_bytes is 1, 2, 4 or 8. With `stream`, `to` may be written around the
 * caches. The same code serves every tier. */
void copy_plane(size_t element_bytes, size_t rows, size_t cols, plane from, plane to, bool stream);

#endif

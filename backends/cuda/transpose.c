#include "backends/cuda/transpose.h"

#include <stdlib.h>

enum {
    WORD_BYTES = 4,
    AREA_MIN = 256,  /* of a matrix, for a tile to be worth its idle threads */
    TILE_SHIFT = 13, /* of its words; one less for elements that are larger than WORD_BYTES */
    /* Of a tile's height in words: the usual one, and the most for a tile that takes whole columns. */
    DOWN_SHIFT = 5,
    WHOLE_DOWN_SHIFT = 7
};

_Static_assert(1 << TILE_SHIFT <= TRANSPOSE_THREADS_MAX * TRANSPOSE_ITEMS, "a block takes a tile");

int transpose_axis(const copy_params *copy) {
    const int64_t *strides = copy->from.strides;
    int inner = copy->axes.rank - 1, best = inner;
    for (int axis = 0; axis < inner; axis++)
        if (strides[axis] != 0 && llabs(strides[axis]) < llabs(strides[best]) &&
            copy->axes.shape[axis] * copy->axes.shape[inner] >= AREA_MIN)
            best = axis;
    return best != inner ? best : -1;
}

static kernel_operand as_matrices(kernel_operand operand, int down, int across) {
    operand.row_stride = operand.strides[down];
    operand.col_stride = operand.strides[across];
    operand.strides[down] = operand.strides[across] = 0;
    return operand;
}

/* Moves small elements a word at a time, if alignment allows. Returns how many share a word. */
static unsigned pack_into_words(transpose_params *p, size_t size) {
    kernel_operand *from = &p->copy.from, *to = &p->copy.to;
    uint64_t counts = p->rows | p->cols | (uint64_t)(from->col_stride | to->row_stride);
    for (int axis = 0; axis < p->copy.axes.rank; axis++)
        counts |= (uint64_t)(from->strides[axis] | to->strides[axis]);
    if (size >= WORD_BYTES || from->row_stride != 1 || to->col_stride != 1 ||
        (from->address | to->address | counts * size) % WORD_BYTES != 0)
        return 1;
    int64_t factor = WORD_BYTES / (int64_t)size;
    from->col_stride /= factor;
    to->row_stride /= factor;
    for (int axis = 0; axis < p->copy.axes.rank; axis++) {
        from->strides[axis] /= factor;
        to->strides[axis] /= factor;
    }
    return (unsigned)factor;
}

/* Of the least power of two that is at least `count`. */
static unsigned shift_to_cover(uint64_t count) {
    return count > 1 ? 64 - (unsigned)__builtin_clzll(count - 1) : 0;
}

/* A tile is wide, since a piece of a row that starts or ends inside a sector costs much more to write than
 * one of a column does to read. It is no larger than the matrix needs. Returns the block's threads. */
static unsigned shape_tile(transpose_params *p, size_t size, unsigned per_word) {
    unsigned both = TILE_SHIFT - (per_word == 4 ? 2 : per_word == 2 || size > WORD_BYTES ? 1 : 0);
    unsigned down = shift_to_cover(p->rows / per_word), across = shift_to_cover(p->cols / per_word);
    p->across_shift = (uint32_t)lesser(across, both - (down <= WHOLE_DOWN_SHIFT ? down : DOWN_SHIFT));
    p->down_shift = (uint32_t)lesser(down, both - p->across_shift);
    while (per_word << p->down_shift << p->across_shift < WARP * TRANSPOSE_ITEMS)
        p->down_shift++;

    /* A warp writes one row or more at once, and its reads of them must fall in different banks. */
    unsigned cols = per_word << p->across_shift, height = 1u << p->down_shift;
    p->pitch = height + (height == 1 ? 0 : cols < WARP ? WARP / cols : 1);
    return cols * height / TRANSPOSE_ITEMS;
}

weft_status transpose_submit(const weft_call *call, const copy_params *copy, size_t element_bytes, int axis) {
    static const char *const alone[] = {[1] = "1", [2] = "2", [4] = "4", [8] = "8"};
    static const char *const in_words[] = {[1] = "1_in_4", [2] = "2_in_4"};
    int inner = copy->axes.rank - 1;
    transpose_params p = {
        .copy = {copy->axes, as_matrices(copy->from, axis, inner), as_matrices(copy->to, axis, inner)},
        .rows = copy->axes.shape[axis],
        .cols = copy->axes.shape[inner]};
    p.copy.axes.shape[axis] = p.copy.axes.shape[inner] = 1;

    unsigned per_word = pack_into_words(&p, element_bytes), threads = shape_tile(&p, element_bytes, per_word);
    uint64_t tiles = divide_up(p.rows, (uint64_t)per_word << p.down_shift) *
                     divide_up(p.cols, (uint64_t)per_word << p.across_shift);
    launch grid = {.kernel = {embedded_transpose_sm_50_ptx, "transpose",
                              (per_word > 1 ? in_words : alone)[element_bytes], 0},
                   .blocks = copy->axes.count / p.rows / p.cols * tiles,
                   .threads = threads,
                   .shared_bytes =
                       (per_word << p.across_shift) * p.pitch * per_word * (unsigned)element_bytes};
    return launch_submit(call, &grid, &p);
}

#include "backends/cuda/transpose.h"

#include <stdlib.h>

enum {
    WORD_BYTES = 4,
    AREA_MIN = 256, /* of a matrix, for a tile to be worth its idle threads */
    /* Of a tile's height in words: the usual one, and the most for a tile that takes whole columns. */
    USUAL_DOWN = 32,
    WHOLE_DOWN_MAX = 128
};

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

/* The least power of two that is at least `count`. */
static uint64_t power_to_cover(uint64_t count) {
    return count > 1 ? UINT64_C(2) << (63 - __builtin_clzll(count - 1)) : 1;
}

/* A tile is wide, since a piece of a row that starts or ends inside a sector costs much more to write than
 * one of a column does to read. It is no larger than the matrix needs. Returns the block's threads. */
static unsigned shape_tile(transpose_params *p, size_t size, unsigned per_word) {
    unsigned items = TRANSPOSE_ITEMS(size * per_word);
    /* Elements larger than a word take half a block, or their tile would not fit in shared memory. */
    unsigned words = items * TRANSPOSE_THREADS_MAX / (size > WORD_BYTES ? 2 : 1);
    uint64_t area = words / per_word; /* words down times words across */
    uint64_t down = power_to_cover(p->rows / per_word), across = power_to_cover(p->cols / per_word);
    uint64_t usual_down = size * per_word == 1 ? 2 * USUAL_DOWN : USUAL_DOWN;
    across = size_min(across, area / (down <= WHOLE_DOWN_MAX ? down : usual_down));
    down = size_min(down, area / across);
    while (per_word * down * across < (uint64_t)WARP * items)
        down *= 2;
    p->down_shift = (uint32_t)__builtin_ctzll(down);
    p->across_shift = (uint32_t)__builtin_ctzll(across);

    /* A warp writes one row or more at once, and its reads of them must fall in different banks. */
    uint64_t cols = per_word * across, in_a_bank = size_divide_up(WORD_BYTES, size * per_word);
    uint64_t padding = down <= in_a_bank ? 0 : size_divide_up(WARP, cols) * in_a_bank;
    p->pitch = (uint32_t)(down + padding);
    return (unsigned)(cols * down / items);
}

/* Whether the matrices fill enough of transpose_bytes's tiles, which have one shape. */
static bool suits_byte_tiles(const transpose_params *p) {
    return p->copy.from.row_stride == 1 && p->copy.to.col_stride == 1 &&
           p->rows / 2 >= TRANSPOSE_BYTES_ROWS && p->cols / 2 >= TRANSPOSE_BYTES_COLS;
}

static weft_status submit_byte_tiles(const weft_call *call, transpose_params *p, uint64_t matrices) {
    launch grid = {.kernel = {embedded_transpose_bytes_sm_50_ptx, "transpose", "bytes", 0},
                   .blocks = matrices * size_divide_up(p->rows, TRANSPOSE_BYTES_ROWS) *
                             size_divide_up(p->cols + WORD_BYTES - 1, TRANSPOSE_BYTES_COLS),
                   .threads = TRANSPOSE_THREADS_MAX};
    return launch_submit(call, &grid, p);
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

    uint64_t matrices = copy->axes.count / p.rows / p.cols;
    unsigned per_word = pack_into_words(&p, element_bytes);
    if (element_bytes * per_word == 1 && suits_byte_tiles(&p))
        return submit_byte_tiles(call, &p, matrices);
    unsigned threads = shape_tile(&p, element_bytes, per_word);
    uint64_t tiles = size_divide_up(p.rows, (uint64_t)per_word << p.down_shift) *
                     size_divide_up(p.cols, (uint64_t)per_word << p.across_shift);
    launch grid = {.kernel = {embedded_transpose_sm_50_ptx, "transpose",
                              (per_word > 1 ? in_words : alone)[element_bytes], 0},
                   .blocks = matrices * tiles,
                   .threads = threads,
                   .shared_bytes =
                       (per_word << p.across_shift) * p.pitch * per_word * (unsigned)element_bytes};
    return launch_submit(call, &grid, &p);
}

#include "backends/cpu/grid.h"

#include "backends/cpu/device.h"
#include "backends/cpu/workers.h"

enum {
    TINY_PLANE = 32, /* elements; finding such a plane would cost more than its work */
    FEWEST_COLUMNS = 4,
    FEWEST_BAND_ROWS = 16,
    NARROW_CELL_BYTES = 8192, /* narrow cells may be walked once for each column, so they fit the L1 cache */
};

static void grid_start(grid *out, size_t element_bytes, const weft_axes *axes, size_t operand_count,
                       const weft_operand *const *operands) {
    out->element_bytes = element_bytes;
    out->repeats = *axes;
    out->operand_count = operand_count;
    for (size_t i = 0; i < operand_count; i++) {
        out->operands[i] = *operands[i];
        out->operand_bytes[i] = element_bytes;
    }
}

/* Makes one of the repeats the columns or the rows, and returns its length. An axis of length 1 remains when
 * no other does. */
static size_t grid_take_axis(grid *whole, int32_t axis, bool as_cols) {
    weft_axes *repeats = &whole->repeats;
    size_t length = repeats->shape[axis];
    for (size_t i = 0; i < whole->operand_count; i++) {
        weft_operand *operand = &whole->operands[i];
        *(as_cols ? &operand->col_stride : &operand->row_stride) = operand->strides[axis];
        for (int32_t later = axis + 1; later < repeats->rank; later++)
            operand->strides[later - 1] = operand->strides[later];
    }
    for (int32_t later = axis + 1; later < repeats->rank; later++)
        repeats->shape[later - 1] = repeats->shape[later];
    if (repeats->rank > 1) {
        repeats->rank--;
        repeats->count /= length;
    } else {
        repeats->count = repeats->shape[0] = 1;
    }
    return length;
}

/* The repeat along which the operand's elements lie closest, if that is closer than along a row; else -1. */
static int32_t grid_closer_axis(const grid *whole, const weft_operand *operand) {
    int32_t closest = -1;
    size_t distance = stride_size(operand->col_stride);
    for (int32_t axis = 0; axis < whole->repeats.rank; axis++) {
        size_t stride = stride_size(operand->strides[axis]);
        if (whole->repeats.shape[axis] > 1 && stride && stride < distance) {
            closest = axis;
            distance = stride;
        }
    }
    return closest;
}

/* Chooses the rows. Returns whether they run along an axis that is closer for some input. */
static bool grid_take_rows(grid *whole) {
    const weft_axes *repeats = &whole->repeats;
    int32_t closer = -1;
    for (size_t i = 0; closer < 0 && i + 1 < whole->operand_count; i++)
        closer = grid_closer_axis(whole, &whole->operands[i]);
    int32_t chosen = closer >= 0 ? closer : repeats->rank - 1;
    for (int32_t axis = repeats->rank - 1; axis >= 0; axis--)
        if (repeats->shape[chosen] * whole->cols < TINY_PLANE &&
            repeats->shape[axis] > repeats->shape[chosen])
            chosen = axis;
    whole->rows = grid_take_axis(whole, chosen, false);
    return chosen == closer;
}

static void grid_cut_elements(grid *out) {
    size_t element_bytes = out->element_bytes;
    out->cols = grid_take_axis(out, out->repeats.rank - 1, true);
    if (grid_take_rows(out)) {
        /* A square tile, or as much of one as a thin plane allows. */
        size_t area = TRANSPOSE_TILE_BYTES / element_bytes, side = element_bytes > 2 ? 64 : 128;
        size_t cols = size_min(out->cols, area / size_min(out->rows, area / side));
        /* A lone input needs no tile to be kept, so a cell can be a band of them, each fetching the next. */
        size_t tiles = out->operand_count == 2 && out->rows >= FEWEST_BAND_ROWS
                           ? GRID_SHARE_BYTES / TRANSPOSE_TILE_BYTES
                           : 1;
        grid_cut(out, area / cols, tiles * cols);
    } else if (out->cols * element_bytes < CACHE_LINE_BYTES) {
        grid_cut(out, NARROW_CELL_BYTES / (out->cols * element_bytes), out->cols);
    } else {
        grid_cut_shares(out, GRID_SHARE_BYTES / element_bytes);
    }
}

void grid_of_elements(grid *out, size_t element_bytes, const weft_axes *axes, size_t operand_count,
                      const weft_operand *const *operands) {
    grid_start(out, element_bytes, axes, operand_count, operands);
    grid_cut_elements(out);
}

void grid_of_conversion(grid *out, const weft_axes *axes, const weft_operand *from, size_t from_bytes,
                        const weft_operand *to, size_t to_bytes) {
    grid_start(out, to_bytes, axes, 2, (const weft_operand *[]){from, to});
    out->operand_bytes[0] = from_bytes;
    grid_cut_elements(out);
}

void grid_of_rows(grid *out, size_t element_bytes, const weft_axes *axes, size_t length,
                  const weft_operand *in, const weft_operand *result) {
    grid_start(out, element_bytes, axes, 2, (const weft_operand *[]){in, result});
    out->cols = length;
    grid_take_rows(out);
}

bool grid_is_column_like(const grid *whole, size_t operand) {
    const weft_operand *strides = &whole->operands[operand];
    return whole->rows >= FEWEST_COLUMNS && strides->row_stride != 0 &&
           stride_size(strides->row_stride) < stride_size(strides->col_stride);
}

bool grid_is_interleaved(const grid *whole, size_t operand) {
    const weft_operand *strides = &whole->operands[operand];
    return whole->rows > 1 && strides->row_stride == 1 && strides->col_stride == (ptrdiff_t)whole->rows;
}

/* The size of a dense operand, or SIZE_MAX if that overflows, as a broadcast one's can. */
static size_t grid_bytes(const grid *whole) {
    size_t bytes = 0;
    return __builtin_mul_overflow(whole->repeats.count * whole->rows * whole->element_bytes, whole->cols,
                                  &bytes)
               ? SIZE_MAX
               : bytes;
}

/* The bytes of all the operands that span the grid. */
static double grid_footprint(const grid *whole) {
    size_t element_bytes = 0;
    for (size_t i = 0; i < whole->operand_count; i++) {
        const weft_operand *operand = &whole->operands[i];
        if (operand->col_stride && (operand->row_stride || whole->rows == 1))
            element_bytes += whole->operand_bytes[i];
    }
    return (double)(whole->repeats.count * whole->rows) * (double)whole->cols * (double)element_bytes;
}

/* The output's lines are then in the cache already, so streaming them would gain nothing. */
static bool grid_is_in_place(const grid *whole) {
    const weft_operand *out = &whole->operands[whole->operand_count - 1];
    const void *first = operand_plane(out, &whole->repeats, 0, whole->element_bytes).data;
    for (size_t i = 0; i + 1 < whole->operand_count; i++)
        if (operand_plane(&whole->operands[i], &whole->repeats, 0, whole->operand_bytes[i]).data == first)
            return true;
    return false;
}

void grid_cut(grid *whole, size_t cell_rows, size_t cell_cols) {
    whole->cell_rows = size_min(cell_rows, whole->rows);
    whole->cell_cols = size_min(cell_cols, whole->cols);
    whole->cells_down = cell_rows < whole->rows ? size_divide_up(whole->rows, cell_rows) : 1;
    whole->cells_across = cell_cols < whole->cols ? size_divide_up(whole->cols, cell_cols) : 1;
    whole->cell_count = whole->repeats.count * whole->cells_down * whole->cells_across;
    double footprint = grid_footprint(whole);
    whole->fetch = footprint > (double)settings.cache_bytes;
    whole->stream = footprint >= (double)settings.stream_bytes && !grid_is_in_place(whole);
}

void grid_cut_shares(grid *whole, size_t cell_cols) {
    size_t row_bytes = size_min(cell_cols, whole->cols) * whole->element_bytes;
    grid_cut(whole, whole->rows > 1 ? size_divide_up(GRID_SHARE_BYTES, row_bytes) : 1, cell_cols);
}

cell grid_cell(const grid *whole, size_t index) {
    size_t across = 0, down = 0;
    if (index) {
        across = index % whole->cells_across;
        index /= whole->cells_across;
        down = index % whole->cells_down;
        index /= whole->cells_down;
    }
    size_t row = down * whole->cell_rows, col = across * whole->cell_cols;
    cell found = {
        .across = across,
        .rows = size_min(whole->cell_rows, whole->rows - row),
        .cols = size_min(whole->cell_cols, whole->cols - col),
    };
    for (size_t i = 0; i < whole->operand_count; i++) {
        plane repeat = operand_plane(&whole->operands[i], &whole->repeats, index, whole->operand_bytes[i]);
        found.planes[i] = plane_from(repeat, row, col, whole->operand_bytes[i]);
    }
    return found;
}

size_t grid_threads(const grid *whole) {
    return size_max(1, size_min(settings.threads, grid_bytes(whole) / GRID_SHARE_BYTES));
}

void grid_run(const grid *whole, void (*work)(const void *context, size_t index, size_t seat),
              const void *context) {
    size_t threads = grid_threads(whole), grain = whole->cell_count;
    if (threads > 1) {
        /* Longer runs suit the prefetchers, while many runs for each thread keep the load even. */
        size_t share =
            size_divide_up(GRID_SHARE_BYTES, whole->cell_rows * whole->cell_cols * whole->element_bytes);
        grain = size_max(share, size_min(8 * share, whole->cell_count / (16 * threads)));
    }
    workers_for(threads, whole->cell_count, grain, work, context);
}

#include "backends/cpu/device.h"
#include "backends/cpu/grid.h"
#include "common/slots.h"

enum {
    LEAST_DIRECT_COLS = 64, /* shorter rows would be all head and tail to a vector loop */
    TILE_ELEMENTS = TRANSPOSE_TILE_BYTES / sizeof(double),
    TILE_LEAST_ROWS = 32 /* so that a transposed input is read by whole cache lines */
};

typedef struct convert_plan {
    const weft_convert_task *task;
    grid cells;
} convert_plan;

static void convert_dense(const convert_plan *plan, const void *from, void *to, size_t count, bool stream) {
    settings.tier->convert(
        &(convert_block){plan->task->from_dtype, plan->task->to_dtype, from, to, count, stream});
}

/* Gathers and scatters through the L1 cache, so that the kernel sees only dense runs. */
static __attribute__((noinline)) void convert_strided(const convert_plan *plan, const cell *part) {
    _Alignas(CACHE_LINE_BYTES) char before[TRANSPOSE_TILE_BYTES], after[TRANSPOSE_TILE_BYTES];
    size_t in = plan->cells.operand_bytes[0], out = plan->cells.operand_bytes[1];
    size_t tile_cols = size_min(part->cols, TILE_ELEMENTS / size_min(part->rows, TILE_LEAST_ROWS));
    size_t tile_rows = TILE_ELEMENTS / tile_cols;
    for (size_t row = 0; row < part->rows; row += tile_rows) {
        for (size_t col = 0; col < part->cols; col += tile_cols) {
            size_t rows = size_min(tile_rows, part->rows - row), cols = size_min(tile_cols, part->cols - col);
            copy_plane(in, rows, cols, plane_from(part->planes[0], row, col, in),
                       (plane){before, (ptrdiff_t)cols, 1}, false);
            convert_dense(plan, before, after, rows * cols, false);
            copy_plane(out, rows, cols, (plane){after, (ptrdiff_t)cols, 1},
                       plane_from(part->planes[1], row, col, out), false);
        }
    }
}

static void convert_cell(const void *context, size_t index, size_t seat) {
    (void)seat;
    const convert_plan *plan = context;
    cell part = grid_cell(&plan->cells, index);
    plane from = part.planes[0], to = part.planes[1];
    if (from.col_stride != 1 || to.col_stride != 1 || part.cols < LEAST_DIRECT_COLS) {
        convert_strided(plan, &part);
        return;
    }
    for (size_t row = 0; row < part.rows; row++)
        convert_dense(plan, plane_from(from, row, 0, plan->cells.operand_bytes[0]).data,
                      plane_from(to, row, 0, plan->cells.operand_bytes[1]).data, part.cols,
                      plan->cells.stream && part.cols * plan->cells.element_bytes >= STREAM_ROW_BYTES);
}

weft_status convert_submit(const weft_call *call, const weft_convert_task *task) {
    (void)call;
    convert_plan plan;
    plan.task = task;
    grid_of_conversion(&plan.cells, &task->axes, &task->from, host->dtype_size(task->from_dtype), &task->to,
                       host->dtype_size(task->to_dtype));
    grid_run(&plan.cells, convert_cell, &plan);
    return WEFT_OK;
}

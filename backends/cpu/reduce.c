/* A long row is cut into pieces of a fixed length, whose totals are then reduced as a shorter row. The cuts
 * follow from the layout alone, so the bits are the same for any number of threads. */
#include "backends/cpu/device.h"
#include "backends/cpu/grid.h"
#include "common/slots.h"

enum { IN, OUT };
enum { COLUMN_PIECE = 512 }; /* so the totals take under 0.4% of the input's size */

typedef struct reduce_plan {
    void (*kernel)(const reduce_block *block);
    weft_op op;
    grid cells;
    size_t piece_bytes; /* from one piece's totals to the next piece's */
} reduce_plan;

static void reduce_cell(const void *context, size_t index, size_t seat) {
    (void)seat;
    const reduce_plan *plan = context;
    cell part = grid_cell(&plan->cells, index);
    reduce_block block = {plan->op,        part.rows,        part.cols,
                          part.planes[IN], part.planes[OUT], plan->cells.fetch};
    block.out.data = (char *)block.out.data + part.across * plan->piece_bytes;
    plan->kernel(&block);
}

/* The grid is not cut yet, and its output's col_stride is 0. */
static weft_status reduce_grid(const weft_call *call, const kernel_set *kernels, reduce_plan *plan) {
    grid *cells = &plan->cells;
    size_t size = cells->element_bytes;
    if (grid_is_column_like(cells, IN) || grid_is_interleaved(cells, IN)) {
        plan->kernel = kernels->reduce_columns;
        size_t share = GRID_SHARE_BYTES / size / size_min(cells->rows, COLUMN_PANEL_BYTES / size);
        grid_cut(cells, COLUMN_PANEL_BYTES / size, size_max(COLUMN_PIECE, share));
    } else {
        plan->kernel = kernels->reduce_rows;
        grid_cut_shares(cells, GRID_SHARE_BYTES / size);
    }
    plan->piece_bytes = cells->repeats.count * cells->rows * size;
    if (cells->cells_across == 1) {
        grid_run(cells, reduce_cell, plan);
        return WEFT_OK;
    }

    size_t bytes = 0;
    if (__builtin_mul_overflow(cells->cells_across, plan->piece_bytes, &bytes))
        bytes = SIZE_MAX;
    weft_operand totals = {.row_stride = 1}, result = cells->operands[OUT];
    weft_status status = host->scratch(call, bytes, &totals.memory);
    if (status != WEFT_OK)
        return status;
    size_t stride = cells->rows;
    for (int32_t axis = cells->repeats.rank - 1; axis >= 0; axis--) {
        totals.strides[axis] = (ptrdiff_t)stride;
        stride *= cells->repeats.shape[axis];
    }
    cells->operands[OUT] = totals;
    grid_run(cells, reduce_cell, plan);

    totals.col_stride = (ptrdiff_t)stride;
    cells->operands[IN] = totals;
    cells->operands[OUT] = result;
    cells->cols = cells->cells_across;
    return reduce_grid(call, kernels, plan);
}

weft_status reduce_submit(const weft_call *call, const weft_reduce_task *task) {
    const kernel_set *kernels = device_kernels(task->dtype);
    reduce_plan plan;
    plan.op = task->op;
    grid_of_rows(&plan.cells, kernels->element_bytes, &task->axes, task->length, &task->in, &task->out);
    plan.cells.operands[OUT].col_stride = 0;
    return reduce_grid(call, kernels, &plan);
}

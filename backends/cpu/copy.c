#include "backends/cpu/grid.h"
#include "common/slots.h"

static void copy_cell(const void *context, size_t index, size_t seat) {
    (void)seat;
    const grid *cells = context;
    cell part = grid_cell(cells, index);
    copy_plane(cells->element_bytes, part.rows, part.cols, part.planes[0], part.planes[1], cells->stream);
}

weft_status copy_submit(const weft_call *call, const weft_copy_task *task) {
    (void)call;
    grid cells;
    grid_of_elements(&cells, task->element_bytes, &task->axes, 2,
                     (const weft_operand *[]){&task->from, &task->to});
    grid_run(&cells, copy_cell, &cells);
    return WEFT_OK;
}

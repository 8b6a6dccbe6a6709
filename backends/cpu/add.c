#include "backends/cpu/device.h"
#include "backends/cpu/grid.h"
#include "common/slots.h"
#include "kernels/cpu/stream.h"

typedef struct add_plan {
    const kernel_set *kernels;
    grid cells;
} add_plan;

static bool plane_is_transposed(plane input) {
    return input.row_stride == 1 && stride_size(input.col_stride) > 1;
}

/* Turns transposed inputs round in the L1 cache, so that the kernel sees dense rows. It is not inlined, so
 * that other calls do not pay for its stack. */
static __attribute__((noinline)) void add_transposed(const kernel_set *kernels, add_block block, bool fetch) {
    _Alignas(CACHE_LINE_BYTES) char tiles[2][TRANSPOSE_TILE_BYTES];
    plane *inputs[2] = {&block.a, &block.b};
    /* The tile's rows are too short for the hardware to fetch ahead. */
    const plane *operands[] = {&block.a, &block.b, &block.out};
    for (size_t i = 0; fetch && i < GRID_MAX_OPERANDS; i++)
        for (size_t row = 0; operands[i]->col_stride == 1 && row < block.rows; row++)
            run_prefetch(plane_from(*operands[i], row, 0, kernels->element_bytes).data, 0,
                         block.cols * kernels->element_bytes);
    for (size_t i = 0; i < 2; i++) {
        if (plane_is_transposed(*inputs[i])) {
            plane tile = {tiles[i], (ptrdiff_t)block.cols, 1};
            copy_plane(kernels->element_bytes, block.rows, block.cols, *inputs[i], tile, false);
            *inputs[i] = tile;
        }
    }
    block.stream = false;
    kernels->add(&block);
}

static void add_cell(const void *context, size_t index, size_t seat) {
    (void)seat;
    const add_plan *plan = context;
    cell part = grid_cell(&plan->cells, index);
    add_block block = {part.rows,      part.cols,      part.planes[0],
                       part.planes[1], part.planes[2], plan->cells.stream};
    bool is_tile = part.rows > 1 && part.rows * part.cols * plan->cells.element_bytes <= TRANSPOSE_TILE_BYTES;
    if (is_tile && (plane_is_transposed(block.a) || plane_is_transposed(block.b)))
        add_transposed(plan->kernels, block, plan->cells.fetch);
    else
        plan->kernels->add(&block);
}

weft_status add_submit(const weft_call *call, const weft_add_task *task) {
    (void)call;
    add_plan plan;
    plan.kernels = device_kernels(task->dtype);
    grid_of_elements(&plan.cells, plan.kernels->element_bytes, &task->axes, 3,
                     (const weft_operand *[]){&task->a, &task->b, &task->out});
    grid_run(&plan.cells, add_cell, &plan);
    return WEFT_OK;
}

#include "backends/opencl/tiling.h"

enum { CPU_TRANSPOSE_ELEMENTS = 2048 }; /* of a tile, that the first-level cache holds with ease */

/* Takes the innermost axis as the columns, and returns whether an input runs across them. */
static bool rows_arrange(tiling_plan *plan, const weft_axes *axes, const weft_operand *const *operands,
                         size_t count) {
    int32_t last = axes->rank - 1;
    plan->tiling.cols = (kernel_long)axes->shape[last];
    plan->rows = *axes;
    plan->rows.count /= axes->shape[last];
    plan->rows.shape[last] = 1;
    plan->rows.rank = last > 0 ? last : 1;

    weft_operand *arranged[3];
    for (size_t i = 0; i < count; i++) {
        arranged[i] = &plan->operands[i];
        *arranged[i] = *operands[i];
        arranged[i]->col_stride = operands[i]->strides[last];
    }
    for (size_t i = 0; i + 1 < count; i++) {
        int32_t axis = axis_closest(&plan->rows, arranged[i]);
        if (axis >= 0) {
            axis_make_innermost(axis, &plan->rows, arranged, count);
            return true;
        }
    }
    return false;
}

tiling_plan tiling_choose(const device_limits *limits, size_t element_bytes, const weft_axes *axes,
                          const weft_operand *const *operands, size_t count) {
    tiling_plan plan = {.grid.group_size = group_size_choose(limits, 0)};
    bool transposes = rows_arrange(&plan, axes, operands, count);
    size_t cols = (size_t)plan.tiling.cols, tile_rows, tile_cols;
    if (limits->cpu_kernels) {
        /* A transposing tile is one vector wide, unless there are too few rows to fill it that way. */
        size_t width = transposes
                           ? size_round_up(size_divide_up(CPU_TRANSPOSE_ELEMENTS, plan.rows.count), CPU_LANES)
                           : CPU_ITEM_ELEMENTS;
        tile_cols = size_min(cols, width);
        tile_rows = CPU_ITEM_ELEMENTS / tile_cols;
        plan.tiling.streams = axes->count * element_bytes >= CPU_STREAM_BYTES;
    } else {
        size_t size = plan.grid.group_size, lanes = size_divide_up(cols, TILING_ITEM_ELEMENTS);
        if (transposes)
            lanes = size_min(lanes, size_max(GPU_SECTOR_LANES, size / plan.rows.count));
        plan.tiling.lane_bits = bits_covering(lanes, size);
        tile_cols = (size_t)TILING_ITEM_ELEMENTS << plan.tiling.lane_bits;
        tile_rows = size >> plan.tiling.lane_bits;
    }
    plan.tiling.tile_rows = (kernel_long)tile_rows;
    plan.tiling.tile_cols = (kernel_long)tile_cols;
    plan.tiling.tiles_across = (kernel_long)size_divide_up(cols, tile_cols);
    plan.grid.groups = size_divide_up(cols, tile_cols) * size_divide_up(plan.rows.count, tile_rows);
    return plan;
}

#include "backends/opencl/plan.h"

enum {
    GPU_GROUP_SIZE = 256,
    GPU_UNIT_ITEMS = 2048, /* work-items that keep a compute unit busy */
    GPU_ROUNDS = 16,       /* times that a launch fills the device, so that its ragged end is small */
    GPU_SECTOR_LANES = 8,  /* neighbouring lanes that use up the smallest read from memory */

    CPU_ITEM_ELEMENTS = 1 << 16, /* enough that starting a work-item costs nothing */
    CPU_TRANSPOSE_SIDE = 32,
    CPU_STREAM_BYTES = 16 << 20, /* a larger output would not be in cache when it is read */
    CPU_SHORT_ROW = 32,

    MIN_SPAN = 256,     /* keeps the segments' totals under 1% of the input */
    MAX_STEPS = 1 << 14 /* keeps the second-order error of Kahan's summation out of sight */
};

static size_t magnitude(ptrdiff_t stride) {
    return (size_t)(stride < 0 ? -stride : stride);
}

/* The log of the least power of two that reaches `wanted`, or of `most` if that is smaller. */
static int bits_covering(size_t wanted, size_t most) {
    int bits = 0;
    while ((size_t)1 << bits < wanted && (size_t)2 << bits <= most)
        bits++;
    return bits;
}

size_t group_size_choose(const device_limits *limits, size_t item_local_bytes) {
    size_t most = limits->cpu_kernels ? 1 : limits->group_size;
    if (item_local_bytes)
        most = size_min(most, limits->local_bytes / item_local_bytes);
    return (size_t)1 << bits_covering(GPU_GROUP_SIZE, most);
}

launch_grid grid_cover(const device_limits *limits, size_t items) {
    size_t group_size = group_size_choose(limits, 0);
    return (launch_grid){.groups = divide_up(items, group_size), .group_size = group_size};
}

/* The axis along which the operand's elements lie closest, if closer than along its rows; else -1. */
static int32_t axis_closest(const weft_axes *rows, const weft_operand *operand) {
    int32_t closest = -1;
    size_t least = magnitude(operand->col_stride);
    for (int32_t axis = 0; axis < rows->rank; axis++) {
        size_t stride = magnitude(operand->strides[axis]);
        if (rows->shape[axis] > 1 && stride != 0 && stride < least) {
            closest = axis;
            least = stride;
        }
    }
    return closest;
}

static void axis_make_innermost(int32_t axis, weft_axes *rows, weft_operand *const *operands, size_t count) {
    int32_t last = rows->rank - 1;
    size_t length = rows->shape[axis];
    rows->shape[axis] = rows->shape[last];
    rows->shape[last] = length;
    for (size_t i = 0; i < count; i++) {
        ptrdiff_t stride = operands[i]->strides[axis];
        operands[i]->strides[axis] = operands[i]->strides[last];
        operands[i]->strides[last] = stride;
    }
}

/* ---- Copy and add */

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
    /* With few rows, a tile must be wider to hold as much. */
    if (limits->cpu_kernels) {
        size_t elements = transposes ? CPU_TRANSPOSE_SIDE * CPU_TRANSPOSE_SIDE : CPU_ITEM_ELEMENTS;
        size_t least_rows = transposes ? size_min(plan.rows.count, CPU_TRANSPOSE_SIDE) : 1;
        tile_cols = size_min(cols, elements / least_rows);
        tile_rows = elements / tile_cols;
        plan.tiling.streams = axes->count * element_bytes >= CPU_STREAM_BYTES;
    } else {
        size_t size = plan.grid.group_size, lanes = divide_up(cols, TILING_ITEM_ELEMENTS);
        if (transposes)
            lanes = size_min(lanes, size_max(GPU_SECTOR_LANES, size / plan.rows.count));
        plan.tiling.lane_bits = bits_covering(lanes, size);
        tile_cols = (size_t)TILING_ITEM_ELEMENTS << plan.tiling.lane_bits;
        tile_rows = size >> plan.tiling.lane_bits;
    }
    plan.tiling.tile_rows = (kernel_long)tile_rows;
    plan.tiling.tile_cols = (kernel_long)tile_cols;
    plan.tiling.tiles_across = (kernel_long)divide_up(cols, tile_cols);
    plan.grid.groups = divide_up(cols, tile_cols) * divide_up(plan.rows.count, tile_rows);
    return plan;
}

/* ---- Scan and reduce */

static bool runs_across(const weft_axes *rows, const weft_operand *operand) {
    int32_t last = rows->rank - 1;
    return rows->shape[last] >= GPU_SECTOR_LANES && operand->strides[last] != 0 &&
           magnitude(operand->strides[last]) < magnitude(operand->col_stride);
}

/* Rows stay whole if that gives `enough` parallel work, since cutting them costs a scan a second read.
 * Otherwise they are cut into spans of about `wanted` elements, in whole steps. */
static void rows_cut(kernel_split *split, size_t step, bool enough, size_t wanted) {
    size_t length = (size_t)split->length, longest = step * MAX_STEPS;
    size_t span = enough && length <= longest ? length : round_up(size_max(wanted, MIN_SPAN), step);
    span = size_min(span, size_min(longest, length));
    split->span = (kernel_long)span;
    split->parts = (kernel_long)divide_up(length, span);
}

static void split_for_cpu(split_plan *plan, const device_limits *limits, const fold_task *task) {
    size_t line = task->rows.shape[task->rows.rank - 1];
    plan->across |= task->length < CPU_SHORT_ROW && line >= CPU_LANES;
    size_t band = plan->across ? size_min(line, CPU_BAND) : 1;
    size_t bands = task->rows.count / line * divide_up(line, band);
    rows_cut(&plan->split, plan->across ? 1 : CPU_STEP_VECTORS * CPU_LANES,
             bands >= 4 * limits->compute_units, CPU_ITEM_ELEMENTS / band);
    plan->split.streams =
        task->scans && task->rows.count * task->length * task->element_bytes >= CPU_STREAM_BYTES;
    plan->grid = (launch_grid){.groups = bands * (size_t)plan->split.parts, .group_size = 1};
}

static void split_for_gpu(split_plan *plan, const device_limits *limits, const fold_task *task) {
    size_t bytes = task->element_bytes, items = FOLD_ITEM_ELEMENTS(bytes), rows = task->rows.count;
    size_t item_local_bytes = SCAN_ITEM_SLOTS(bytes) * bytes,
           size = group_size_choose(limits, item_local_bytes);

    size_t lanes = size_max(divide_up(task->length, items), size_min(task->length / 4, GPU_SECTOR_LANES));
    bool out_across = task->scans ? runs_across(&task->rows, &task->out) : plan->across;
    if (plan->across || out_across)
        lanes = plan->across == out_across ? 1 : size_min(lanes, GPU_SECTOR_LANES);
    plan->split.lane_bits = bits_covering(lanes, size);
    lanes = (size_t)1 << plan->split.lane_bits;

    size_t busy = limits->compute_units * GPU_UNIT_ITEMS, step = lanes * items;
    size_t parts = divide_up(GPU_ROUNDS * busy, rows * lanes);
    bool enough = rows * lanes >= (task->scans ? busy / 2 : GPU_ROUNDS * busy) || task->length <= 4 * step;
    rows_cut(&plan->split, step, enough, task->length / parts);
    plan->grid = (launch_grid){
        .groups = divide_up(rows * (size_t)plan->split.parts, size / lanes),
        .group_size = size,
        .local_bytes = size * item_local_bytes,
    };
}

split_plan split_choose(const device_limits *limits, fold_task *task) {
    int32_t axis = axis_closest(&task->rows, &task->in);
    if (axis >= 0 && task->rows.shape[axis] >= GPU_SECTOR_LANES)
        axis_make_innermost(axis, &task->rows, (weft_operand *[]){&task->in, &task->out}, 2);

    split_plan plan = {
        .split = {.length = (kernel_long)task->length, .exclusive = task->exclusive},
        .across = runs_across(&task->rows, &task->in),
    };
    if (limits->cpu_kernels)
        split_for_cpu(&plan, limits, task);
    else
        split_for_gpu(&plan, limits, task);
    return plan;
}

weft_operand split_totals(const split_plan *plan, const weft_axes *rows) {
    weft_operand totals = {.col_stride = plan->across ? (ptrdiff_t)rows->count : 1};
    ptrdiff_t stride = plan->across ? 1 : plan->split.parts;
    for (int32_t axis = rows->rank - 1; axis >= 0; axis--) {
        totals.strides[axis] = stride;
        stride *= (ptrdiff_t)rows->shape[axis];
    }
    return totals;
}

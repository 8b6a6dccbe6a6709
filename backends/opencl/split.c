#include "backends/opencl/split.h"

enum {
    GPU_UNIT_ITEMS = 2048, /* work-items that keep a compute unit busy */
    GPU_ROUNDS = 16,       /* times that a launch fills the device, so that its ragged end is small */
    GPU_SEGMENT_STEPS = 2, /* enough to repay starting a team and joining its lanes */
    GPU_SHORT_ROW = 64,    /* up to these lengths, short steps are faster */
    GPU_SHORT_COLUMN = 8,

    CPU_STEP = CPU_STEP_VECTORS * CPU_LANES,
    CPU_SHORT_ROW = 32,
    CPU_STREAM_ITEM_ELEMENTS = 4096,

    STEP_TURNS = 16, /* the most that a step of a GPU's scan takes, with the loop inside it */

    MIN_SPAN = 256,     /* keeps the segments' totals under 1% of the input */
    MAX_STEPS = 1 << 20 /* keeps the second-order error of Kahan's summation well under an ulp */
};

static bool runs_across(const weft_axes *rows, const weft_operand *operand) {
    int32_t last = rows->rank - 1;
    return rows->shape[last] >= GPU_SECTOR_LANES && operand->strides[last] != 0 &&
           stride_size(operand->strides[last]) < stride_size(operand->col_stride);
}

/* Rows stay whole if that gives `enough` parallel work, since cutting them costs a scan a second read.
 * Otherwise they are cut into spans of about `wanted` elements, in whole steps. */
static void rows_cut(kernel_split *split, const device_limits *limits, size_t step, bool enough,
                     size_t wanted) {
    size_t length = (size_t)split->length;
    size_t longest = step * (limits->loop_turns ? limits->loop_turns / STEP_TURNS : MAX_STEPS);
    size_t span = enough && length <= longest ? length : size_round_up(size_max(wanted, MIN_SPAN), step);
    span = size_min(span, size_min(longest, length));
    split->span = (kernel_long)span;
    split->parts = (kernel_long)size_divide_up(length, span);
}

static void split_for_cpu(split_plan *plan, const device_limits *limits, const fold_task *task) {
    size_t line = task->rows.shape[task->rows.rank - 1];
    plan->across |= task->length < CPU_SHORT_ROW && line >= CPU_LANES;
    size_t band = plan->across ? size_min(line, CPU_BAND) : 1;
    size_t bands = task->rows.count / line * size_divide_up(line, band);
    rows_cut(&plan->split, limits, plan->across ? 1 : CPU_STEP, bands >= 4 * limits->compute_units,
             CPU_ITEM_ELEMENTS / band);
    /* Each work-item that streams ends by waiting for memory, so it must have much to write. */
    plan->split.streams = task->scans &&
                          task->rows.count * task->length * task->element_bytes >= CPU_STREAM_BYTES &&
                          band * task->length >= CPU_STREAM_ITEM_ELEMENTS;
    plan->grid = (launch_grid){.groups = bands * (size_t)plan->split.parts, .group_size = 1};
}

static void split_for_gpu(split_plan *plan, const device_limits *limits, const fold_task *task) {
    size_t bytes = task->element_bytes, rows = task->rows.count;
    size_t items = task->short_steps ? FOLD_SHORT_ITEM_ELEMENTS : FOLD_ITEM_ELEMENTS(bytes);
    size_t item_local_bytes = SCAN_ITEM_SLOTS(items) * bytes,
           size = group_size_choose(limits, item_local_bytes);

    size_t lanes =
        size_max(size_divide_up(task->length, items), size_min(task->length / 4, GPU_SECTOR_LANES));
    if (task->short_steps)
        lanes = size_min(lanes, GPU_SECTOR_LANES);
    bool out_across = task->scans ? runs_across(&task->rows, &task->out) : plan->across;
    if (plan->across || out_across)
        lanes = plan->across == out_across ? 1 : size_min(lanes, GPU_SECTOR_LANES);
    plan->split.lane_bits = bits_covering(lanes, size);
    lanes = (size_t)1 << plan->split.lane_bits;

    size_t busy = limits->compute_units * GPU_UNIT_ITEMS, step = lanes * items;
    size_t parts = size_divide_up(GPU_ROUNDS * busy, rows * lanes);
    bool enough = rows * lanes >= (task->scans ? busy / 2 : GPU_ROUNDS * busy) || task->length <= 4 * step;
    /* No segment is lengthened so far that the launch would fill the device less than twice. */
    size_t shortest = size_min(GPU_SEGMENT_STEPS * step, rows * lanes * task->length / (2 * busy));
    rows_cut(&plan->split, limits, step, enough, size_max(task->length / parts, shortest));
    plan->grid = (launch_grid){
        .groups = size_divide_up(rows * (size_t)plan->split.parts, size / lanes),
        .group_size = size,
        .local_bytes = size * item_local_bytes,
    };
}

/* Short steps are one more program to build, which only many rows repay. */
bool steps_are_short(const device_limits *limits, const fold_task *task) {
    size_t longest = axis_closest(&task->rows, &task->in) < 0 ? GPU_SHORT_ROW : GPU_SHORT_COLUMN;
    return !limits->cpu_kernels && task->length <= longest &&
           task->rows.count >= limits->compute_units * GPU_UNIT_ITEMS;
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

/* Nothing needs the total of a row's last segment, so the longer that is, the less is read twice. On a CPU
 * the scan therefore takes one segment for each core, where that comes out even. */
scan_plan scan_choose(const device_limits *limits, fold_task *task) {
    split_plan fine = split_choose(limits, task);
    scan_plan plan = {.totals = fine, .segments = fine, .merged = 1};
    size_t rows = task->rows.count, parts = (size_t)fine.split.parts, span = (size_t)fine.split.span;
    if (!limits->cpu_kernels || fine.across || limits->compute_units % rows != 0)
        return plan;
    size_t merged =
        size_min(size_divide_up(parts, limits->compute_units / rows), (size_t)CPU_STEP * MAX_STEPS / span);
    size_t segments = size_divide_up(parts, merged), totals = (segments - 1) * merged + 1;
    plan.merged = merged;
    plan.segments.split.span = (kernel_long)(merged * span);
    plan.segments.split.parts = (kernel_long)segments;
    plan.segments.grid.groups = rows * segments;
    plan.totals.split.parts = (kernel_long)totals;
    plan.totals.grid.groups = rows * totals;
    return plan;
}

bool lookback_choose(const device_limits *limits, const fold_task *task, const split_plan *cut,
                     split_plan *tiles) {
    size_t span = FOLD_ITEM_ELEMENTS(task->element_bytes) * LOOKBACK_GROUP_SIZE * LOOKBACK_STEPS;
    size_t parts = size_divide_up(task->length, span);
    *tiles = *cut;
    tiles->split.span = (kernel_long)span;
    tiles->split.parts = (kernel_long)parts;
    tiles->grid.groups = task->rows.count * parts;
    /* A group's loops are as long as the work that others have left undone. */
    return !limits->loop_turns && cut->split.lane_bits == LOOKBACK_GROUP_BITS &&
           parts >> (LOOKBACK_FAN_BITS * LOOKBACK_LEVELS) == 0 && task->in.col_stride == 1 &&
           task->out.col_stride == 1 && !task->in_place;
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

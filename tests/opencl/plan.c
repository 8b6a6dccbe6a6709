/* Launch planning, on devices and at sizes that no test machine has. */
#include "backends/opencl/split.h"
#include "backends/opencl/tiling.h"
#include "tests/opencl/unit.h"

static const device_limits devices[] = {
    {.compute_units = 132, .group_size = 1024, .local_bytes = 48 << 10},
    {.compute_units = 4, .group_size = 256, .local_bytes = 1024},
    {.compute_units = 1, .group_size = 1, .local_bytes = 32 << 10},
    {.compute_units = 3, .group_size = 5, .local_bytes = 32 << 10},
    {.compute_units = 24, .group_size = 48, .local_bytes = 32 << 10},
    {.compute_units = 8, .group_size = 32, .local_bytes = 32 << 10, .loop_turns = 65535},
    {.cpu_kernels = true, .compute_units = 1, .group_size = 4096},
    {.cpu_kernels = true, .compute_units = 2, .group_size = 4096},
    {.cpu_kernels = true, .compute_units = 96, .group_size = 1},
};
static const device_limits *const large_gpu = &devices[0], *const two_cores = &devices[7];

static const size_t row_counts[] = {1, 2, 7, 8, 100, 4097, 1 << 20};
static const size_t lengths[] = {1, 3, 31, 256, 257, 4096, 100003, 1 << 28, ((size_t)1 << 32) + 1};

static weft_operand matrix_make(size_t rows, size_t length, bool transposed) {
    return (weft_operand){.strides = {transposed ? 1 : (ptrdiff_t)length},
                          .col_stride = transposed ? (ptrdiff_t)rows : 1};
}

static fold_task fold_make(size_t element_bytes, size_t rows, size_t length, bool transposed) {
    weft_operand matrix = matrix_make(rows, length, transposed);
    return (fold_task){.scans = true,
                       .element_bytes = element_bytes,
                       .length = length,
                       .rows = {.rank = 1, .count = rows, .shape = {rows}},
                       .in = matrix,
                       .out = matrix};
}

static void grid_check(const device_limits *limits, launch_grid grid) {
    assert_in_range(grid.group_size, 1, limits->cpu_kernels ? 1 : limits->group_size);
    assert_int_equal(grid.group_size & (grid.group_size - 1), 0);
    assert_in_range(grid.local_bytes, 0, limits->local_bytes);
}

/* Every element is in a segment, no segment is empty, and every segment has its work-items. */
static void split_check(const device_limits *limits, const fold_task *task, const split_plan *plan) {
    size_t parts = (size_t)plan->split.parts, span = (size_t)plan->split.span, rows = task->rows.count;
    grid_check(limits, plan->grid);
    assert_in_range(task->length, (parts - 1) * span + 1, parts * span);
    assert_in_range(parts, 1, size_max(task->length / 128, 1));
    size_t lanes = (size_t)1 << plan->split.lane_bits;
    assert_in_range(lanes, 1, plan->grid.group_size);
    /* A step of a scan has a loop over the bits of a lane's number. */
    size_t steps = size_divide_up(span, lanes * FOLD_ITEM_ELEMENTS(task->element_bytes));
    if (limits->loop_turns)
        assert_in_range(steps * (2 + (size_t)plan->split.lane_bits), 1, limits->loop_turns);
    size_t teams = limits->cpu_kernels && plan->across ? size_divide_up(rows, CPU_BAND) : rows;
    assert_int_equal(plan->grid.groups, size_divide_up(teams * parts * lanes, plan->grid.group_size));
}

static void for_each_shape(void (*check)(const device_limits *, size_t rows, size_t length,
                                         bool transposed)) {
    for (size_t device = 0; device < COUNT_OF(devices); device++) {
        for (size_t i = 0; i < COUNT_OF(row_counts); i++) {
            for (size_t j = 0; j < COUNT_OF(lengths); j++) {
                check(&devices[device], row_counts[i], lengths[j], false);
                check(&devices[device], row_counts[i], lengths[j], true);
            }
        }
    }
}

static void fold_check(const device_limits *limits, size_t rows, size_t length, bool transposed) {
    for (size_t bytes = 4; bytes <= 8; bytes += 4) {
        fold_task task = fold_make(bytes, rows, length, transposed);
        task.short_steps = steps_are_short(limits, &task);
        scan_plan scan = scan_choose(limits, &task);
        split_check(limits, &task, &scan.segments);
        assert_int_equal(scan.segments.split.span, scan.merged * scan.totals.split.span);
        assert_int_equal(scan.totals.split.parts, (scan.segments.split.parts - 1) * scan.merged + 1);

        split_plan tiles;
        task.out.memory = 1;
        if (scan.segments.split.parts > 1 && lookback_choose(limits, &task, &scan.segments, &tiles))
            split_check(limits, &task, &tiles);

        task.scans = false;
        split_plan reduce = split_choose(limits, &task);
        split_check(limits, &task, &reduce);
    }
}

static void segments_cover_every_row_within_the_limits(void **state) {
    (void)state;
    for_each_shape(fold_check);
}

static tiling_plan copy_plan(const device_limits *limits, size_t rows, size_t cols, bool transposed) {
    weft_axes axes = {.rank = 2, .count = rows * cols, .shape = {rows, cols}};
    weft_operand to = {.strides = {(ptrdiff_t)cols, 1}}, across = {.strides = {1, (ptrdiff_t)rows}};
    const weft_operand *operands[] = {transposed ? &across : &to, &to};
    return tiling_choose(limits, 4, &axes, operands, 2);
}

static void tiling_check(const device_limits *limits, size_t rows, size_t cols, bool transposed) {
    tiling_plan plan = copy_plan(limits, rows, cols, transposed);
    size_t tile_rows = (size_t)plan.tiling.tile_rows, tile_cols = (size_t)plan.tiling.tile_cols;
    grid_check(limits, plan.grid);
    assert_int_equal(plan.rows.count, rows);
    assert_int_equal(plan.tiling.cols, cols);
    assert_int_equal(plan.tiling.tiles_across, size_divide_up(cols, tile_cols));
    assert_int_equal(plan.grid.groups, size_divide_up(rows, tile_rows) * size_divide_up(cols, tile_cols));
    if (!limits->cpu_kernels)
        assert_int_equal(tile_rows * tile_cols, plan.grid.group_size * TILING_ITEM_ELEMENTS);
}

static void tiles_cover_every_element_within_the_limits(void **state) {
    (void)state;
    for_each_shape(tiling_check);
}

static void a_transposing_tile_is_square_on_a_gpu(void **state) {
    (void)state;
    tiling_plan plan = copy_plan(large_gpu, 4096, 4096, true);
    assert_int_equal(plan.tiling.tile_rows, plan.tiling.tile_cols);
    assert_int_equal(copy_plan(large_gpu, 4096, 4096, false).tiling.tile_rows, 1);
}

static void columns_are_taken_side_by_side(void **state) {
    (void)state;
    fold_task task = fold_make(4, 4096, 4096, true);
    assert_true(split_choose(two_cores, &task).across);
    assert_int_equal(split_choose(large_gpu, &task).split.lane_bits, 0);
}

static void rows_that_fill_the_device_are_scanned_in_one_pass(void **state) {
    (void)state;
    fold_task task = fold_make(4, 4096, 1 << 16, false);
    for (size_t device = 0; device < COUNT_OF(devices); device++)
        assert_int_equal(scan_choose(&devices[device], &task).segments.split.parts, 1);
}

static void two_cores_read_half_of_a_row_twice(void **state) {
    (void)state;
    fold_task task = fold_make(4, 1, 1 << 26, false);
    scan_plan plan = scan_choose(two_cores, &task);
    assert_int_equal(plan.segments.grid.groups, 2);
    assert_int_equal((plan.totals.split.parts - 1) * plan.totals.split.span, 1 << 25);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(segments_cover_every_row_within_the_limits),
        cmocka_unit_test(tiles_cover_every_element_within_the_limits),
        cmocka_unit_test(a_transposing_tile_is_square_on_a_gpu),
        cmocka_unit_test(columns_are_taken_side_by_side),
        cmocka_unit_test(rows_that_fill_the_device_are_scanned_in_one_pass),
        cmocka_unit_test(two_cores_read_half_of_a_row_twice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

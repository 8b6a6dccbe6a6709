/* How tasks are cut up, and what that costs in memory. */
#include <stdlib.h>
#include <string.h>

#include "backends/cpu/grid.h"
#include "tests/cpu/fixture.h"

static int setup(void **state) {
    (void)state;
    return (int)fixture_discover(NULL, "4");
}

/* Dense strides, with the axes laid out in this order from the innermost. */
static weft_operand operand_ordered(const weft_axes *axes, const int32_t *order, void *memory) {
    weft_operand operand = {.memory = (weft_memory)memory};
    size_t stride = 1;
    for (int32_t i = 0; i < axes->rank; i++) {
        operand.strides[order[i]] = (ptrdiff_t)stride;
        stride *= axes->shape[order[i]];
    }
    return operand;
}

static void cells_pair_every_element_once(void **state) {
    (void)state;
    for (int round = 0; round < 300; round++) {
        weft_axes axes = {.rank = 1 + (int32_t)(random_next() % WEFT_MAX_RANK), .count = 1};
        int32_t in_order[WEFT_MAX_RANK] = {0}, out_order[WEFT_MAX_RANK] = {0};
        for (int32_t axis = 0; axis < axes.rank; axis++) {
            size_t room = size_max(1, 100000 / axes.count >> random_next() % 16);
            axes.count *= axes.shape[axis] = 2 + random_next() % room;
            int32_t other = (int32_t)(random_next() % (uint32_t)(axis + 1));
            in_order[axis] = in_order[other];
            in_order[other] = axis;
            out_order[axis] = axes.rank - 1 - axis;
        }
        uint32_t *in = calloc(axes.count, sizeof *in), *out = calloc(axes.count, sizeof *out);
        weft_operand from = operand_ordered(&axes, in_order, in), to = operand_ordered(&axes, out_order, out);
        for (size_t i = 0; i < axes.count; i++)
            in[weft_operand_at(&from, &axes, i)] = (uint32_t)i + 1;

        grid cells;
        grid_of_elements(&cells, sizeof *in, &axes, 2, (const weft_operand *[]){&from, &to});
        for (size_t index = 0; index < cells.cell_count; index++) {
            cell part = grid_cell(&cells, index);
            for (size_t row = 0; row < part.rows; row++)
                for (size_t col = 0; col < part.cols; col++)
                    *(uint32_t *)plane_from(part.planes[1], row, col, sizeof *in).data +=
                        *(uint32_t *)plane_from(part.planes[0], row, col, sizeof *in).data;
        }
        for (size_t i = 0; i < axes.count; i++)
            assert_int_equal(out[i], i + 1);
        free(in);
        free(out);
    }
}

static size_t threads_for_vector(size_t count) {
    weft_operand dense = {.strides = {1}};
    grid cells;
    grid_of_elements(&cells, sizeof(float), &(weft_axes){1, count, {count}}, 2,
                     (const weft_operand *[]){&dense, &dense});
    return grid_threads(&cells);
}

static void small_calls_stay_on_their_thread(void **state) {
    (void)state;
    assert_int_equal(threads_for_vector(1), 1);
    assert_int_equal(threads_for_vector(1 << 15), 1);
    assert_int_equal(threads_for_vector(1 << 20), 4);
}

static const weft_axes once = {1, 1, {1}};

/* The operands are null, so these also show that a refused call touches nothing. */
static void assert_asks_for_at_most(weft_status status, size_t bytes) {
    assert_int_equal(status, WEFT_OUT_OF_MEMORY);
    assert_in_range(fixture_release(), 1, bytes);
}

static void long_rows_need_little_scratch(void **state) {
    (void)state;
    size_t count = (size_t)1 << 26, hundredth = count * sizeof(float) / 100;
    weft_operand dense = {.strides = {1}, .col_stride = 1}, columns = {.strides = {1}, .col_stride = 8192};
    weft_operand rows = {.strides = {1 << 20}, .col_stride = 1},
                 interleaved = {.strides = {1}, .col_stride = 64};
    fixture.refuses_scratch = true;
    assert_asks_for_at_most(
        reduce_submit(NULL, &(weft_reduce_task){WEFT_F32, WEFT_SUM, count, once, dense, dense}), hundredth);
    assert_asks_for_at_most(
        reduce_submit(NULL, &(weft_reduce_task){WEFT_F32, WEFT_SUM, 8192, {1, 8192, {8192}}, columns, dense}),
        hundredth);
    assert_asks_for_at_most(
        scan_submit(NULL, &(weft_scan_task){WEFT_F32, WEFT_SUM, WEFT_INCLUSIVE, count, once, dense, dense}),
        hundredth);
    assert_asks_for_at_most(
        scan_submit(
            NULL,
            &(weft_scan_task){WEFT_F32, WEFT_SUM, WEFT_INCLUSIVE, 1 << 20, {1, 64, {64}}, interleaved, rows}),
        hundredth);
}

static void a_product_needs_no_more_than_its_inputs(void **state) {
    (void)state;
    size_t side = 2048;
    weft_operand dense = {.row_stride = (ptrdiff_t)side, .col_stride = 1};
    weft_matmul_task task = {WEFT_F32, WEFT_F32, WEFT_PRECISION_DEFAULT, 1, 0, side, side, side, once, dense,
                             dense,    dense};
    fixture.refuses_scratch = true;
    for (settings.threads = 1; settings.threads <= DEVICE_MAX_THREADS; settings.threads++) {
        for (int beta = 0; beta <= 1; beta++) {
            task.beta = beta;
            assert_asks_for_at_most(matmul_submit(NULL, &task), 2 * side * side * sizeof(float));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(cells_pair_every_element_once, setup),
        cmocka_unit_test_setup(small_calls_stay_on_their_thread, setup),
        cmocka_unit_test_setup(long_rows_need_little_scratch, setup),
        cmocka_unit_test_setup(a_product_needs_no_more_than_its_inputs, setup),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

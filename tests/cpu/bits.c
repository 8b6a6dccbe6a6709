/* Threads, addresses, cache sizes and streaming must change no bit. Each case runs on every tier that the
 * processor has: first plainly, and then in each of those circumstances. The conformance suite checks that
 * the plain result is right. */
#include <stdlib.h>
#include <string.h>

#include "kernels/cpu/stream.h"
#include "tests/cpu/fixture.h"

enum { ELEMENTS = 300000, SLACK = 16, ARRAYS = 3, OUT = ARRAYS - 1 };

typedef struct circumstance {
    size_t threads, shift, cache_bytes, stream_bytes;
    bool stores_abreast;
} circumstance;

static const circumstance circumstances[] = {
    {1, 0, 1 << 20, SIZE_MAX, true}, {2, 0, 1 << 20, 0, true},         {3, 1, 64 << 10, 0, true},
    {7, 4, 256 << 10, 0, true},      {32, 7, 2 << 20, SIZE_MAX, true}, {2, 0, 64 << 10, 0, false},
    {3, 5, 64 << 10, 0, false},
};

/* Runs a task whose operands lack only their memory. */
typedef weft_status (*runner)(void *task, weft_dtype dtype, const weft_memory arrays[ARRAYS]);

/* Magnitudes vary, so that any change in the order of a sum shows. */
static void array_randomise(void *array, weft_dtype dtype) {
    for (size_t i = 0; i < ELEMENTS; i++) {
        double value = ((double)random_next() - 0x1p31) / (1.0 + random_next() % 1000);
        if (dtype == WEFT_F32)
            ((float *)array)[i] = (float)value;
        else
            ((double *)array)[i] = value;
    }
}

static void assert_same_bits_as(weft_dtype dtype, runner run, void *task) {
    size_t size = dtype == WEFT_F32 ? sizeof(float) : sizeof(double), bytes = ELEMENTS * size;
    void *sources[ARRAYS], *plain = malloc(bytes);
    weft_memory blocks[ARRAYS], arrays[ARRAYS];
    for (size_t i = 0; i < ARRAYS; i++) {
        array_randomise(sources[i] = malloc(bytes), dtype);
        assert_int_equal(memory_alloc(NULL, bytes + SLACK * size, &blocks[i]), WEFT_OK);
    }
    for (const tier *level = tiers; level < tiers + TIER_COUNT; level++) {
        for (size_t round = 0; level->runs_here() && round < COUNT(circumstances); round++) {
            const circumstance *now = &circumstances[round];
            settings = (device_settings){level, now->threads, now->cache_bytes, now->stream_bytes};
            stream_stores_abreast = now->stores_abreast;
            for (size_t i = 0; i < ARRAYS; i++) {
                arrays[i] = blocks[i] + now->shift * (i + 1) % SLACK * size;
                memcpy((void *)arrays[i], sources[i], bytes);
            }
            assert_int_equal(run(task, dtype, arrays), WEFT_OK);
            fixture_release();
            if (round == 0)
                memcpy(plain, (void *)arrays[OUT], bytes);
            if (memcmp(plain, (void *)arrays[OUT], bytes) != 0)
                fail_msg("%s, %zu-byte elements: circumstance %zu changed the result", level->name, size,
                         round);
        }
    }
    assert_int_not_equal(memcmp(plain, sources[OUT], bytes), 0);
    for (size_t i = 0; i < ARRAYS; i++) {
        free(sources[i]);
        memory_free(NULL, blocks[i], bytes + SLACK * size);
    }
    free(plain);
}

static void assert_same_bits(runner run, void *task) {
    assert_same_bits_as(WEFT_F32, run, task);
    assert_same_bits_as(WEFT_F64, run, task);
}

static weft_status run_copy(void *context, weft_dtype dtype, const weft_memory arrays[ARRAYS]) {
    weft_copy_task task = *(weft_copy_task *)context;
    task.element_bytes = task.element_bytes ? task.element_bytes : device_kernels(dtype)->element_bytes;
    task.from.memory = arrays[0];
    task.to.memory = arrays[OUT];
    return copy_submit(NULL, &task);
}

/* The arrays hold `dtype`, so no type of the task may be wider. */
static weft_status run_convert(void *context, weft_dtype dtype, const weft_memory arrays[ARRAYS]) {
    (void)dtype;
    weft_convert_task *task = context;
    task->from.memory = arrays[0];
    task->to.memory = arrays[OUT];
    return convert_submit(NULL, task);
}

static weft_status run_add(void *context, weft_dtype dtype, const weft_memory arrays[ARRAYS]) {
    weft_add_task *task = context;
    task->dtype = dtype;
    task->a.memory = arrays[0];
    task->b.memory = arrays[1];
    task->out.memory = arrays[OUT];
    return add_submit(NULL, task);
}

static weft_status run_reduce(void *context, weft_dtype dtype, const weft_memory arrays[ARRAYS]) {
    weft_reduce_task *task = context;
    task->dtype = dtype;
    task->in.memory = arrays[0];
    task->out.memory = arrays[OUT];
    return reduce_submit(NULL, task);
}

static weft_status run_scan(void *context, weft_dtype dtype, const weft_memory arrays[ARRAYS]) {
    weft_scan_task *task = context;
    task->dtype = dtype;
    task->in.memory = arrays[0];
    task->out.memory = arrays[OUT];
    return scan_submit(NULL, task);
}

static weft_status run_scan_in_place(void *context, weft_dtype dtype, const weft_memory arrays[ARRAYS]) {
    return run_scan(context, dtype, (weft_memory[]){arrays[OUT], 0, arrays[OUT]});
}

static weft_status run_matmul(void *context, weft_dtype dtype, const weft_memory arrays[ARRAYS]) {
    weft_matmul_task *task = context;
    task->dtype = task->c_dtype = dtype;
    task->a.memory = arrays[0];
    task->b.memory = arrays[1];
    task->c.memory = arrays[OUT];
    return matmul_submit(NULL, task);
}

static void copy_and_add(void **state) {
    (void)state;
    const struct {
        size_t rows, cols;
        ptrdiff_t row_stride, col_stride;
    } inputs[] = {{2, 149999, 150000, 1}, {3, 99991, 1, 0}, {70, 4160, 1, 70}, {271, 1101, 1, 271}};
    for (size_t i = 0; i < COUNT(inputs); i++) {
        weft_axes axes = {2, inputs[i].rows * inputs[i].cols, {inputs[i].rows, inputs[i].cols}};
        weft_operand in = {.strides = {inputs[i].row_stride, inputs[i].col_stride}};
        weft_operand dense = {.strides = {(ptrdiff_t)inputs[i].cols, 1}};
        for (size_t element_bytes = 0; element_bytes <= 2; element_bytes++)
            assert_same_bits(run_copy, &(weft_copy_task){element_bytes, axes, in, dense});
        assert_same_bits(run_add, &(weft_add_task){.axes = axes, .a = in, .b = dense, .out = dense});
    }
}

static void conversions(void **state) {
    (void)state;
    const weft_dtype types[] = {WEFT_F16, WEFT_BF16, WEFT_F32, WEFT_F64};
    weft_convert_task task = {.axes = {2, ELEMENTS - 2, {2, ELEMENTS / 2 - 1}},
                              .from.strides = {ELEMENTS / 2, 1},
                              .to.strides = {ELEMENTS / 2 - 1, 1}};
    for (size_t i = 0; i < COUNT(types) * COUNT(types); i++) {
        task.from_dtype = types[i / COUNT(types)];
        task.to_dtype = types[i % COUNT(types)];
        if (task.from_dtype != task.to_dtype)
            assert_same_bits_as(WEFT_F64, run_convert, &task);
    }
}

static void scan_and_reduce(void **state) {
    (void)state;
    const struct {
        size_t rows, length;
        ptrdiff_t row_stride, col_stride;
    } inputs[] = {
        {1, 299999, 1, 1}, {1, 149999, 1, 2},   {5, 49153, 49156, 1}, {2999, 100, 100, 1},
        {59999, 5, 5, 1},  {271, 1101, 1, 271}, {2100, 141, 1, 2100}, {9, 33000, 1, 9},
        {3, 99999, 1, 3},  {74999, 4, 4, 1},    {17000, 17, 17, 1},   {9000, 32, 32, 1},
    };
    for (size_t i = 0; i < COUNT(inputs); i++) {
        weft_axes axes = {1, inputs[i].rows, {inputs[i].rows}};
        size_t length = inputs[i].length;
        weft_operand in = {.strides = {inputs[i].row_stride}, .col_stride = inputs[i].col_stride};
        weft_operand dense = {.strides = {(ptrdiff_t)length}, .col_stride = 1}, totals = {.strides = {1}};
        assert_same_bits(run_reduce, &(weft_reduce_task){WEFT_F32, WEFT_SUM, length, axes, in, totals});
        assert_same_bits(run_scan,
                         &(weft_scan_task){WEFT_F32, WEFT_SUM, WEFT_EXCLUSIVE, length, axes, in, dense});
        assert_same_bits(run_scan_in_place,
                         &(weft_scan_task){WEFT_F32, WEFT_SUM, WEFT_INCLUSIVE, length, axes, in, in});
    }
}

static weft_operand matrices(size_t rows, size_t cols, bool transposed) {
    return (weft_operand){
        .strides = {(ptrdiff_t)(rows * cols)},
        .row_stride = transposed ? 1 : (ptrdiff_t)cols,
        .col_stride = transposed ? (ptrdiff_t)rows : 1,
    };
}

static void products(void **state) {
    (void)state;
    const struct {
        size_t batches, m, n, k;
        bool transposed;
        double beta;
    } cases[] = {
        {1, 151, 203, 531, false, 0},   {1, 151, 203, 531, true, 0.3F}, {1, 7, 531, 531, false, 0.3F},
        {2, 9, 11, 12345, false, 0.3F}, {700, 13, 19, 17, false, 0},    {3001, 5, 7, 9, false, 0.3F},
        {1, 1, 531, 531, true, 0},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        size_t m = cases[i].m, n = cases[i].n, k = cases[i].k;
        weft_matmul_task task = {
            .alpha = 1.7F,
            .beta = cases[i].beta,
            .m = m,
            .n = n,
            .k = k,
            .axes = {1, cases[i].batches, {cases[i].batches}},
            .a = matrices(m, k, cases[i].transposed),
            .b = matrices(k, n, cases[i].transposed),
            .c = matrices(m, n, false),
        };
        assert_same_bits(run_matmul, &task);
    }
}

static int setup(void **state) {
    (void)state;
    return (int)fixture_discover(NULL, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(copy_and_add),
        cmocka_unit_test(conversions),
        cmocka_unit_test(scan_and_reduce),
        cmocka_unit_test(products),
    };
    return cmocka_run_group_tests(tests, setup, NULL);
}

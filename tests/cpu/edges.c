/* The paths that only large calls take, forced on small ones and compared with plain loops: every tier, every
 * place in a cache line, and lengths on both sides of each threshold. What lies around an output must stay.
 */
#include <math.h>
#include <string.h>

#include "tests/cpu/fixture.h"

enum { CAPACITY = 1 << 18, MARGIN = 32 };

typedef struct shape {
    size_t rows, cols;
} shape;

/* Small whole numbers, whose sums are exact in any order. */
static _Alignas(CACHE_LINE_BYTES) float a[CAPACITY], b[CAPACITY], out[CAPACITY], expected[CAPACITY];

/* In a cache line. */
static const size_t places[] = {0, 1, 4, 8, 15};

static void outputs_poison(size_t bytes) {
    assert_in_range(bytes, 0, sizeof out - MARGIN * sizeof(double));
    memset(out, 0xff, bytes + MARGIN * sizeof(double));
    memset(expected, 0xff, bytes + MARGIN * sizeof(double));
}

static void assert_outputs_agree(weft_status status, size_t bytes, shape size, size_t place) {
    assert_int_equal(status, WEFT_OK);
    fixture_release();
    if (memcmp(out, expected, bytes + MARGIN * sizeof(double)) != 0)
        fail_msg("%s: %zu x %zu at %zu is wrong", settings.tier->name, size.rows, size.cols, place);
}

static void for_each_case(const shape *shapes, size_t count, void (*check)(shape size, size_t place)) {
    for (const tier *level = tiers; level < tiers + TIER_COUNT; level++) {
        settings = (device_settings){.tier = level, .threads = 2};
        for (size_t i = 0; level->runs_here() && i < count * COUNT(places); i++)
            check(shapes[i / COUNT(places)], places[i % COUNT(places)]);
    }
}

static weft_axes axes_of(shape size) {
    return (weft_axes){2, size.rows * size.cols, {size.rows, size.cols}};
}

static void check_transposition(shape size, size_t place) {
    for (size_t bytes = 1; bytes <= sizeof(double); bytes *= 2) {
        size_t all = size.rows * size.cols * bytes;
        outputs_poison(all);

        unsigned char *from = (unsigned char *)b + bytes;
        for (size_t row = 0; row < size.rows; row++)
            for (size_t col = 0; col < size.cols; col++)
                memcpy((char *)expected + (place + row * size.cols + col) * bytes,
                       from + (col * size.rows + row) * bytes, bytes);
        weft_copy_task task = {
            bytes,
            axes_of(size),
            {.memory = (weft_memory)from, .strides = {1, (ptrdiff_t)size.rows}},
            {.memory = (weft_memory)out + place * bytes, .strides = {(ptrdiff_t)size.cols, 1}}};
        assert_outputs_agree(copy_submit(NULL, &task), all, size, place);
    }
}

static void transpositions(void **state) {
    (void)state;
    const shape shapes[] = {{2, 131},  {3, 31},   {3, 6007},  {4, 97},    {131, 2},
                            {31, 3},   {6007, 3}, {97, 4},    {5, 200},   {16, 128},
                            {33, 129}, {70, 530}, {131, 577}, {17, 4100}, {300, 80}};
    /* Small whole numbers would be mostly zero bytes. */
    for (size_t i = 0; i < CAPACITY; i++)
        memcpy(&b[i], &(uint32_t){random_next()}, sizeof b[i]);
    for_each_case(shapes, COUNT(shapes), check_transposition);
}

/* The second input is one row for all, one value for each row, or whole. The output's rows may have gaps. */
static void check_addition(shape size, size_t place) {
    const size_t b_strides[][2] = {{0, 1}, {0, 2}, {1, 0}, {size.cols, 1}};
    for (size_t i = 0; i < 4 * COUNT(b_strides); i++) {
        size_t down = b_strides[i / 4][0], across = b_strides[i / 4][1], pitch = size.cols + i % 2 * 3;
        outputs_poison(size.rows * pitch * sizeof(float));
        for (size_t row = 0; row < size.rows; row++)
            for (size_t col = 0; col < size.cols; col++)
                expected[place + row * pitch + col] = a[row * size.cols + col] + b[row * down + col * across];
        weft_operand whole = {.memory = (weft_memory)a, .strides = {(ptrdiff_t)size.cols, 1}};
        weft_operand other = {.memory = (weft_memory)b, .strides = {(ptrdiff_t)down, (ptrdiff_t)across}};
        weft_add_task task = {
            .dtype = WEFT_F32,
            .axes = axes_of(size),
            .a = i & 2 ? other : whole,
            .b = i & 2 ? whole : other,
            .out = {.memory = (weft_memory)(out + place), .strides = {(ptrdiff_t)pitch, 1}},
        };
        assert_outputs_agree(add_submit(NULL, &task), size.rows * pitch * sizeof(float), size, place);
    }
}

static const shape ROWS[] = {{67, 1},  {99, 2},  {1000, 3}, {37, 4},    {35, 7},   {35, 8},   {19, 16},
                             {33, 17}, {40, 32}, {21, 33},  {300, 48},  {9, 129},  {3, 1025}, {2, 8200},
                             {2, 131}, {3, 500}, {64, 131}, {1, 16389}, {2, 16385}};

static void additions(void **state) {
    (void)state;
    for_each_case(ROWS, COUNT(ROWS), check_addition);
}

static float combined(weft_op op, float total, float next) {
    return op == WEFT_SUM ? total + next : (op == WEFT_MIN) == (next < total) ? next : total;
}

/* `in` has the strides of the scan's output too. */
static void check_totals_as(shape size, size_t place, weft_op op, weft_scan_kind kind, weft_operand in) {
    const float identities[] = {0, INFINITY, -INFINITY};
    static float totals[CAPACITY];
    size_t down = (size_t)in.strides[0], across = (size_t)in.col_stride;
    size_t bytes = ((size.rows - 1) * down + size.cols * across) * sizeof(float);
    weft_axes axes = {1, size.rows, {size.rows}};
    weft_operand result = in;
    result.memory = (weft_memory)(out + place);

    outputs_poison(bytes);
    for (size_t row = 0; row < size.rows; row++) {
        totals[row] = identities[op];
        for (size_t col = 0, at = row * down; col < size.cols; col++, at += across) {
            float before = totals[row];
            totals[row] = combined(op, before, a[at]);
            expected[place + at] = kind == WEFT_EXCLUSIVE ? before : totals[row];
        }
    }
    assert_outputs_agree(
        scan_submit(NULL, &(weft_scan_task){WEFT_F32, op, kind, size.cols, axes, in, result}), bytes, size,
        place);

    outputs_poison(bytes);
    memcpy(expected + place, totals, size.rows * sizeof(float));
    result.strides[0] = 1;
    assert_outputs_agree(reduce_submit(NULL, &(weft_reduce_task){WEFT_F32, op, size.cols, axes, in, result}),
                         bytes, size, place);
}

/* Rows end to end, with gaps, and interleaved. */
static void check_totals(shape size, size_t place) {
    const size_t strides[][2] = {{size.cols, 1}, {size.cols + 16, 1}, {1, size.rows}};
    for (size_t i = 0; i < 6 * COUNT(strides); i++) {
        weft_operand in = {.memory = (weft_memory)a,
                           .strides = {(ptrdiff_t)strides[i / 6][0]},
                           .col_stride = (ptrdiff_t)strides[i / 6][1]};
        check_totals_as(size, place, (weft_op)(i % 3), (weft_scan_kind)(i % 2), in);
    }
}

static void scans_and_reductions(void **state) {
    (void)state;
    for_each_case(ROWS, COUNT(ROWS), check_totals);
}

static int setup(void **state) {
    (void)state;
    for (size_t i = 0; i < CAPACITY; i++) {
        a[i] = (float)((int)(random_next() % 512) - 256);
        b[i] = (float)(random_next() % 512);
    }
    return (int)fixture_discover(NULL, NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(transpositions, setup),
        cmocka_unit_test_setup(additions, setup),
        cmocka_unit_test_setup(scans_and_reductions, setup),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

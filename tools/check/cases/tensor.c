/* Every kind of product at the shapes and alignments that choose among tensor-core kernels. All are exact. */
#include "tiled.h"

typedef struct shape {
    size_t m, n, k, batch;
} shape;

/* Rows on 16 bytes in every type, the same after an offset, the same but for the offset, and dense. */
static void set_alignment(product_form *form, size_t index) {
    static const size_t aligns[] = {8, 0, 64, 8}, offsets[] = {0, 0, 8, 1};
    form->align = aligns[index % 4];
    form->offset = offsets[index % 4];
}

/* f32 and f64 get numbers too long for one bf16 or TF32 on one side, as far as the sums stay exact. */
static void draw_inputs(tiled *p) {
    bool narrow = element_size(p->form.dtype) == 2 || p->form.precision == WEFT_PRECISION_TF32;
    ptrdiff_t room = (ptrdiff_t)((1 << 20) / p->form.k), limit = narrow || room < 3 ? 3 : room;
    bool on_a = random_one_in(2);
    tiled_draw(on_a ? &p->a : &p->b, -limit, limit, 0);
    tiled_draw(on_a ? &p->b : &p->a, -3, 3, 0);
}

static void verify_form(product_form form) {
    bool is_long = form.k > 5000;
    size_t rows = is_long ? 5 : 23, cols = is_long ? 3 : 19;
    tiled *p =
        tiled_begin(form, form.m == 1 && !form.batch ? 1 : rows, form.n == 1 && !form.batch ? 1 : cols);
    draw_inputs(p);
    product_draw_factors(&p->alpha, &p->beta);
    p->spaced = random_one_in(8);
    if (form.batch) {
        size_t orders = form.batch == 8 ? BATCH_SHUFFLED + 1 : BATCH_SHUFFLED;
        p->a.order = (batch_order)random_below(orders);
        p->b.order = (batch_order)random_below(orders);
    }
    tiled_sum();
    tiled_check();
}

/* Each shape in each kind, `rounds` times: 4 give every transpose, and 8 each of them aligned and not. */
static void verify_shapes(const shape *shapes, size_t count, size_t rounds) {
    for (size_t i = 0; i < count * KIND_COUNT; i++) {
        const shape *size = &shapes[i / KIND_COUNT];
        product_form form = {.m = size->m, .n = size->n, .k = size->k, .batch = size->batch};
        if (!product_set_kind(&form, i % KIND_COUNT))
            continue;
        size_t first = random_below(4), flip = random_below(2);
        for (size_t round = 0; round < rounds; round++) {
            form.transposes = (first + round) % 4 + (random_one_in(6) ? TRANSPOSE_C : 0);
            /* Aligned operands reach the most kernels, so with few rounds most are aligned. */
            size_t unaligned = rounds == 8 ? round / 4 : rounds == 4 ? random_one_in(4) : (round + flip) % 2;
            set_alignment(&form, 2 * random_below(2) + unaligned);
            verify_form(form);
        }
    }
}

/* A CPU has fewer kernels to reach, and a simulator time for only the first shape, cut down. */
static void verify_sized(const shape *shapes, size_t count, size_t rounds) {
    shape first = {shapes->m % 16 + 1, shapes->n % 16 + 1, shapes->k % 32 + 1, shapes->batch ? 8 : 0};
    if (suite.size == SUITE_TINY)
        verify_shapes(&first, 1, 1);
    else
        verify_shapes(shapes, count, suite_is_big() ? rounds : (rounds + 3) / 4);
}

static void ragged_tiles_in_every_transpose(void) {
    static const shape shapes[] = {
        {9, 11, 17, 0}, {64, 64, 64, 0}, {65, 127, 71, 0}, {128, 256, 192, 0}, {263, 137, 457, 0}};
    verify_sized(shapes, COUNT_OF(shapes), 8);
}

static void few_rows_or_columns(void) {
    static const shape shapes[] = {{2, 1030, 520, 0},   {7, 777, 1031, 0},  {8, 2056, 264, 0},
                                   {16, 4100, 1032, 0}, {33, 1500, 600, 0}, {1030, 4, 520, 0},
                                   {2051, 17, 333, 0}};
    verify_sized(shapes, COUNT_OF(shapes), 4);
}

static void vectors(void) {
    static const shape shapes[] = {{1, 2053, 1029, 0}, {2053, 1, 1029, 0}, {1, 40, 9001, 0}, {9001, 1, 24, 0},
                                   {1, 1, 1000, 0},    {1, 1, 70001, 0},   {1, 300, 200, 8}};
    verify_sized(shapes, COUNT_OF(shapes), 4);
}

static void short_k(void) {
    static const shape shapes[] = {{300, 270, 1, 0}, {270, 300, 7, 0}, {520, 264, 16, 0}, {131, 530, 33, 0}};
    verify_sized(shapes, COUNT_OF(shapes), 4);
}

static void long_k(void) {
    static const shape shapes[] = {
        {8, 8, 20011, 0}, {70, 60, 9001, 0}, {136, 264, 4104, 0}, {20, 33, 6007, 3}};
    verify_sized(shapes, COUNT_OF(shapes), 4);
}

static void batches(void) {
    static const shape shapes[] = {
        {24, 40, 56, 8}, {130, 72, 100, 8}, {64, 64, 64, 70}, {16, 16, 16, 500}, {3, 4, 5, 3001}};
    verify_sized(shapes, COUNT_OF(shapes), 4);
}

static void require_big(void) {
    if (!suite_is_big())
        check_skip("these shapes are for a GPU, or for --size large");
}

/* More of the largest tiles than a large GPU has multiprocessors, and work enough to split f32 for. */
static void grids_of_the_largest_tiles(void) {
    static const shape shapes[] = {{2101, 2107, 329, 0}};
    require_big();
    verify_shapes(shapes, COUNT_OF(shapes), 4);
}

static void heavy_products_of_other_shapes(void) {
    static const shape shapes[] = {
        {1100, 1030, 1001, 0}, {260, 250, 17001, 0}, {264, 520, 1032, 8}, {40, 8200, 3400, 0}};
    require_big();
    verify_shapes(shapes, COUNT_OF(shapes), 2);
}

static void more_batches_than_a_grid_axis_holds(void) {
    static const shape shapes[] = {{8, 8, 8, 66000}};
    require_big();
    verify_shapes(shapes, COUNT_OF(shapes), 1);
}

const check_case tensor_cases[] = {
    CASE(ragged_tiles_in_every_transpose),
    CASE(few_rows_or_columns),
    CASE(vectors),
    CASE(short_k),
    CASE(long_k),
    CASE(batches),
    CASE(grids_of_the_largest_tiles),
    CASE(heavy_products_of_other_shapes),
    CASE(more_batches_than_a_grid_axis_holds),
    {0},
};

/* Products of every shape and layout, exact on small integers. Padding is NaN, so reading it shows. */
#include "tile_shapes.h"
#include "tiled.h"

static void sizes_7_11_15_in_every_transpose(void) {
    static const size_t sizes[] = {7, 11, 15}, row_strides[] = {0, 128, 129, 131};
    for (size_t round = 0; round < suite_scale(1, 32) * TRANSPOSE_COUNT; round++) {
        size_t variant = round / TRANSPOSE_COUNT + suite_scale(5 * round, 0);
        product_form form = {.dtype = suite_real_type(variant / 16),
                             .transposes = round % TRANSPOSE_COUNT,
                             .offset = variant % 4,
                             .align = row_strides[variant / 4 % 4]};
        form.m = RANDOM_ITEM(sizes);
        form.n = RANDOM_ITEM(sizes);
        form.k = RANDOM_ITEM(sizes);
        product_verify(1, product_add(form), 0);
    }
}

static void every_small_size(void) {
    size_t limit = suite_scale(2, 6);
    for (size_t i = 0; i < limit * limit * limit; i++) {
        product_form form = {.dtype = suite_real_type(random_below(2)),
                             .m = 1 + i % limit,
                             .n = 1 + i / limit % limit,
                             .k = 1 + i / limit / limit};
        form.transposes = random_below(TRANSPOSE_COUNT);
        product_verify_scaled(product_add(form));
    }
}

/* Dense, or with every row aligned for wide loads, or with none. */
static product_form with_alignment(product_form form, size_t index) {
    static const size_t aligns[] = {0, 16, 7}, offsets[] = {0, 0, 1};
    form.align = aligns[index % 3];
    form.offset = offsets[index % 3];
    return form;
}

static void sizes_around_tiles(void) {
    static const size_t edges[] = {4, 8, 16, 32, 48, 64, 96, 128, 192, 256};
    for (size_t round = 0; round < suite_scale(1, 18) * TRANSPOSE_COUNT; round++) {
        size_t sizes[3];
        for (size_t i = 0; i < COUNT_OF(sizes); i++) {
            sizes[i] = edges[random_below(suite_scale(i == 2 ? 2 : 4, COUNT_OF(edges)))];
            sizes[i] += random_between(-1, 1);
        }
        product_form form = {.dtype = suite_real_type(round / TRANSPOSE_COUNT + suite_scale(round, 0)),
                             .m = sizes[0],
                             .n = sizes[1],
                             .k = sizes[2],
                             .transposes = round % TRANSPOSE_COUNT};
        product_verify_scaled(product_add(with_alignment(form, round)));
    }
}

/* Each shape in every transpose of a and b, with the types and alignments taking turns. */
static void verify_shapes(const size_t (*shapes)[3], size_t count) {
    for (size_t i = 0; i < count; i++) {
        for (size_t round = 0; round < suite_scale(1, 8); round++) {
            product_form form = {.dtype = suite_real_type(round / 4 + suite_scale(i, 0)),
                                 .m = shapes[i][0],
                                 .n = shapes[i][1],
                                 .k = shapes[i][2],
                                 .transposes = (round + i) % 4 + (random_one_in(4) ? TRANSPOSE_C : 0)};
            product_verify_scaled(product_add(with_alignment(form, round + i)));
        }
    }
}

static void several_tiles(void) {
    static const size_t tiny[][3] = {{130, 70, 3}, {20, 260, 5}};
    static const size_t shapes[][3] = {{512, 512, 64}, {772, 520, 36}, {515, 779, 41}, {260, 300, 531}};
    if (suite.size == SUITE_TINY)
        verify_shapes(tiny, COUNT_OF(tiny));
    else
        verify_shapes(shapes, COUNT_OF(shapes));
}

static void long_and_thin(void) {
    size_t most = suite_scale(300, 70001), many = suite_scale(70, 2100), some = suite_scale(9, 270);
    const size_t shapes[][3] = {{1, 1, most},
                                {3, 5, most},
                                {most, 2, 3},
                                {2, most, 3},
                                {1, many, some},
                                {many, 1, some},
                                {1, some, many},
                                {some, 1, many},
                                {some, some, 1},
                                {16, many, some / 3},
                                {some / 4, some / 3, many}};
    verify_shapes(shapes, COUNT_OF(shapes));
}

/* Enough tiles to fill a large GPU, which is when the largest kernels are chosen. */
static void large_grids(void) {
    size_t side = suite_scale(66, 2100), k = suite_scale(5, 70);
    /* Every transpose costs a second of reference, so only a device that has such kernels gets them all. */
    size_t rounds = suite_is_big() ? 8 : 2;
    for (size_t round = 0; round < rounds; round++) {
        bool ragged = round % 3 == 1;
        product_form form = {.dtype = suite_real_type(round == 1 || round == 6),
                             .m = side + ragged,
                             .n = side - ragged,
                             .k = round < 2 ? k : k / 2 + 1 + ragged,
                             .transposes = (round + round / 4) % 4,
                             .offset = ragged,
                             .align = ragged ? 0 : 4};
        product_verify_scaled(product_add(form));
    }
}

static void batches(void) {
    const size_t shapes[][4] = {{suite_scale(70, 65537), 2, 3, 2},
                                {suite_scale(20, 70001), 1, 1, 5},
                                {suite_scale(3, 300), 17, 9, 20},
                                {3, suite_scale(9, 130), suite_scale(18, 260), 33},
                                {2, 5, 6, suite_scale(100, 9000)}};
    for (size_t round = 0; round < suite_scale(1, 4) * COUNT_OF(shapes); round++) {
        const size_t *shape = shapes[round % COUNT_OF(shapes)];
        product_form form = {.dtype = suite_real_type(round), .m = shape[1], .n = shape[2], .k = shape[3]};
        form.batch = shape[0];
        form.transposes = random_below(TRANSPOSE_COUNT);
        product matrices = product_add(form);
        if (random_one_in(3))
            matrices.b = weft_index(matrices.b, 0, 1);
        else if (random_one_in(3))
            matrices.a = weft_slice(matrices.a, 0, 1, 1);
        product_verify_scaled(matrices);
    }
}

/* With a random alignment, unless the form has one, and random factors. c's rows may be spaced, and batches
 * shared or reversed. */
static void verify_large(product_form form, size_t kind, size_t transposes) {
    static const size_t aligns[] = {0, 0, 8, 8, 3};
    static const batch_order orders[] = {BATCH_FORWARD, BATCH_FORWARD, BATCH_SHARED, BATCH_BACKWARD};
    if (!product_set_kind(&form, kind))
        return;
    form.transposes = transposes + (random_one_in(5) ? TRANSPOSE_C : 0);
    if (form.align == 0) {
        form.align = RANDOM_ITEM(aligns);
        form.offset = random_one_in(5);
    }
    tiled *p = tiled_begin(form, 67, 71);
    ptrdiff_t limit = kind == KIND_F32 ? 260 : 3; /* 260 needs a second plane */
    tiled_draw(&p->a, -limit, limit, 0);
    tiled_draw(&p->b, -2, 2, 0);
    p->a.order = RANDOM_ITEM(orders);
    p->b.order = RANDOM_ITEM(orders);
    p->spaced = random_one_in(8);
    product_draw_factors(&p->alpha, &p->beta);
    tiled_sum();
    tiled_check();
}

/* Half of them f32, and the rest the 16-bit kinds in turn. */
static size_t kind_at(size_t round) {
    return round % 2 ? KIND_F32 : round / 2 % KIND_TF32;
}

static size_t rounds_if_big(size_t rounds) {
    return suite_is_big() ? rounds : suite_scale(2, 4);
}

static size_t size_if_big(size_t size) {
    return suite_is_big() ? size : size / suite_scale(200, 8) + 1;
}

/* As many as make it worth a block's while to take several. */
static void many_small_matrices(void) {
    static const size_t sides[] = {4, 5, 8, 12, 16, 23, 27, 32, 48, 64},
                        depths[] = {1, 3, 8, 12, 27, 32, 47, 64, 128};
    for (size_t round = 0; round < rounds_if_big(96); round++) {
        product_form form = {.m = RANDOM_ITEM(sides)};
        form.n = RANDOM_ITEM(sides);
        form.k = RANDOM_ITEM(depths);
        form.batch = size_if_big(2000000 / (form.m * form.n + form.k * (form.m + form.n))) + random_below(7);
        verify_large(form, kind_at(round), random_below(4));
    }
}

static void a_short_k_under_a_large_or_tall_c(void) {
    static const size_t shapes[][3] = {{1000, 1100, 1}, {1031, 903, 16},  {1200, 68, 13},
                                       {30001, 24, 64}, {40000, 16, 32},  {7, 50003, 12},
                                       {48, 20000, 48}, {20003, 12, 128}, {70000, 8, 8}};
    for (size_t round = 0; round < rounds_if_big(4 * COUNT_OF(shapes)); round++) {
        const size_t *shape = shapes[round % COUNT_OF(shapes)];
        product_form form = {.m = size_if_big(shape[0]), .n = size_if_big(shape[1]), .k = shape[2]};
        form.batch = random_one_in(3) ? 3 : 0;
        verify_large(form, kind_at(round), random_below(4));
    }
}

/* Too small to repay packing. Every size ends a few lines into a tile or a slab, or a few short of one. */
static void middling_products(void) {
    static const size_t shapes[][4] = {{197, 197, 80, 16},  {577, 64, 197, 5},   {390, 450, 301, 0},
                                       {130, 135, 9001, 0}, {24, 2000, 1031, 0}, {1801, 33, 800, 0},
                                       {64, 48, 64, 700}};
    for (size_t round = 0; round < rounds_if_big(8 * COUNT_OF(shapes)); round++) {
        const size_t *shape = shapes[round % COUNT_OF(shapes)];
        product_form form = {
            .m = size_if_big(shape[0] + random_below(20)), .k = shape[2], .batch = size_if_big(shape[3])};
        form.n = size_if_big(shape[1] + random_below(20));
        form.k += random_below(32);
        verify_large(form, kind_at(round), random_below(4));
    }
}

/* Each in both kinds of type and every transpose while aligned, and then once more in any alignment. */
static void a_few_rows_or_columns_with_a_long_k(void) {
    static const size_t shapes[][3] = {{3000, 8, 800},   {1, 4100, 3100}, {22, 5101, 3003},
                                       {32, 4096, 4100}, {3, 3001, 1001}, {7, 3001, 5200}};
    for (size_t round = 0; round < rounds_if_big(10 * COUNT_OF(shapes)); round++) {
        const size_t *shape = shapes[round / 10];
        size_t turn = round % 10;
        product_form form = {
            .m = size_if_big(shape[0]), .n = size_if_big(shape[1]), .k = size_if_big(shape[2])};
        form.align = turn < 8 ? 8 : 0;
        verify_large(form, kind_at(turn), turn / 2 % 4);
    }
}

/* Tensor cores read these where they lie, and must stop at the edge, however far into a tile that is. */
static void aligned_inputs_that_end_anywhere(void) {
    static const size_t starts[] = {0, 0, 64, 128, 192, 1024, 4096};
    for (size_t round = 0; round < rounds_if_big(100); round++) {
        product_form form = {.m = RANDOM_ITEM(starts), .align = 8};
        form.n = size_if_big(RANDOM_ITEM(starts) / (form.m > 1024 ? 16 : 1));
        form.m = size_if_big(form.m) + 2 + random_below(62);
        form.n += 2 + random_below(62);
        form.k = size_if_big(130 + random_below(random_one_in(4) ? 4000 : 400));
        form.batch = form.m * form.n < 40000 && random_one_in(3) ? 5 : 0;
        verify_large(form, round % (KIND_TF32 + 1), random_below(4));
    }
}

/* On a GPU of about 130 multiprocessors, these are best covered by tiles whose width is no power of two. */
static void results_that_nearly_fill_a_gpu(void) {
    static const size_t shapes[][2] = {{1596, 768}, {1500, 1000}, {1270, 2050}, {16000, 80}};
    for (size_t round = 0; round < rounds_if_big(12 * COUNT_OF(shapes)); round++) {
        const size_t *shape = shapes[round % COUNT_OF(shapes)];
        product_form form = {.m = size_if_big(shape[0] + random_below(8)), .align = random_one_in(4) ? 0 : 8};
        form.n = size_if_big(shape[1] + (random_one_in(2) ? random_below(8) : 0));
        form.k = size_if_big(1000 + random_below(100));
        verify_large(form, random_below(KIND_TF32 + 1), random_below(4));
    }
}

/* With rows that straddle lines of memory, blocks go in pairs, and an odd number of tiles leaves the last
 * one's partner past the edge. Some are better covered as c' = b' a'. */
static void results_that_are_cut_up_unevenly(void) {
    static const size_t shapes[][4] = {{1160, 3624, 1672, 0}, {216, 3776, 1864, 0}, {3056, 456, 2056, 0},
                                       {515, 10752, 1536, 0}, {456, 456, 9000, 0},  {600, 520, 1096, 5},
                                       {260, 12288, 2048, 0}, {1596, 768, 3072, 0}};
    for (size_t round = 0; round < rounds_if_big(8 * COUNT_OF(shapes)); round++) {
        const size_t *shape = shapes[round / 8];
        product_form form = {
            .m = size_if_big(shape[0] - random_below(8)), .align = 8, .batch = size_if_big(shape[3])};
        form.n = size_if_big(shape[1] - (random_one_in(2) ? random_below(8) : 0));
        form.k = size_if_big(shape[2]);
        verify_large(form, random_below(KIND_TF32 + 1), round % 4);
    }
}

/* Several times each, since some draws change the layout, and the kernel with it. */
static void every_tile_of_the_tensor_cores(void) {
    for (size_t round = 0; round < rounds_if_big(KIND_TF32 * COUNT_OF(tile_shapes)); round++) {
        struct tile_shape shape = tile_shapes[round / KIND_TF32];
        product_form form = {
            .m = size_if_big(shape.m), .n = size_if_big(shape.n), .k = size_if_big(shape.k), .align = 8};
        verify_large(form, round % KIND_TF32,
                     (shape.transposes_a ? TRANSPOSE_A : 0) | (shape.transposes_b ? TRANSPOSE_B : 0));
    }
}

/* The matrix axes, after the last few of the batch's with some of those cut to length 1. */
static weft_view random_operand(const weft_view *batch, bool is_vector, size_t rows, size_t cols) {
    if (is_vector)
        return layout_vector(batch->dtype, rows * cols, 0);
    weft_view view = layout_matrix(batch->dtype, rows, cols, false, 0, 0);
    for (int axis = batch->rank - 1; axis >= 0 && !random_one_in(8); axis--)
        view = layout_insert_axis(view, 0, random_one_in(4) ? 1 : batch->shape[axis], 0);
    return view;
}

static size_t batch_length(const weft_view *view, int from_end) {
    return from_end + 3 <= view->rank ? view->shape[view->rank - 3 - from_end] : 1;
}

static weft_view result_shape(const weft_view *a, const weft_view *b) {
    weft_view c = {.dtype = a->dtype};
    if (b->rank > 1)
        c = layout_insert_axis(c, 0, b->shape[b->rank - 1], 0);
    if (a->rank > 1)
        c = layout_insert_axis(c, 0, a->shape[a->rank - 2], 0);
    for (int i = 0; i + 2 < a->rank || i + 2 < b->rank; i++)
        c = layout_insert_axis(c, 0, batch_length(batch_length(a, i) > 1 ? a : b, i), 0);
    return c;
}

static void multiply_at_random(arrangement how) {
    for (size_t round = 0; round < suite_scale(14, 490); round++) {
        product_form form = {0};
        if (!product_set_kind(&form, round % KIND_COUNT))
            product_set_kind(&form, KIND_F32);
        int batch_rank = random_one_in(2) ? 0 : (int)random_between(1, WEFT_MAX_RANK - 2);
        weft_view batch = layout_random_shape(form.dtype, batch_rank, suite_scale(6, 70));
        size_t limit = suite_scale(9, batch_rank ? 20 : 150);
        bool a_is_vector = random_one_in(6), b_is_vector = random_one_in(6), square = random_one_in(4);
        size_t k = random_size(limit);
        size_t m = a_is_vector ? 1 : square ? k : random_size(limit);
        size_t n = b_is_vector ? 1 : square ? k : random_size(limit);
        weft_view views[3];
        views[0] = random_operand(&batch, a_is_vector, m, k);
        views[1] = random_operand(&batch, b_is_vector, k, n);
        views[2] = result_shape(&views[0], &views[1]);
        /* An allocation of the scene has one type. */
        if (form.widens && how != ARRANGE_OVERLAPS)
            views[2].dtype = WEFT_F32;
        scene_arrange(how, views, 3);
        input_exact(views[0]);
        input_exact(views[1]);
        product_verify_scaled((product){views[0], views[1], views[2], form.precision});
    }
}

static void random_strides(void) {
    multiply_at_random(ARRANGE_STRIDES);
}

static void random_placements(void) {
    multiply_at_random(ARRANGE_PLACEMENTS);
}

static void random_overlaps(void) {
    multiply_at_random(ARRANGE_OVERLAPS);
}

const check_case matmul_cases[] = {
    CASE(sizes_7_11_15_in_every_transpose),
    CASE(every_small_size),
    CASE(sizes_around_tiles),
    CASE(several_tiles),
    CASE(long_and_thin),
    CASE(large_grids),
    CASE(batches),
    CASE(many_small_matrices),
    CASE(a_short_k_under_a_large_or_tall_c),
    CASE(middling_products),
    CASE(a_few_rows_or_columns_with_a_long_k),
    CASE(aligned_inputs_that_end_anywhere),
    CASE(results_that_nearly_fill_a_gpu),
    CASE(results_that_are_cut_up_unevenly),
    CASE(every_tile_of_the_tensor_cores),
    CASE(random_strides),
    CASE(random_placements),
    CASE(random_overlaps),
    {0},
};

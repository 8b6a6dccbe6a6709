/* Products of every shape and layout, exact on small integers. Padding is NaN, so reading it shows. */
#include "product.h"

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
    CASE(random_strides),
    CASE(random_placements),
    CASE(random_overlaps),
    {0},
};

/* weft_copy and weft_fill, in all twelve types. */
#include "verify.h"

#define TYPE_COUNT 12

static weft_dtype any_type(size_t index) {
    return (weft_dtype)(WEFT_I8 + index % TYPE_COUNT);
}

static weft_view with_unit_axes(weft_view view) {
    while (view.rank < WEFT_MAX_RANK && random_one_in(4))
        view = layout_insert_axis(view, (int)random_between(0, view.rank), 1, random_between(-9, 9));
    return view;
}

static weft_view random_shape(size_t round) {
    int rank = (int)random_between(0, WEFT_MAX_RANK);
    return layout_random_shape(any_type(round), rank, suite_scale(300, round % 25 ? 3000 : 200000));
}

static void copy_at_random(arrangement how) {
    for (size_t round = 0; round < suite_scale(36, 600); round++) {
        weft_view shape = random_shape(round), views[] = {shape, shape};
        scene_arrange(how, views, 2);
        input_bits(views[0]);
        verify_copy(with_unit_axes(views[0]), with_unit_axes(views[1]));
    }
}

static void random_strides(void) {
    copy_at_random(ARRANGE_STRIDES);
}

static void random_placements(void) {
    copy_at_random(ARRANGE_PLACEMENTS);
}

static void random_overlaps(void) {
    copy_at_random(ARRANGE_OVERLAPS);
}

static void copy_between(placement source, weft_view from, placement target, weft_view to) {
    from = scene_add(source, from);
    input_bits(from);
    verify_copy(from, scene_add(target, to));
}

static void every_pair_of_placements(void) {
    size_t round = 0;
    for (placement from = ON_DEVICE; from < PLACEMENT_COUNT; from++) {
        for (placement to = ON_DEVICE; to < PLACEMENT_COUNT; to++) {
            weft_dtype dtype = any_type(round++);
            size_t count = suite_scale(100, 100003);
            copy_between(from, layout_vector(dtype, count, 1), to, layout_vector(dtype, count, 2));
            copy_between(from, layout_matrix(dtype, 9, 13, false, 3, 1), to,
                         layout_matrix(dtype, 9, 13, false, 5, 2));
            copy_between(from, layout_matrix(dtype, 9, 13, true, 1, 0), to,
                         layout_matrix(dtype, 9, 13, false, 0, 3));
        }
    }
}

/* Wide loads and stores need a head and a tail for every relative alignment. */
static void every_alignment(void) {
    static const weft_dtype types[] = {WEFT_U8, WEFT_F16, WEFT_F32, WEFT_I64};
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        size_t offsets = suite_scale(2, 16 / element_size(types[i]) + 1);
        for (size_t from = 0; from < offsets; from++) {
            for (size_t to = 0; to < offsets; to++) {
                size_t count = random_size(suite_scale(300, 5000));
                copy_between(ON_DEVICE, layout_vector(types[i], count, from), ON_DEVICE,
                             layout_vector(types[i], count, to));
            }
        }
    }
}

static void transposes(void) {
    static const size_t sides[] = {2, 3, 31, 32, 33, 64, 65, 257, 700};
    for (size_t round = 0; round < suite_scale(6, 72); round++) {
        size_t rows = sides[random_below(suite_scale(5, 9))], cols = sides[random_below(suite_scale(5, 9))];
        bool from_columns = random_one_in(2);
        weft_view from = layout_matrix(any_type(round), rows, cols, from_columns, random_below(2), 0);
        weft_view to = layout_matrix(any_type(round), rows, cols, !from_columns, random_below(2), 0);
        if (rows * cols < 5000 && random_one_in(2)) {
            from = layout_insert_axis(from, 0, 3, (ptrdiff_t)layout_end(&from));
            to = layout_insert_axis(to, 0, 3, (ptrdiff_t)layout_end(&to));
        }
        copy_between(ON_DEVICE, from, ON_DEVICE, to);
    }
}

/* Narrow matrices take tiles of other shapes, and aligned small elements travel several to a word. */
static void transposes_of_every_width(void) {
    for (size_t round = 0; round < suite_scale(8, suite_is_big() ? 600 : 120); round++) {
        size_t grain = (size_t)1 << random_below(3);
        size_t narrow = grain * random_size(suite_scale(9, 200) / grain);
        size_t wide = grain * (1 + random_below(suite_scale(400, 40000) / narrow / grain));
        bool is_tall = random_one_in(2);
        size_t rows = is_tall ? wide : narrow, cols = is_tall ? narrow : wide;
        weft_view views[2];
        for (size_t i = 0; i < 2; i++) {
            views[i] = layout_matrix(any_type(round), rows, cols, i == 0, grain * random_below(2),
                                     grain * random_below(2));
            if (round % 5 == 0)
                views[i] = layout_insert_axis(views[i], 0, 2, (ptrdiff_t)layout_end(&views[i]));
        }
        copy_between(ON_DEVICE, views[0], ON_DEVICE, views[1]);
    }
}

/* Lines of bytes that start anywhere in a word, in matrices that end anywhere in a tile. */
static void transposes_of_unaligned_bytes(void) {
    for (size_t round = 0; round < suite_scale(2, suite_is_big() ? 400 : 16); round++) {
        size_t rows = suite_scale(9, round % 2 ? 371 : 250) + random_below(round % 2 ? 8 : 125);
        size_t cols = suite_scale(9, round % 3 ? 750 : 504) + random_below(round % 3 ? 10 : 252);
        weft_view views[2];
        for (size_t i = 0; i < 2; i++) {
            views[i] = layout_matrix(WEFT_U8, rows, cols, i == 0, random_below(4), random_below(4));
            if (round % 7 == 0)
                views[i] = layout_reverse(views[i], i == 0);
            if (round % 5 == 0)
                views[i] = layout_insert_axis(views[i], 0, 2, (ptrdiff_t)layout_end(&views[i]));
        }
        copy_between(ON_DEVICE, views[0], ON_DEVICE, views[1]);
    }
}

/* More rows than a grid's second and third dimensions hold. */
static void many_short_rows(void) {
    size_t rows = suite_scale(300, 70001);
    for (placement place = ON_DEVICE; place <= ON_HOST; place++) {
        weft_view padded = layout_matrix(WEFT_U16, rows, 3, false, 2, 1);
        copy_between(place, padded, ON_DEVICE, layout_matrix(WEFT_U16, rows, 3, false, 1, 0));
        copy_between(ON_DEVICE, layout_matrix(WEFT_U16, rows, 3, true, 0, 0), place, padded);
    }
}

/* Long enough to be split among threads or groups, and staged in pieces. */
static void long_vectors(void) {
    size_t count = suite_scale(3001, 2500003);
    weft_view dense = layout_vector(WEFT_U64, count, 1);
    copy_between(ON_HOST, dense, ON_DEVICE, dense);
    copy_between(ON_DEVICE, layout_reverse(dense, 0), ON_HOST, dense);
    copy_between(ON_PEER, dense, ON_DEVICE, dense);
}

static void shifts_reversals_and_transposes_in_place(void) {
    size_t side = suite_scale(17, 515), count = side * side;
    for (placement place = ON_DEVICE; place <= ON_PEER; place++) {
        weft_view low = layout_vector(WEFT_U32, count, 0), high = layout_vector(WEFT_U32, count, 1);
        weft_view rows = layout_matrix(WEFT_U32, side, side, false, 0, 0);
        const weft_view pairs[][2] = {{low, high},
                                      {high, low},
                                      {low, low},
                                      {layout_reverse(low, 0), low},
                                      {layout_matrix(WEFT_U32, side, side, true, 0, 0), rows}};
        for (size_t i = 0; i < COUNT_OF(pairs); i++) {
            weft_view whole = scene_add(place, layout_vector(WEFT_U32, count + 1, 0));
            weft_view from = scene_share(whole, pairs[i][0]);
            input_bits(whole);
            verify_copy(place == ON_PINNED ? scene_as_host(from) : from, scene_share(whole, pairs[i][1]));
        }
    }
}

static void fill_at_random(void) {
    for (size_t round = 0; round < suite_scale(48, 720); round++) {
        weft_view views[] = {layout_dense(any_type(round), 0, NULL), random_shape(round)};
        scene_arrange((arrangement)(round / TYPE_COUNT % 3), views, 2);
        input_bits(views[0]);
        verify_fill(with_unit_axes(views[0]), views[1]);
    }
}

static void fill_at_every_alignment(void) {
    for (size_t round = 0; round < suite_scale(1, 17) * TYPE_COUNT; round++) {
        weft_view value = scene_add(ON_HOST, layout_dense(any_type(round), 0, NULL));
        size_t count = random_size(suite_scale(500, 500000));
        if (random_one_in(4))
            input_constant(value, 0);
        else
            input_bits(value);
        verify_fill(value, scene_add(ON_DEVICE, layout_vector(value.dtype, count, round / TYPE_COUNT)));
    }
}

const check_case copy_cases[] = {
    CASE(every_pair_of_placements),
    CASE(every_alignment),
    CASE(transposes),
    CASE(transposes_of_every_width),
    CASE(transposes_of_unaligned_bytes),
    CASE(many_short_rows),
    CASE(long_vectors),
    CASE(shifts_reversals_and_transposes_in_place),
    CASE(random_strides),
    CASE(random_placements),
    CASE(random_overlaps),
    CASE(fill_at_every_alignment),
    CASE(fill_at_random),
    {0},
};

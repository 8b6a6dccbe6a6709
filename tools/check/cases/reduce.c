/* weft_reduce, where the result is exact. */
#include "rows.h"

/* Drops the last axis, or keeps it with length 1. */
static weft_view output_shape(weft_view in) {
    in.shape[in.rank - 1] = 1;
    return layout_dense(in.dtype, in.rank - random_one_in(2), in.shape);
}

static void reduce(weft_op op, weft_view in) {
    weft_view out = output_shape(in);
    verify_reduce(op, in, scene_add(ON_DEVICE, random_one_in(3) ? layout_random_output(out) : out));
}

static void one_to_ten_is_55(void) {
    const int32_t values[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
    int32_t sum = 123;
    CHECK_OK(weft_reduce(suite.queue, WEFT_SUM, weft_host_vector(values, WEFT_I32, COUNT_OF(values)),
                         weft_host_scalar(&sum, WEFT_I32)));
    CHECK_EQUAL(sum, 55);
}

static void empty_rows_give_the_identity(void) {
    for (size_t round = 0; round < PLACEMENT_COUNT * rows_variant_count(); round++) {
        rows_variant variant = rows_variant_at(round);
        placement place = (placement)(round / rows_variant_count());
        weft_view in = random_one_in(2) ? layout_vector(variant.dtype, 0, 0)
                                        : layout_matrix(variant.dtype, random_size(50), 0, false, 0, 0);
        in = scene_add(place, in);
        verify_reduce(variant.op, in, scene_add(place, layout_random_output(output_shape(in))));
    }
}

static void sizes_around_powers_of_two(void) {
    rows_around_powers_of_two(reduce);
}

static void random_lengths(void) {
    rows_of_random_lengths(reduce);
}

static void many_short_rows(void) {
    rows_many_and_short(reduce);
}

static void rows_that_lie_end_to_end(void) {
    rows_end_to_end(reduce);
}

static void millions_of_elements(void) {
    rows_of_millions(reduce);
}

static void few_long_rows(void) {
    rows_few_and_long(reduce);
}

static void columns(void) {
    rows_that_are_columns(reduce);
}

static void extremes(void) {
    rows_with_extremes(reduce);
}

static void subnormals(void) {
    rows_of_subnormals(reduce);
}

static void long_rows_reversed_stepped_and_broadcast(void) {
    static const ptrdiff_t strides[] = {-3, -1, 0, 2};
    for (size_t round = 0; round < 3 * COUNT_OF(strides); round++) {
        rows_variant variant = rows_variant_at(round);
        weft_view in = layout_vector(variant.dtype, suite_scale(700, 200003), 0);
        in.strides[0] = strides[round / 3];
        in.offset = in.strides[0] < 0 ? 3 * in.shape[0] : 0;
        in = scene_add(ON_DEVICE, in);
        input_rows(in, variant.op);
        reduce(variant.op, in);
    }
}

static void into_a_column_of_the_input(void) {
    size_t length = suite_scale(300, 50001);
    const size_t targets[] = {0, length / 2, length - 1};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        weft_view in = scene_add(ON_DEVICE, layout_matrix(WEFT_I64, 4, length, false, 0, 0));
        input_exact(in);
        verify_reduce(WEFT_SUM, in, layout_reverse(weft_index(in, 1, targets[i]), 0));
    }
}

static void reduce_at_random(arrangement how) {
    for (size_t round = 0; round < suite_scale(18, 450); round++) {
        rows_variant variant = rows_variant_at(round);
        weft_view shape = rows_random_shape(variant.dtype), views[] = {shape, output_shape(shape)};
        scene_arrange(how, views, 2);
        input_rows(views[0], variant.op);
        verify_reduce(variant.op, views[0], views[1]);
    }
}

static void random_strides(void) {
    reduce_at_random(ARRANGE_STRIDES);
}

static void random_placements(void) {
    reduce_at_random(ARRANGE_PLACEMENTS);
}

static void random_overlaps(void) {
    reduce_at_random(ARRANGE_OVERLAPS);
}

const check_case reduce_cases[] = {
    CASE(one_to_ten_is_55),
    CASE(empty_rows_give_the_identity),
    CASE(sizes_around_powers_of_two),
    CASE(random_lengths),
    CASE(many_short_rows),
    CASE(rows_that_lie_end_to_end),
    CASE(millions_of_elements),
    CASE(few_long_rows),
    CASE(columns),
    CASE(extremes),
    CASE(subnormals),
    CASE(long_rows_reversed_stepped_and_broadcast),
    CASE(into_a_column_of_the_input),
    CASE(random_strides),
    CASE(random_placements),
    CASE(random_overlaps),
    {0},
};

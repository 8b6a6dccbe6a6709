/* weft_add. One rounding has one right answer, so floats are compared exactly too. */
#include "verify.h"

static void add_on_device(weft_view a, weft_view b, weft_view out) {
    a = scene_add(ON_DEVICE, a);
    b = scene_add(ON_DEVICE, b);
    input_uniform(a, -1, 1);
    input_uniform(b, -100, 100);
    verify_add(a, b, scene_add(ON_DEVICE, out));
}

static void sizes_around_powers_of_two(void) {
    size_t round = 0;
    for (size_t power = 0; power <= suite_scale(11, 22); power++) {
        for (size_t count = ((size_t)1 << power) - 1; count <= ((size_t)1 << power) + 1; count++) {
            size_t repeats = power <= 14 ? suite_scale(1, 4 * suite_number_type_count()) : 1;
            for (size_t i = 0; i < repeats; i++, round++) {
                weft_dtype dtype = suite_number_type(round);
                weft_view layout = layout_vector(dtype, count, round / suite_number_type_count() % 4);
                add_on_device(layout, layout, layout);
            }
        }
    }
}

static void every_mix_of_offsets(void) {
    for (size_t mix = 0; mix < 64; mix += suite_scale(7, 1)) {
        for (size_t type = 0; type < suite_number_type_count(); type += 3) {
            weft_dtype dtype = suite_number_type(type + 1);
            size_t count = suite_scale(70, 4200) + random_below(8);
            add_on_device(layout_vector(dtype, count, mix % 4), layout_vector(dtype, count, mix / 4 % 4),
                          layout_vector(dtype, count, mix / 16));
        }
    }
}

static void in_place(void) {
    for (size_t round = 0; round < 3 * suite_number_type_count(); round++) {
        weft_view layout = layout_vector(suite_number_type(round / 3), suite_scale(301, 300001), round % 4);
        weft_view x = scene_add(ON_DEVICE, layout), y = scene_add(ON_DEVICE, layout);
        input_uniform(x, -1, 1);
        input_uniform(y, -1, 1);
        verify_add(round % 3 == 0 ? y : x, round % 3 == 1 ? y : x, x);
    }
}

static void broadcast_rows_and_columns(void) {
    const size_t shapes[][2] = {{suite_scale(200, 70001), 3}, {5, suite_scale(130, 40003)}, {33, 32}};
    for (size_t round = 0; round < 3 * COUNT_OF(shapes); round++) {
        weft_view out = layout_dense(suite_number_type(round), 2, shapes[round / 3]), stretched = out;
        stretched.strides[0] = round % 3 == 0;
        stretched.strides[1] = round % 3 == 1;
        add_on_device(round % 2 ? out : stretched, round % 2 ? stretched : out, out);
    }
}

static void every_pair_of_extremes(void) {
    for (size_t type = 0; type < suite_number_type_count(); type++) {
        weft_dtype dtype = suite_number_type(type);
        /* As floats, these start with 0, -0, the smallest subnormal and its negative. */
        uint64_t sign = element_mask(dtype) / 2 + 1;
        uint64_t values[4 + INPUT_EXTREME_COUNT] = {0, sign, 1, sign + 1};
        for (size_t i = 0; i < INPUT_EXTREME_COUNT; i++)
            values[4 + i] = input_extreme(dtype, i);
        size_t count = COUNT_OF(values);
        weft_view layout = layout_vector(dtype, count * count, 0);
        weft_view a = scene_add(ON_DEVICE, layout), b = scene_add(ON_DEVICE, layout);
        for (size_t i = 0; i < count * count; i++) {
            input_set(a, i, values[i / count]);
            input_set(b, i, values[i % count]);
        }
        verify_add(a, b, scene_add(ON_DEVICE, layout));
    }
}

static void add_at_random(arrangement how) {
    for (size_t round = 0; round < suite_scale(24, 450); round++) {
        int rank = (int)random_between(0, WEFT_MAX_RANK);
        size_t limit = suite_scale(300, round % 25 ? 3000 : 200000);
        weft_view shape = layout_random_shape(suite_number_type(round), rank, limit);
        weft_view views[] = {shape, shape, shape};
        scene_arrange(how, views, 3);
        input_uniform(views[0], -1, 1);
        input_uniform(views[1], -100, 100);
        verify_add(views[0], views[1], views[2]);
    }
}

static void random_strides(void) {
    add_at_random(ARRANGE_STRIDES);
}

static void random_placements(void) {
    add_at_random(ARRANGE_PLACEMENTS);
}

static void random_overlaps(void) {
    add_at_random(ARRANGE_OVERLAPS);
}

const check_case add_cases[] = {
    CASE(sizes_around_powers_of_two), CASE(every_mix_of_offsets),   CASE(in_place),
    CASE(broadcast_rows_and_columns), CASE(every_pair_of_extremes), CASE(random_strides),
    CASE(random_placements),          CASE(random_overlaps),        {0},
};

#include "rows.h"

size_t rows_variant_count(void) {
    return 3 * suite_number_type_count();
}

rows_variant rows_variant_at(size_t index) {
    /* The operator also moves with the type, so that a short run meets all three. */
    size_t types = suite_number_type_count();
    return (rows_variant){suite_number_type(index), (weft_op)((index / types + index % types) % 3)};
}

static void check_layout(rows_check *check, weft_op op, weft_view layout) {
    weft_view in = scene_add(ON_DEVICE, layout);
    input_rows(in, op);
    check(op, in);
}

void rows_around_powers_of_two(rows_check *check) {
    size_t round = random_below(rows_variant_count());
    for (size_t power = 0; power <= suite_scale(13, 22); power++) {
        for (size_t length = ((size_t)1 << power) - 1; length <= ((size_t)1 << power) + 1; length++) {
            /* A sum of random integers shows any element that is lost or counted twice. */
            if (suite.size != SUITE_TINY)
                check_layout(check, WEFT_SUM, layout_vector(WEFT_I32, length, 0));
            size_t repeats = power <= 10 ? 4 * rows_variant_count() : power <= 15 ? rows_variant_count() : 1;
            for (size_t i = 0; i < suite_scale(1, repeats); i++, round++) {
                rows_variant variant = rows_variant_at(round);
                size_t offset = (round + round / rows_variant_count() * 3) % 4;
                check_layout(check, variant.op, layout_vector(variant.dtype, length, offset));
            }
        }
    }
}

/* Tiles need not be powers of two, and each variant must cross many of them. */
void rows_of_random_lengths(rows_check *check) {
    for (size_t round = 0; round < suite_scale(1, 3) * rows_variant_count(); round++) {
        rows_variant variant = rows_variant_at(round);
        size_t limit = suite_scale(3000, round < rows_variant_count() ? 1000000 : 100000);
        size_t length = limit / 4 + random_below(limit - limit / 4);
        check_layout(check, variant.op, layout_vector(variant.dtype, length, random_below(4)));
    }
}

static void check_matrices(rows_check *check, const size_t (*shapes)[2], size_t count, bool transposed) {
    size_t round = random_below(rows_variant_count());
    for (size_t i = 0; i < count; i++) {
        for (size_t repeat = 0; repeat < suite_scale(1, 3); repeat++) {
            rows_variant variant = rows_variant_at(round++);
            size_t padding = repeat ? random_below(4) : 0, offset = repeat ? random_below(4) : 0;
            check_layout(
                check, variant.op,
                layout_matrix(variant.dtype, shapes[i][0], shapes[i][1], transposed, padding, offset));
        }
    }
}

void rows_many_and_short(rows_check *check) {
    size_t most = suite_scale(70, 70001), many = suite_scale(11, 3001), some = suite_scale(3, 301);
    const size_t shapes[][2] = {{most, 1},   {most, 2},    {most, 3},   {most, 4},   {many, 7},
                                {many, 8},   {many, 16},   {many, 17},  {many, 31},  {many, 32},
                                {many, 33},  {many, 64},   {many, 65},  {some, 127}, {some, 256},
                                {some, 513}, {some, 1024}, {some, 1500}};
    check_matrices(check, shapes, COUNT_OF(shapes), false);
}

/* Read as one array, these start at every place in a vector, and in a line of the cache. */
void rows_end_to_end(rows_check *check) {
    size_t round = random_below(rows_variant_count()), repeats = suite_is_big() ? 6 : 1;
    for (size_t length = 1; length < suite_scale(20, 2400); length += 1 + random_below(1 + length / 12)) {
        for (size_t repeat = 0; repeat < repeats; repeat++) {
            rows_variant variant = rows_variant_at(round++);
            size_t rows = 2 + random_below(suite_scale(200, 40000) / length);
            check_layout(check, variant.op,
                         layout_matrix(variant.dtype, rows, length, false, 0, random_below(33)));
        }
    }
}

/* A large GPU keeps its fastest kernels for rows that take its whole grid several rounds. */
void rows_of_millions(rows_check *check) {
    size_t first = random_below(rows_variant_count());
    for (size_t round = 0; round < (suite_is_big() ? rows_variant_count() : 1); round++) {
        rows_variant variant = rows_variant_at(first + round);
        size_t least = (suite_is_big() ? 34000000 : suite_scale(4000, 4000000)) / element_size(variant.dtype);
        size_t rows = (round + round / 6) % 2 ? 1 : 1 + random_below(250),
               length = (least + random_below(least / 8)) / rows;
        weft_view in = layout_matrix(variant.dtype, rows, length, false, random_below(2), random_below(33));
        if (round % 9 == 8)
            in = layout_insert_axis(in, 0, 2, (ptrdiff_t)layout_end(&in) + 1);
        in = scene_add(ON_DEVICE, in);
        input_rows(in, variant.op);
        if (element_is_real(variant.dtype))
            input_set(in, length - random_size(length / 4), input_extreme(variant.dtype, random_below(3)));
        check(variant.op, in);
    }
}

void rows_few_and_long(rows_check *check) {
    size_t unit = suite_scale(16, 4096);
    const size_t shapes[][2] = {{2, 100 * unit + 1}, {3, 64 * unit}, {7, 17 * unit - 1}, {33, 4 * unit + 3},
                                {140, unit + 5},     {9, unit},      {9, 2 * unit},      {9, 2 * unit - 31}};
    check_matrices(check, shapes, COUNT_OF(shapes), false);
}

void rows_that_are_columns(rows_check *check) {
    size_t longest = suite_scale(700, 100003), side = suite_scale(35, 600);
    const size_t shapes[][2] = {{2, longest},     {5, longest / 2},   {33, longest / 10}, {64, side},
                                {side, side + 1}, {longest / 10, 33}, {longest, 3}};
    check_matrices(check, shapes, COUNT_OF(shapes), true);
}

/* One extreme among small numbers absorbs them in any order, so even float sums have one right answer. */
static void check_extreme(rows_check *check, rows_variant variant, uint64_t extreme, size_t length) {
    weft_view in = scene_add(ON_DEVICE, layout_matrix(variant.dtype, 6, length, random_one_in(4), 0, 0));
    input_rows(in, variant.op);
    input_set(in, 0, extreme);
    input_set(in, 2 * length - 1, extreme);
    input_set(in, 2 * length + random_below(length), extreme);
    /* Row 3 has none, and must not catch its neighbours'. Row 4 has both infinities. */
    input_set(in, 4 * length + random_below(length), input_extreme(variant.dtype, 1));
    input_set(in, 4 * length + random_below(length), input_extreme(variant.dtype, 2));
    for (size_t i = 0; i < length; i++)
        input_set(in, 5 * length + i, extreme);
    check(variant.op, in);
}

void rows_with_extremes(rows_check *check) {
    for (size_t round = 0; round < rows_variant_count(); round++) {
        rows_variant variant = rows_variant_at(round);
        bool is_real = element_is_real(variant.dtype);
        for (size_t i = 0; i < (is_real ? INPUT_EXTREME_COUNT : suite_scale(1, 4)); i++) {
            uint64_t extreme = input_extreme(variant.dtype, i);
            check_extreme(check, variant, extreme, random_size(suite_scale(40, 600)));
            if (!is_real || suite.size == SUITE_TINY)
                continue;
            check_extreme(check, variant, extreme, 10000 + random_below(10000));

            /* A single long row takes other kernels, which carry the value from tile to tile. */
            size_t length = 150000 + random_below(1000);
            const size_t places[] = {0, length - 1, random_below(length)};
            weft_view in = scene_add(ON_DEVICE, layout_vector(variant.dtype, length, 0));
            input_rows(in, variant.op);
            input_set(in, places[(round + i) % COUNT_OF(places)], extreme);
            check(variant.op, in);
        }
    }
}

void rows_of_subnormals(rows_check *check) {
    for (size_t round = 0; round < 3 * suite_real_type_count(); round++) {
        size_t length = suite_scale(100, 20001);
        weft_view in = scene_add(ON_DEVICE, layout_vector(suite_real_type(round / 3), length, 0));
        for (size_t i = 0; i < length; i++)
            input_set(in, i, 1 + random_below(100));
        check((weft_op)(round % 3), in);
    }
}

weft_view rows_random_shape(weft_dtype dtype) {
    int rank = (int)random_between(1, WEFT_MAX_RANK);
    return layout_random_shape(dtype, rank, suite_scale(300, random_one_in(25) ? 200000 : 3000));
}

/* weft_scan, where the result is exact. */
#include "rows.h"

static weft_scan_kind random_kind(void) {
    return random_one_in(2) ? WEFT_INCLUSIVE : WEFT_EXCLUSIVE;
}

/* Mostly to the input's own layout, which is what the fast paths look for. */
static void scan(weft_op op, weft_view in) {
    weft_view out = in;
    if (random_one_in(3)) {
        out = layout_dense(in.dtype, in.rank, in.shape);
        out.offset = random_below(33);
    }
    weft_scan_kind kind = random_kind();
    verify_scan(op, kind, in, random_one_in(6) ? in : scene_add(ON_DEVICE, out));
}

static void every_variant_and_kind(void) {
    for (size_t round = 0; round < 4 * rows_variant_count(); round++) {
        rows_variant variant = rows_variant_at(round / 4);
        weft_view layout = layout_vector(variant.dtype, suite_scale(150, 70001), 0);
        weft_view in = scene_add(ON_DEVICE, layout);
        input_rows(in, variant.op);
        verify_scan(variant.op, (weft_scan_kind)(round % 2), in,
                    round & 2 ? in : scene_add(ON_DEVICE, layout));
    }
}

static void sizes_around_powers_of_two(void) {
    rows_around_powers_of_two(scan);
}

static void random_lengths(void) {
    rows_of_random_lengths(scan);
}

static void many_short_rows(void) {
    rows_many_and_short(scan);
}

static void rows_that_lie_end_to_end(void) {
    rows_end_to_end(scan);
}

static void millions_of_elements(void) {
    rows_of_millions(scan);
}

static void few_long_rows(void) {
    rows_few_and_long(scan);
}

static void columns(void) {
    rows_that_are_columns(scan);
}

static void extremes(void) {
    rows_with_extremes(scan);
}

static void subnormals(void) {
    rows_of_subnormals(scan);
}

static void long_rows_reversed_stepped_and_shifted(void) {
    size_t length = suite_scale(700, 200003), round = 0;
    weft_view dense = layout_vector(WEFT_U32, length, 0), stepped = dense, constant = dense;
    stepped.strides[0] = 2;
    constant.strides[0] = 0;
    const weft_view layouts[] = {dense, layout_vector(WEFT_U32, length, 1), layout_reverse(dense, 0), stepped,
                                 constant};
    for (size_t from = 0; from < COUNT_OF(layouts); from++) {
        for (size_t to = 0; to < COUNT_OF(layouts) - 1; to++) {
            weft_view whole = layout_vector(WEFT_U32, 2 * length, 0), memory = scene_add(ON_DEVICE, whole);
            weft_view in = scene_share(memory, layouts[from]);
            input_exact(in);
            if (round++ % 3)
                memory = scene_add(ON_DEVICE, whole);
            verify_scan(WEFT_SUM, random_kind(), in, scene_share(memory, layouts[to]));
        }
    }
}

static void scan_at_random(arrangement how) {
    for (size_t round = 0; round < suite_scale(18, 450); round++) {
        rows_variant variant = rows_variant_at(round);
        weft_view shape = rows_random_shape(variant.dtype), views[] = {shape, shape};
        scene_arrange(how, views, 2);
        input_rows(views[0], variant.op);
        verify_scan(variant.op, random_kind(), views[0], views[1]);
    }
}

static void random_strides(void) {
    scan_at_random(ARRANGE_STRIDES);
}

static void random_placements(void) {
    scan_at_random(ARRANGE_PLACEMENTS);
}

static void random_overlaps(void) {
    scan_at_random(ARRANGE_OVERLAPS);
}

const check_case scan_cases[] = {
    CASE(every_variant_and_kind),
    CASE(sizes_around_powers_of_two),
    CASE(random_lengths),
    CASE(many_short_rows),
    CASE(rows_that_lie_end_to_end),
    CASE(millions_of_elements),
    CASE(few_long_rows),
    CASE(columns),
    CASE(extremes),
    CASE(subnormals),
    CASE(long_rows_reversed_stepped_and_shifted),
    CASE(random_strides),
    CASE(random_placements),
    CASE(random_overlaps),
    {0},
};

/* weft_convert: every 16-bit value, every rounding boundary, and any views. */
#include "verify.h"

static const weft_dtype types[] = {WEFT_F16, WEFT_BF16, WEFT_F32, WEFT_F64};

static size_t type_count(void) {
    return 2 + suite_real_type_count();
}

/* Every ordered pair of the device's types, round and round. */
static void pair_at(size_t index, weft_dtype *from, weft_dtype *to) {
    *from = types[index % type_count()];
    *to = types[index / type_count() % type_count()];
}

static weft_view add_vector(weft_dtype dtype, size_t count) {
    return scene_add(ON_DEVICE, layout_vector(dtype, count, 0));
}

static void every_16_bit_value(void) {
    size_t step = suite_scale(257, 1), count = 65536 / step;
    for (size_t i = 0; i < 2 * type_count(); i++) {
        weft_view from = add_vector(types[i % 2], count);
        for (size_t at = 0; at < count; at++)
            input_set(from, at, at * step);
        verify_convert(from, add_vector(types[i / 2], count));
    }
}

/* Between a magnitude and the next. After the largest finite one, that is where the next would be. */
static double tie_above(weft_dtype dtype, uint64_t bits) {
    double low = element_to_real(dtype, bits), high = element_to_real(dtype, bits + 1);
    return low + (isinf(high) ? low - element_to_real(dtype, bits - 1) : high - low) / 2;
}

enum { PROBES = 6 };

/* A value, the tie above it, and the tie's nearest and random neighbours, which a first rounding to some
 * other type would move onto it. Their right results are plain, so they check the reference too. */
static void set_probes(weft_view from, size_t index, weft_dtype target, uint64_t below, bool negative) {
    uint64_t tie = element_from_real(from.dtype, tie_above(target, below));
    uint64_t near = UINT64_C(1) << random_below(from.dtype == WEFT_F32 ? 12 : target == WEFT_F32 ? 28 : 41);
    const uint64_t probes[PROBES] = {element_from_real(from.dtype, element_to_real(target, below)),
                                     tie - 1,
                                     tie - near,
                                     tie,
                                     tie + 1,
                                     tie + near};
    const uint64_t results[PROBES] = {below, below, below, below + below % 2, below + 1, below + 1};
    for (size_t i = 0; i < PROBES; i++) {
        double value = element_to_real(from.dtype, probes[i]);
        CHECK_EQUAL(element_from_real(target, value), results[i]);
        input_set(from, index * PROBES + i, element_from_real(from.dtype, negative ? -value : value));
    }
}

static void every_rounding_boundary_to_16_bits(void) {
    for (size_t i = 0; i < 2 * suite_real_type_count(); i++) {
        weft_dtype target = types[i % 2];
        size_t finite = (size_t)half_infinity(target), count = suite_scale(32, finite);
        weft_view from = add_vector(suite_real_type(i / 2), 2 * count * PROBES);
        for (size_t at = 0; at < 2 * count; at++)
            set_probes(from, at, target, at / 2 * (finite - 1) / (count - 1), at % 2);
        verify_convert(from, add_vector(target, from.shape[0]));
    }
}

static void rounding_boundaries_from_f64_to_f32(void) {
    if (suite_real_type_count() < 2)
        check_skip("%s has no f64", suite.info->selector);
    const uint64_t edges[] = {0, 1, 2, 0x7FFFFE, 0x7FFFFF, 0x800000, 0x3F7FFFFF, 0x7F7FFFFE, 0x7F7FFFFF};
    size_t count = suite_scale(40, 20000);
    weft_view from = add_vector(WEFT_F64, count * PROBES);
    for (size_t at = 0; at < count; at++) {
        uint64_t bits = at % 4 ? random_below(0x7F800000) : random_size(0x800000);
        set_probes(from, at, WEFT_F32, at / 2 < COUNT_OF(edges) ? edges[at / 2] : bits, random_one_in(2));
    }
    verify_convert(from, add_vector(WEFT_F32, from.shape[0]));
}

/* Each single bit, alone, under an exponent of all ones, and taken from that: the least subnormals, NaNs
 * with any one payload bit, and values far out of a narrower range. */
static void the_ends_of_the_range(void) {
    for (size_t i = 0; i < type_count() * type_count(); i++) {
        weft_dtype source, target;
        pair_at(i, &source, &target);
        size_t bits = 8 * element_size(source);
        uint64_t infinity = element_from_real(source, INFINITY);
        weft_view from = add_vector(source, 6 * bits);
        for (size_t at = 0; at < 6 * bits; at++) {
            uint64_t bit = UINT64_C(1) << at / 6, sign = (uint64_t)(at % 2) << (bits - 1);
            input_set(from, at, sign | (at % 3 == 0 ? bit : at % 3 == 1 ? infinity | bit : infinity - bit));
        }
        verify_convert(from, add_vector(target, 6 * bits));
    }
}

/* Random bits would mostly overflow or vanish. */
static void draw(weft_view view) {
    if (random_one_in(4))
        input_bits(view);
    else
        input_uniform(view, -100, 100);
}

static void dense_lengths_and_offsets(void) {
    static const size_t edges[] = {8, 16, 64, 1024, 2048, 4096, 8192};
    for (size_t round = 0; round < suite_scale(16, 320); round++) {
        weft_dtype source, target;
        pair_at(round, &source, &target);
        size_t count = edges[random_below(suite_scale(3, COUNT_OF(edges)))] + random_between(-7, 7);
        count = round < 16 ? suite_scale(count, 150001) : count;
        weft_view from =
            scene_add(ON_DEVICE, layout_vector(source, count, random_one_in(3) ? random_below(9) : 0));
        weft_view to =
            scene_add(ON_DEVICE, layout_vector(target, count, random_one_in(3) ? random_below(9) : 0));
        draw(from);
        verify_convert(from, to);
    }
}

static void transposes(void) {
    for (size_t round = 0; round < type_count() * type_count(); round++) {
        weft_dtype source, target;
        pair_at(round, &source, &target);
        size_t rows = suite_scale(9, 130) + random_below(9), cols = suite_scale(17, 260) + random_below(9);
        weft_view from = scene_add(ON_DEVICE, layout_matrix(source, rows, cols, true, random_below(3), 0));
        draw(from);
        verify_convert(from,
                       scene_add(ON_DEVICE, layout_matrix(target, rows, cols, false, random_below(3), 0)));
    }
}

static void random_shapes(size_t round, weft_view *views) {
    weft_dtype source, target;
    pair_at(round, &source, &target);
    views[0] = views[1] =
        layout_random_shape(source, (int)random_below(WEFT_MAX_RANK + 1), suite_scale(60, 4000));
    views[1].dtype = target;
}

static void random_strides_and_placements(void) {
    for (size_t round = 0; round < suite_scale(16, 480); round++) {
        weft_view views[2];
        random_shapes(round, views);
        scene_arrange(random_one_in(2) ? ARRANGE_STRIDES : ARRANGE_PLACEMENTS, views, 2);
        draw(views[0]);
        if (views[1].rank < WEFT_MAX_RANK && random_one_in(4))
            views[1] = layout_insert_axis(views[1], (int)random_below(views[1].rank + 1), 1, 7);
        verify_convert(views[0], views[1]);
    }
}

/* Half of them dense and in place, as when a program shrinks or grows an array where it lies. */
static void random_overlaps(void) {
    for (size_t round = 0; round < suite_scale(16, 320); round++) {
        weft_view views[2];
        random_shapes(round, views);
        bool in_place = random_one_in(2);
        weft_view from = in_place ? views[0] : layout_random_input(views[0]);
        weft_view to = in_place ? views[1] : layout_random_output(views[1]);
        size_t count =
            layout_end(&from) * element_size(from.dtype) / element_size(to.dtype) + layout_end(&to);
        weft_view whole =
            scene_add((placement)random_below(PLACEMENT_COUNT), layout_vector(to.dtype, count, 0));
        from = scene_share(whole, from);
        draw(from);
        verify_convert(from, scene_share(whole, to));
    }
}

static void bad_input_is_refused(void) {
    weft_view x = add_vector(WEFT_F32, 16), y = add_vector(WEFT_F16, 16);
    input_uniform(x, 1, 2);
    scene_upload("refused conversions", (weft_view[]){x, y}, 2);
    CHECK_OK(weft_convert(suite.queue, weft_slice(x, 0, 0, 0), weft_slice(y, 0, 0, 0)));
    CHECK_INVALID(weft_convert(NULL, x, y), "convert", "queue", "NULL");
    CHECK_INVALID(weft_convert(suite.queue, weft_slice(x, 0, 0, 15), y), "15", "16");
    CHECK_INVALID(weft_convert(suite.queue, weft_vector(y.buffer, WEFT_F32, 999), y), "from", "999");
    CHECK_INVALID(weft_convert(suite.queue, x, weft_broadcast(weft_index(y, 0, 0), 1, x.shape)), "overlap");
    for (weft_dtype dtype = WEFT_I8; dtype <= WEFT_F64; dtype++) {
        if (element_is_real(dtype) && (dtype != WEFT_F64 || suite_real_type_count() == 2))
            continue;
        weft_view other = weft_vector(y.buffer, dtype, 4), four = weft_slice(x, 0, 0, 4);
        const char *name = weft_dtype_name(dtype);
        CHECK_FAILS(weft_convert(suite.queue, other, four), WEFT_UNSUPPORTED, name, "f16", "bf16", "f32");
        CHECK_FAILS(weft_convert(suite.queue, four, other), WEFT_UNSUPPORTED, name);
        CHECK_FAILS(weft_convert(suite.queue, other, other), WEFT_UNSUPPORTED, name);
    }
    scene_verify(SAME_BITS);
}

const check_case convert_cases[] = {
    CASE(every_16_bit_value),
    CASE(every_rounding_boundary_to_16_bits),
    CASE(rounding_boundaries_from_f64_to_f32),
    CASE(the_ends_of_the_range),
    CASE(dense_lengths_and_offsets),
    CASE(transposes),
    CASE(random_strides_and_placements),
    CASE(random_overlaps),
    CASE(bad_input_is_refused),
    {0},
};

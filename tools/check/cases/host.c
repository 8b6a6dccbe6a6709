/* Host arrays of several chunks, which pass through the device a part at a time. */
#include "host.h"

#include "rows.h"

/* The reference takes most of a round's time. */
static size_t rounds(size_t of_small_chunks) {
    return host_chunks_are_small() ? of_small_chunks : suite_is_big() ? of_small_chunks / 12 : 2;
}

/* A shape of one to four axes, whose elements fill more than one chunk and at most three. */
static weft_view random_shape(weft_dtype dtype) {
    size_t chunk = host_chunk_bytes() / element_size(dtype);
    weft_view shape;
    do
        shape = layout_random_shape(dtype, (int)random_between(1, 4), 3 * chunk);
    while (layout_count(&shape) <= chunk);
    return shape;
}

static weft_view random_layout(weft_view shape, bool is_input) {
    weft_view layout;
    do
        layout = is_input ? layout_random_input(shape) : layout_random_output(shape);
    while (layout_end(&layout) > 3 * layout_count(&shape) + 100);
    return layout;
}

/* Gives each shape a layout and memory. The last is the output; `near` is surely on the host. */
static void arrange(weft_view *views, size_t count) {
    weft_view *out = &views[count - 1];
    size_t near = random_below(count), shared = random_one_in(3) ? random_below(count - 1) : count;
    for (size_t i = 0; i < count; i++)
        views[i] = random_layout(views[i], i + 1 < count);
    if (shared < count && views[shared].rank == out->rank && random_one_in(2)) {
        views[shared] = *out;
        views[shared].offset += random_one_in(2) ? 0 : random_size(40);
    }
    for (size_t i = 0; i < count; i++) {
        if (i == shared)
            continue;
        bool holds_two = i + 1 == count && shared < count;
        weft_view room = views[i];
        if (holds_two && layout_end(&views[shared]) > layout_end(out))
            room = views[shared];
        placement place = (placement)random_below(PLACEMENT_COUNT);
        if (i == near || (holds_two && shared == near))
            place = random_one_in(3) ? ON_PINNED : ON_HOST;
        room = scene_add(place, room);
        if (holds_two)
            views[shared] = scene_share(room, views[shared]);
        views[i] = scene_share(place == ON_PINNED && random_one_in(4) ? scene_as_host(room) : room, views[i]);
    }
}

static weft_scan_kind random_kind(void) {
    return random_one_in(2) ? WEFT_INCLUSIVE : WEFT_EXCLUSIVE;
}

static weft_view without_last_axis(weft_view shape) {
    return layout_dense(shape.dtype, shape.rank - 1, shape.shape);
}

static void copies(void) {
    static const weft_dtype dtypes[] = {WEFT_U64, WEFT_U32, WEFT_U16, WEFT_U64, WEFT_U32, WEFT_U8};
    for (size_t round = 0; round < rounds(150); round++) {
        weft_view shape = random_shape(dtypes[round % COUNT_OF(dtypes)]), views[] = {shape, shape};
        arrange(views, 2);
        input_bits(views[0]);
        verify_copy(views[0], views[1]);
    }
}

static void conversions(void) {
    suite_use(SUITE_CONVERT);
    for (size_t round = 0; round < rounds(24); round++) {
        weft_view shape = random_shape(WEFT_F32), views[] = {shape, shape};
        views[round % 2].dtype = WEFT_BF16;
        for (size_t i = 0; i < 2; i++)
            views[i] = scene_add(i == round / 2 % 3 ? ON_DEVICE : ON_HOST, random_layout(views[i], i == 0));
        input_bits(views[0]);
        verify_convert(views[0], views[1]);
    }
}

static void adds(void) {
    suite_use(SUITE_ADD);
    for (size_t round = 0; round < rounds(150); round++) {
        weft_view shape = random_shape(suite_number_type(round + 2)), views[] = {shape, shape, shape};
        arrange(views, 3);
        input_exact(views[0]);
        input_exact(views[1]);
        verify_add(views[0], views[1], views[2]);
    }
}

static void scans(void) {
    suite_use(SUITE_SCAN);
    for (size_t round = 0; round < rounds(216); round++) {
        rows_variant variant = rows_variant_at(round + 2);
        weft_view shape = random_shape(variant.dtype), views[] = {shape, shape};
        arrange(views, 2);
        input_rows(views[0], variant.op);
        verify_scan(variant.op, random_kind(), views[0], views[1]);
    }
}

static void reductions(void) {
    suite_use(SUITE_REDUCE);
    for (size_t round = 0; round < rounds(216); round++) {
        rows_variant variant = rows_variant_at(round + 2);
        weft_view shape = random_shape(variant.dtype), views[] = {shape, without_last_axis(shape)};
        /* Then the output is long too. */
        if (round % 6 == 5) {
            views[0] = layout_insert_axis(shape, shape.rank, 2, 0);
            views[1] = shape;
        }
        arrange(views, 2);
        input_rows(views[0], variant.op);
        verify_reduce(variant.op, views[0], views[1]);
    }
}

/* With `extreme` at a random place, unless it is 0. */
static void check_rows(rows_variant variant, weft_view layout, uint64_t extreme) {
    for (int is_scan = 0; is_scan < 2; is_scan++) {
        weft_view in = scene_add(ON_HOST, layout);
        input_rows(in, variant.op);
        if (extreme)
            input_set(in, random_below(layout_count(&in)), extreme);
        if (is_scan)
            verify_scan(variant.op, random_kind(), in, random_one_in(2) ? in : scene_add(ON_HOST, layout));
        else
            verify_reduce(variant.op, in, scene_add(ON_HOST, without_last_axis(layout)));
    }
}

/* A carry passes through more levels after 16 chunks, and after 256, which is also more than a small device's
 * memory. The last chunk is whole, or one element. */
static void carries_along_a_row(void) {
    suite_use(SUITE_REDUCE);
    suite_use(SUITE_SCAN);
    static const size_t chunks[] = {2, 3, 17, 16, 5, 33, 2, 257};
    size_t kinds = host_chunks_are_small() ? COUNT_OF(chunks) : suite_is_big() ? 3 : 1;
    for (size_t round = 0; round < rounds(72); round++) {
        rows_variant variant = rows_variant_at(round * 5 + 2);
        size_t length =
            chunks[round % kinds] * host_chunk_bytes() / element_size(variant.dtype) + round / 3 % 2;
        uint64_t extreme =
            round % 5 < 2 ? input_extreme(variant.dtype, random_below(INPUT_EXTREME_COUNT)) : 0;
        check_rows(variant, layout_vector(variant.dtype, length, round % 4), extreme);
    }
}

static void carries_along_rows_and_columns(void) {
    suite_use(SUITE_REDUCE);
    suite_use(SUITE_SCAN);
    static const size_t heights[] = {3, 2, 70, 1500};
    for (size_t round = 0; round < rounds(48); round++) {
        rows_variant variant = rows_variant_at(round * 5 + 3);
        size_t rows = heights[round / 2 % COUNT_OF(heights)],
               chunk = host_chunk_bytes() / element_size(variant.dtype);
        size_t length = (host_chunks_are_small() ? 40 : rows + 1 < 4 ? rows + 1 : 4) * chunk / rows + 1;
        check_rows(variant, layout_matrix(variant.dtype, rows, length, round % 2, round % 3, 0), 0);
    }
}

const check_case host_cases[] = {
    CASE(copies),
    CASE(conversions),
    CASE(adds),
    CASE(scans),
    CASE(reductions),
    CASE(carries_along_a_row),
    CASE(carries_along_rows_and_columns),
    {0},
};

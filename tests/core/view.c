/* The functions that make views. */
#include "layout.h"
#include "random.h"
#include "rig.h"

#include <string.h>

#define SHAPE(...) (int)COUNT_OF(((size_t[]){__VA_ARGS__})), ((size_t[]){__VA_ARGS__})
#define CHECK_VIEW(view, text) CHECK_TEXT(describe(view), text)

static float data[24];

static const char *describe(weft_view view) {
    static layout_text last;
    CHECK(view.host == data && !view.buffer);
    last = layout_describe(&view);
    return last.text;
}

static weft_view matrix(void) {
    return weft_host_matrix(data, WEFT_F32, 4, 6);
}

static void types_have_sizes_and_names(void) {
    static const char *const names[] = {"i8",  "u8",  "i16", "u16",  "i32", "u32",
                                        "i64", "u64", "f16", "bf16", "f32", "f64"};
    static const size_t sizes[] = {1, 1, 2, 2, 4, 4, 8, 8, 2, 2, 4, 8};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        CHECK_TEXT(weft_dtype_name((weft_dtype)(WEFT_I8 + i)), names[i]);
        CHECK_EQUAL(weft_dtype_size((weft_dtype)(WEFT_I8 + i)), sizes[i]);
    }
    static const int others[] = {0, WEFT_F64 + 1, -1, 1000};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        CHECK_EQUAL(weft_dtype_size((weft_dtype)others[i]), 0);
        CHECK(weft_dtype_name((weft_dtype)others[i]) != NULL);
    }
}

static void constructors_are_dense(void) {
    CHECK_VIEW(weft_host_scalar(data, WEFT_I8), "i8 at 0, length:stride ()");
    CHECK_VIEW(weft_host_vector(data, WEFT_U16, 5), "u16 at 0, length:stride (5:1)");
    CHECK_VIEW(matrix(), "f32 at 0, length:stride (4:6 6:1)");

    rig_open();
    weft_buffer *buffer = rig_keep(rig_vector(rig.device, 24)).buffer;
    weft_view vector = weft_vector(buffer, WEFT_F64, 3), rows = weft_matrix(buffer, WEFT_I32, 2, 7);
    CHECK(vector.buffer == buffer && rows.buffer == buffer);
    CHECK_TEXT(layout_describe(&vector).text, "f64 at 0, length:stride (3:1)");
    CHECK_TEXT(layout_describe(&rows).text, "i32 at 0, length:stride (2:7 7:1)");
    rig_close();
}

static void slices_indices_and_transposes(void) {
    weft_view cube = weft_reshape(matrix(), SHAPE(2, 3, 4)), flipped = layout_reverse(matrix(), 0);
    CHECK_VIEW(weft_slice(matrix(), 0, 1, 3), "f32 at 6, length:stride (3:6 6:1)");
    CHECK_VIEW(weft_slice(matrix(), 1, 2, 3), "f32 at 2, length:stride (4:6 3:1)");
    CHECK_VIEW(weft_slice(flipped, 0, 1, 2), "f32 at 12, length:stride (2:-6 6:1)");
    CHECK_VIEW(weft_index(cube, 1, 2), "f32 at 8, length:stride (2:12 4:1)");
    CHECK_VIEW(weft_index(weft_index(flipped, 0, 3), 0, 5), "f32 at 5, length:stride ()");
    CHECK_VIEW(weft_transpose(cube), "f32 at 0, length:stride (2:12 4:1 3:4)");
    weft_view empty = weft_slice(flipped, 0, 4, 0);
    CHECK(empty.rank == 2 && empty.shape[0] == 0 && empty.shape[1] == 6);
}

static void broadcasts_follow_numpy(void) {
    weft_view column = weft_slice(matrix(), 1, 2, 1);
    CHECK_VIEW(weft_broadcast(column, SHAPE(3, 4, 5)), "f32 at 2, length:stride (3:0 4:6 5:0)");
    CHECK_VIEW(weft_broadcast(matrix(), SHAPE(4, 6)), "f32 at 0, length:stride (4:6 6:1)");
    CHECK_VIEW(weft_broadcast(weft_host_scalar(data, WEFT_F32), SHAPE(2)), "f32 at 0, length:stride (2:0)");
    weft_view empty = weft_broadcast(column, SHAPE(4, 0));
    CHECK(empty.rank == 2 && empty.shape[1] == 0);
}

static weft_view random_factors(size_t count) {
    weft_view shape = {.dtype = WEFT_F32};
    while (shape.rank < WEFT_MAX_RANK - 1 && !random_one_in(4)) {
        size_t length = random_size(count);
        while (count % length)
            length--;
        shape = layout_insert_axis(shape, 0, length, 0);
        count /= length;
    }
    return count == 1 && random_one_in(2) ? shape : layout_insert_axis(shape, 0, count, 0);
}

static bool has_same_elements(const weft_view *a, const weft_view *b) {
    for (size_t i = 0; i < layout_count(a); i++)
        if (layout_at(a, i) != layout_at(b, i))
            return false;
    return true;
}

/* One step along each axis fixes the only strides that could work. */
static void reshapes_succeed_exactly_where_strides_can(void) {
    size_t possible_count = 0, rounds = 20000;
    for (size_t round = 0; round < rounds; round++) {
        weft_view from = layout_random_input(layout_random_shape(WEFT_F32, (int)random_below(5), 100));
        weft_view to = random_factors(layout_count(&from));
        from.host = data;
        to.offset = from.offset;
        size_t step = 1;
        for (int axis = to.rank - 1; axis >= 0; step *= to.shape[axis--])
            to.strides[axis] = to.shape[axis] > 1 ? (ptrdiff_t)(layout_at(&from, step) - from.offset) : 0;
        check_context("a reshape of %s to %s", layout_describe(&from).text, layout_describe(&to).text);

        weft_view got = weft_reshape(from, to.rank, to.shape);
        if (!has_same_elements(&from, &to)) {
            CHECK(got.rank < 0);
            continue;
        }
        possible_count++;
        CHECK(got.rank == to.rank && memcmp(got.shape, to.shape, to.rank * sizeof to.shape[0]) == 0);
        CHECK(got.host == data && has_same_elements(&from, &got));
    }
    CHECK(possible_count > rounds / 10 && possible_count < rounds - rounds / 10);
}

static void empty_views_reshape_to_any_empty_shape(void) {
    weft_view empty = weft_transpose(weft_slice(matrix(), 1, 3, 0)),
              got = weft_reshape(empty, SHAPE(7, 0, 2));
    CHECK(got.rank == 3 && got.shape[0] == 7 && got.shape[1] == 0 && got.shape[2] == 2);
    CHECK(weft_reshape(empty, SHAPE(1)).rank < 0);
}

static void impossible_requests_are_passed_on_and_named(void) {
    const size_t nine[] = {1, 1, 1, 1, 1, 1, 1, 4, 6}, wraps = ((size_t)1 << 61) + 3;
    weft_view row = weft_index(matrix(), 0, 0), scalar = weft_index(row, 0, 0);
    const struct {
        weft_view view;
        const char *request, *value;
    } impossible[] = {
        {weft_slice(matrix(), 2, 0, 1), "slice", "2"},
        {weft_slice(matrix(), -1, 0, 1), "slice", "-1"},
        {weft_slice(matrix(), 1, 5, 2), "slice", "5"},
        {weft_slice(matrix(), 1, 7, 0), "slice", "7"},
        {weft_slice(matrix(), 1, 2, SIZE_MAX), "slice", "18446744073709551615"},
        {weft_index(matrix(), 1, 6), "index", "6"},
        {weft_index(matrix(), 8, 0), "index", "8"},
        {weft_index(scalar, 0, 0), "index", "0"},
        {weft_transpose(row), "transpose", ""},
        {weft_reshape(matrix(), SHAPE(5, 5)), "reshape", "24"},
        {weft_reshape(matrix(), SHAPE(wraps, 8)), "reshape", ""},
        {weft_reshape(weft_transpose(matrix()), SHAPE(24)), "reshape", ""},
        {weft_reshape(matrix(), 9, nine), "reshape", "9"},
        {weft_reshape(matrix(), -1, nine), "reshape", "-1"},
        {weft_reshape(matrix(), 2, NULL), "reshape", "NULL"},
        {weft_broadcast(matrix(), SHAPE(4, 12)), "broadcast", "12"},
        {weft_broadcast(matrix(), SHAPE(1, 6)), "broadcast", "4"},
        {weft_broadcast(matrix(), SHAPE(6)), "broadcast", ""},
        {weft_broadcast(matrix(), 9, nine), "broadcast", "9"},
        {weft_broadcast(matrix(), 2, NULL), "broadcast", "NULL"},
    };
    rig_open();
    for (size_t i = 0; i < COUNT_OF(impossible); i++) {
        check_context("request %zu", i);
        weft_view bad = impossible[i].view;
        CHECK(bad.rank < 0);
        CHECK_INVALID(weft_copy(rig.queue, matrix(), bad), impossible[i].request, impossible[i].value);
        bad = weft_index(weft_transpose(weft_slice(bad, 0, 0, 1)), 0, 0);
        bad = weft_broadcast(weft_reshape(bad, SHAPE(6)), SHAPE(4, 6));
        CHECK(bad.rank < 0);
        CHECK_INVALID(weft_copy(rig.queue, bad, matrix()), impossible[i].request, impossible[i].value);
    }
    rig_close();
}

static void a_view_is_valid_exactly_when_it_fits(void) {
    rig_open();
    for (size_t round = 0; round < 500; round++) {
        weft_view in = layout_random_input(layout_random_shape(WEFT_U32, (int)random_below(5), 50));
        weft_view out = layout_dense(WEFT_U32, in.rank, in.shape);
        uint32_t results[50];
        out.host = results;
        size_t lowest = SIZE_MAX, bytes = layout_end(&in) * sizeof results[0];
        for (size_t i = 0; i < layout_count(&in); i++)
            lowest = layout_at(&in, i) < lowest ? layout_at(&in, i) : lowest;
        check_context("a copy of %s", layout_describe(&in).text);

        CHECK_OK(weft_buffer_create(rig.device, bytes - 1, &in.buffer));
        CHECK_INVALID(weft_copy(rig.queue, in, out), "from");
        weft_buffer_release(in.buffer);
        CHECK_OK(weft_buffer_create(rig.device, bytes, &in.buffer));
        CHECK_OK(weft_copy(rig.queue, in, out));
        in.offset -= lowest;
        CHECK_OK(weft_copy(rig.queue, in, out));
        in.offset--;
        CHECK_INVALID(weft_copy(rig.queue, in, out), "from");
        weft_buffer_release(in.buffer);
    }
    rig_close();
}

const check_case view_cases[] = {
    CASE(types_have_sizes_and_names),
    CASE(constructors_are_dense),
    CASE(slices_indices_and_transposes),
    CASE(broadcasts_follow_numpy),
    CASE(reshapes_succeed_exactly_where_strides_can),
    CASE(empty_views_reshape_to_any_empty_shape),
    CASE(impossible_requests_are_passed_on_and_named),
    CASE(a_view_is_valid_exactly_when_it_fits),
    {0},
};

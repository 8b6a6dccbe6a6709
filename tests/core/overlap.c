/* The core's decisions about overlap, against brute force. The plugin aborts if it is given operands that
 * overlap, and counts the tasks that a needless copy would add. */
#include "layout.h"
#include "random.h"
#include "rig.h"

#define SPACE 4096

static weft_view small_shape(void) {
    return layout_random_shape(WEFT_U32, (int)random_between(1, 5), 48);
}

/* Any strides up to `limit`, placed near the start of the space. */
static weft_view with_any_strides(weft_view view, weft_buffer *buffer, ptrdiff_t limit) {
    view.buffer = buffer;
    view.offset = random_below(20);
    for (int axis = 0; axis < view.rank; axis++) {
        view.strides[axis] = random_between(0, limit);
        if (random_one_in(2))
            view = layout_reverse(view, axis);
    }
    return view;
}

/* Marks the view's elements, and says whether any was marked already. */
static bool mark(const weft_view *view, bool *marks) {
    bool met = false;
    for (size_t i = 0; i < layout_count(view); i++) {
        met |= marks[layout_at(view, i)];
        marks[layout_at(view, i)] = true;
    }
    return met;
}

static bool overlaps_itself(const weft_view *view) {
    bool marks[SPACE] = {false};
    return mark(view, marks);
}

static void an_output_is_refused_exactly_when_it_overlaps_itself(void) {
    rig_open();
    weft_view space = rig_keep(rig_vector(rig.device, SPACE));
    weft_view value = rig_keep(rig_counting(rig.device, 1, 7));
    size_t refused = 0, rounds = 20000;
    for (size_t round = 0; round < rounds; round++) {
        weft_view out = with_any_strides(small_shape(), space.buffer, (ptrdiff_t)random_size(80));
        check_context("a fill of %s", layout_describe(&out).text);
        if (overlaps_itself(&out)) {
            CHECK_INVALID(weft_fill(rig.queue, value, out), "overlap");
            refused++;
        } else {
            CHECK_OK(weft_fill(rig.queue, value, out));
        }
    }
    CHECK(refused > rounds / 10 && refused < rounds - rounds / 10);
    rig_close();
}

/* No axis nests in another, and the elements are far too many to compare in pairs. */
static void long_interleaved_outputs_are_judged_exactly(void) {
    rig_open();
    weft_view value = rig_keep(rig_counting(rig.device, 1, 7)),
              out = rig_keep(rig_vector(rig.device, 2100000));
    out = layout_insert_axis(weft_slice(out, 0, 0, 1001), 0, 1000, 1001);
    out.strides[1] = 1000;
    CHECK_OK(weft_fill(rig.queue, value, out));
    out.shape[0]++;
    out.shape[1]++;
    CHECK_INVALID(weft_fill(rig.queue, value, out), "overlap");
    rig_close();
}

static bool is_same_place(const weft_view *a, const weft_view *b) {
    for (size_t i = 0; i < layout_count(a); i++)
        if (layout_at(a, i) != layout_at(b, i))
            return false;
    return true;
}

static bool meet(const weft_view *in, const weft_view *out) {
    bool marks[SPACE] = {false};
    mark(in, marks);
    return mark(out, marks);
}

static void an_input_is_copied_exactly_when_it_meets_the_output(void) {
    rig_open();
    weft_view space = rig_keep(rig_vector(rig.device, SPACE));
    size_t copied = 0, direct = 0;
    for (size_t round = 0; round < 20000; round++) {
        weft_view shape = small_shape();
        weft_view in = with_any_strides(shape, space.buffer, 30),
                  out = with_any_strides(shape, space.buffer, 30);
        if (overlaps_itself(&out))
            continue;
        check_context("a scan of %s to %s", layout_describe(&in).text, layout_describe(&out).text);
        size_t before = rig_driver()->tasks;
        CHECK_OK(weft_scan(rig.queue, WEFT_SUM, WEFT_INCLUSIVE, in, out));
        bool must_copy = meet(&in, &out) && !is_same_place(&in, &out);
        CHECK_EQUAL(rig_driver()->tasks - before, 1 + must_copy);
        copied += must_copy;
        direct += !must_copy;
    }
    CHECK(copied > 1000 && direct > 1000);
    rig_close();
}

#define CHECK_ONE_TASK(call)                                                                                 \
    do {                                                                                                     \
        size_t tasks = rig_driver()->tasks, allocations = rig_driver()->allocations;                         \
        CHECK_OK(call);                                                                                      \
        CHECK_THAT(rig_driver()->tasks == tasks + 1 && rig_driver()->allocations == allocations,             \
                   "%s copied or allocated", #call);                                                         \
    } while (0)

static weft_view block(weft_view matrix, size_t row, size_t col, size_t side) {
    return weft_slice(weft_slice(matrix, 0, row * side, side), 1, col * side, side);
}

static void in_place_calls_cost_no_copy(void) {
    rig_open();
    weft_view x = rig_keep(rig_vector(rig.device, 6000)), y = rig_keep(rig_vector(rig.device, 6000));
    weft_view columns = weft_transpose(weft_matrix(x.buffer, WEFT_U32, 60, 100));
    weft_view padded = layout_insert_axis(x, 0, 1, 17), otherwise = layout_insert_axis(x, 0, 1, -4);
    CHECK_ONE_TASK(weft_add(rig.queue, x, y, x));
    CHECK_ONE_TASK(weft_add(rig.queue, y, x, x));
    CHECK_ONE_TASK(weft_add(rig.queue, x, x, x));
    CHECK_ONE_TASK(weft_add(rig.queue, columns, columns, columns));
    CHECK_ONE_TASK(weft_add(rig.queue, padded, padded, otherwise));
    CHECK_ONE_TASK(weft_scan(rig.queue, WEFT_SUM, WEFT_EXCLUSIVE, x, x));
    CHECK_ONE_TASK(weft_scan(rig.queue, WEFT_MAX, WEFT_INCLUSIVE, columns, columns));
    CHECK_ONE_TASK(
        weft_scan(rig.queue, WEFT_MIN, WEFT_INCLUSIVE, layout_reverse(x, 0), layout_reverse(x, 0)));
    rig_close();
}

static void disjoint_blocks_cost_no_copy(void) {
    rig_open();
    const size_t side = 1500;
    weft_view matrix =
        weft_matrix(rig_keep(rig_vector(rig.device, 4 * side * side)).buffer, WEFT_F32, 2 * side, 2 * side);
    weft_view left = block(matrix, 0, 0, side), right = block(matrix, 0, 1, side),
              below = block(matrix, 1, 1, side);
    weft_view even = left, odd = left;
    even.strides[1] = odd.strides[1] = 2;
    odd.offset++;
    rig_driver()->hold();
    CHECK_ONE_TASK(weft_copy(rig.queue, left, right));
    CHECK_ONE_TASK(weft_copy(rig.queue, weft_transpose(left), right));
    CHECK_ONE_TASK(weft_copy(rig.queue, even, odd));
    CHECK_ONE_TASK(weft_add(rig.queue, left, below, right));
    CHECK_ONE_TASK(weft_add(rig.queue, left, right, right));
    CHECK_ONE_TASK(weft_scan(rig.queue, WEFT_SUM, WEFT_INCLUSIVE, right, left));
    CHECK_ONE_TASK(weft_gemm(rig.queue, -1, left, below, 1, right, WEFT_PRECISION_DEFAULT));
    rig_lose(rig.queue); /* only the decisions matter, so the work need not run */
    rig_close();
}

const check_case overlap_cases[] = {
    CASE(an_output_is_refused_exactly_when_it_overlaps_itself),
    CASE(long_interleaved_outputs_are_judged_exactly),
    CASE(an_input_is_copied_exactly_when_it_meets_the_output),
    CASE(in_place_calls_cost_no_copy),
    CASE(disjoint_blocks_cost_no_copy),
    {0},
};

/* weft_launch's views and ranges. A driver may compile a kernel again for each group size, so most of these
 * keep to groups of one. */
#include "user.h"

static void verify_mix(weft_kernel *kernel, weft_view first, weft_view second, weft_view result) {
    size_t count = layout_count(&result);
    uint32_t factor = (uint32_t)random_bits();
    input_bits(first);
    input_bits(second);
    scene_upload("mix_words", (weft_view[]){first, second, result}, 3);
    CHECK_OK(weft_launch(suite.queue, kernel, user_line(count, 1),
                         ARGS(weft_in(first), weft_in(second), user_u32(factor), weft_out(result))));
    uint32_t *x = scene_before(&first), *y = scene_before(&second), *want = scene_after(&result);
    for (size_t i = 0; i < count; i++)
        want[layout_at(&result, i)] = x[layout_at(&first, i)] * factor + y[layout_at(&second, i)];
    scene_verify(SAME_BITS);
}

static void offsets_in_every_placement(void) {
    static const size_t offsets[] = {0, 1, 4, 32, 33, 1024};
    weft_kernel *kernel = user_basic("mix_words");
    for (size_t round = 0; round < PLACEMENT_COUNT * COUNT_OF(offsets); round++) {
        placement place = (placement)(round / COUNT_OF(offsets));
        weft_view layout = layout_vector(WEFT_U32, suite_scale(21, 3001), offsets[round % COUNT_OF(offsets)]);
        verify_mix(kernel, scene_add(place, layout), scene_add(ON_DEVICE, layout), scene_add(place, layout));
    }
}

static void transposed_reversed_and_broadcast(void) {
    weft_kernel *kernel = user_basic("mix_words");
    weft_view plain = layout_matrix(WEFT_U32, 7, 11, false, 0, 0), row = plain, constant = plain;
    row.strides[0] = constant.strides[0] = constant.strides[1] = 0;
    const weft_view outputs[] = {plain, layout_matrix(WEFT_U32, 7, 11, true, 0, 0),
                                 layout_matrix(WEFT_U32, 7, 11, false, 3, 2), layout_reverse(plain, 0),
                                 layout_reverse(plain, 1)};
    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        verify_mix(kernel, scene_add(ON_DEVICE, outputs[(i + 1) % COUNT_OF(outputs)]),
                   scene_add(ON_DEVICE, i % 2 ? row : constant), scene_add(ON_DEVICE, outputs[i]));
}

static void mix_at_random(arrangement how) {
    weft_kernel *kernel = user_basic("mix_words");
    for (size_t round = 0; round < suite_scale(20, 300); round++) {
        int rank = (int)random_between(0, WEFT_MAX_RANK);
        weft_view shape = layout_random_shape(WEFT_U32, rank, suite_scale(100, 3000));
        weft_view views[] = {shape, shape, shape};
        scene_arrange(how, views, 3);
        verify_mix(kernel, views[0], views[1], views[2]);
    }
}

static void random_strides(void) {
    mix_at_random(ARRANGE_STRIDES);
}

static void random_placements(void) {
    mix_at_random(ARRANGE_PLACEMENTS);
}

static void random_overlaps(void) {
    mix_at_random(ARRANGE_OVERLAPS);
}

static void dense_inputs_that_overlap_the_output_are_read_first(void) {
    weft_kernel *kernel = user_basic("mix_words");
    size_t count = suite_scale(300, 60000), shift = 256;
    for (placement place = 0; place < PLACEMENT_COUNT; place++) {
        weft_view all = scene_add(place, layout_vector(WEFT_U32, count + 2 * shift, 0));
        verify_mix(kernel, weft_slice(all, 0, 0, count), weft_slice(all, 0, 2 * shift, count),
                   weft_slice(all, 0, shift, count));
    }
}

static void vectors_at_any_offset_and_as_raw_bytes(void) {
    weft_kernel *kernel = user_basic("reverse_quads");
    size_t quads = suite_scale(9, 500);
    for (size_t round = 0; round < 20; round++) {
        weft_dtype dtype = round < 16 ? WEFT_F32 : WEFT_U8;
        size_t size = element_size(dtype), count = quads * 16 / size;
        weft_view in = scene_add(ON_DEVICE, layout_vector(dtype, count, round % 4));
        weft_view out = scene_add(ON_DEVICE, layout_vector(dtype, count, round / 4));
        input_uniform(in, -1, 1);
        scene_upload("reverse_quads", (weft_view[]){in, out}, 2);
        CHECK_OK(weft_launch(suite.queue, kernel, user_line(quads, 1), ARGS(weft_in(in), weft_out(out))));
        char *from = (char *)scene_before(&in) + in.offset * size;
        char *want = (char *)scene_after(&out) + out.offset * size;
        for (size_t i = 0; i < 4 * quads; i++)
            memcpy(want + 4 * i, from + 4 * (i ^ 3), 4);
        scene_verify(SAME_BITS);
    }
}

/* The launch leaves out the last element of each view, which must keep its value. */
static void verify_bump(weft_kernel *kernel, weft_view left, weft_view right) {
    size_t count = layout_count(&left) - 1;
    input_bits(left);
    input_bits(right);
    scene_upload("bump_both", (weft_view[]){left, right}, 2);
    CHECK_OK(
        weft_launch(suite.queue, kernel, user_line(count, 1), ARGS(weft_inout(left), weft_inout(right))));
    uint32_t *want = scene_after(&left);
    for (size_t i = 0; i < count; i++) {
        want[layout_at(&left, i)] += 1;
        want[layout_at(&right, i)] *= 3;
    }
    scene_verify(SAME_BITS);
}

static void two_written_views_are_the_same_or_apart(void) {
    enum { COUNT = 64, END = 2 * COUNT + 1 };
    weft_kernel *kernel = user_basic("bump_both");
    weft_view front = layout_vector(WEFT_U32, COUNT, 0), back = layout_vector(WEFT_U32, COUNT, COUNT);
    weft_view shifted = layout_vector(WEFT_U32, COUNT, 1), even = front, odd = shifted;
    even.strides[0] = odd.strides[0] = 2;
    const weft_view pairs[][2] = {{front, front}, {shifted, shifted}, {odd, odd}, {front, back}, {even, odd}};
    for (placement place = 0; place < PLACEMENT_COUNT; place++) {
        for (size_t i = 0; i < COUNT_OF(pairs); i++) {
            weft_view all = scene_add(place, layout_vector(WEFT_U32, END, 0));
            verify_bump(kernel, scene_share(all, pairs[i][0]), scene_share(all, pairs[i][1]));
        }
        weft_view all = scene_add(place, layout_vector(WEFT_U32, END, 0));
        const weft_view clashes[] = {shifted, even, layout_reverse(front, 0)};
        scene_upload("refused launches", &all, 1);
        for (size_t i = 0; i < COUNT_OF(clashes); i++)
            CHECK_INVALID(weft_launch(suite.queue, kernel, user_line(COUNT, 1),
                                      ARGS(weft_inout(scene_share(all, front)),
                                           weft_out(scene_share(all, clashes[i])))),
                          "bump_both");
        scene_verify(SAME_BITS);
    }
}

static void an_empty_view_is_a_null_pointer(void) {
    weft_kernel *kernel = user_basic("find_nulls");
    for (uint32_t round = 0; round < 4 * PLACEMENT_COUNT; round++) {
        placement place = (placement)(round / 4);
        weft_view read = scene_add(place, layout_vector(WEFT_U32, round & 1 ? 0 : 5, round % 3));
        weft_view written = scene_add(place, layout_vector(WEFT_U32, round & 2 ? 0 : 5, 0));
        weft_view answer = user_output(WEFT_U32, 1);
        scene_upload("find_nulls", (weft_view[]){read, written, answer}, 3);
        CHECK_OK(weft_launch(suite.queue, kernel, user_line(1, 1),
                             ARGS(weft_in(read), weft_inout(written), weft_out(answer))));
        *(uint32_t *)scene_after(&answer) = round % 4;
        scene_verify(SAME_BITS);
    }
}

static void verify_visits(weft_kernel *kernel, weft_range range) {
    size_t count = 1;
    for (int axis = 0; axis < range.rank; axis++)
        count *= range.global[axis];
    weft_view cells = user_bits(WEFT_U32, count + 1);
    user_launch(kernel, range, ARGS(weft_inout(cells)));
    uint32_t *want = scene_after(&cells);
    for (uint32_t i = 0; i < count; i++)
        want[i] += i + 1;
    scene_verify(SAME_BITS);
}

static void chosen_group_sizes_cover_the_range_exactly(void) {
    const weft_range ranges[] = {
        {1, {1}, {0}},          {1, {1031}, {0}},
        {3, {5, 3, 7}, {0}},    {1, {65537}, {0}},
        {1, {1155}, {0}},       {1, {1 << 20}, {0}},
        {2, {1031, 6}, {0}},    {2, {3, 4096}, {0}},
        {3, {1, 1, 2048}, {0}}, {2, {12, 35}, {user_group(4), 0}},
    };
    weft_kernel *kernel = user_basic("visit");
    for (size_t i = 0; i < suite_scale(3, COUNT_OF(ranges)); i++)
        verify_visits(kernel, ranges[i]);
}

static void a_size_of_zero_runs_nothing(void) {
    const weft_range ranges[] = {{1, {0}, {0}}, {1, {0}, {1}}, {2, {8, 0}, {1, 1}}, {3, {8, 8, 0}, {0}}};
    weft_kernel *kernel = user_basic("visit");
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        verify_visits(kernel, ranges[i]);
}

/* On CUDA these are either side of 48 KiB. The small one comes again, after the kernel's limit was raised. */
static void local_memory_up_to_the_limit(void) {
    size_t limit = suite.info->local_memory_bytes, most = suite_scale(4 << 10, 256 << 10);
    /* A driver may keep a little for itself. */
    size_t large = (limit < most ? limit : most) / 4 - 16, group = user_group(64);
    const size_t counts[] = {101, large, large * 2 / 3, 101};
    weft_kernel *kernel = user_basic("reverse_words");
    for (size_t round = 0; round < COUNT_OF(counts); round++) {
        size_t count = counts[round];
        weft_view words = user_bits(WEFT_U32, count);
        user_launch(kernel, user_line(group, group),
                    ARGS(weft_inout(words), user_u32(count), weft_local(4 * count)));
        uint32_t *from = scene_before(&words), *want = scene_after(&words);
        for (size_t i = 0; i < count; i++)
            want[i] = from[count - 1 - i];
        scene_verify(SAME_BITS);
    }
}

const check_case launch_cases[] = {
    CASE(offsets_in_every_placement),
    CASE(transposed_reversed_and_broadcast),
    CASE(random_strides),
    CASE(random_placements),
    CASE(random_overlaps),
    CASE(dense_inputs_that_overlap_the_output_are_read_first),
    CASE(vectors_at_any_offset_and_as_raw_bytes),
    CASE(two_written_views_are_the_same_or_apart),
    CASE(an_empty_view_is_a_null_pointer),
    CASE(chosen_group_sizes_cover_the_range_exactly),
    CASE(a_size_of_zero_runs_nothing),
    CASE(local_memory_up_to_the_limit),
    {0},
};

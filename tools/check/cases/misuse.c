/* Launches that must be refused before anything runs. */
#include "user.h"

#define COUNT 64

/* CUDA's compiler tells the sizes of parameters, and not their names. */
static const char *named(const char *parameter) {
    return suite.language == WEFT_OPENCL_C ? parameter : "";
}

static weft_status launch(weft_kernel *kernel, const weft_arg *args, size_t arg_count) {
    return weft_launch(suite.queue, kernel, user_line(COUNT, 1), args, arg_count);
}

static void wrong_counts_sizes_and_kinds(void) {
    weft_kernel *mix = user_basic("mix_words"), *count_up = user_basic("count_up");
    weft_arg in = weft_in(user_bits(WEFT_U32, COUNT)), out = weft_out(user_output(WEFT_U32, COUNT));
    weft_arg host = weft_out(scene_add(ON_HOST, layout_vector(WEFT_U32, COUNT, 0))), factor = user_u32(3);
    const uint64_t zeros[2] = {0};
    scene_upload("refused launches", NULL, 0);
    EXPECT_INVALID(launch(mix, ARGS(in, in, factor)), "mix_words", "3", "4");
    EXPECT_INVALID(launch(mix, ARGS(in, in, factor, out, factor)), "mix_words", "4", "5");
    EXPECT_INVALID(launch(mix, NULL, 0), "mix_words", "4");
    EXPECT_INVALID(launch(mix, ARGS(in, in, weft_value(zeros, WEFT_U64), out)), named("factor"));
    EXPECT_INVALID(launch(mix, ARGS(in, in, weft_value(zeros, WEFT_U16), host)), named("factor"));
    EXPECT_INVALID(launch(mix, ARGS(in, in, weft_bytes(zeros, 3), out)), named("factor"), "3", "4");
    EXPECT_INVALID(launch(mix, ARGS(in, in, in, out)), named("factor"));
    EXPECT_INVALID(launch(mix, ARGS(in, factor, factor, out)), named("second"));
    EXPECT_INVALID(launch(mix, ARGS(in, weft_local(256), factor, host)), named("second"));
    EXPECT_INVALID(launch(count_up, ARGS(weft_bytes(zeros, 8), out)), named("steps"), "8", "12");
    EXPECT_INVALID(launch(count_up, ARGS(weft_bytes(zeros, 16), out)), named("steps"), "16", "12");
    EXPECT_INVALID(launch(count_up, ARGS(in, out)), named("steps"));
    scene_verify(SAME_BITS);
}

static void wrong_types(void) {
    if (suite.language != WEFT_OPENCL_C)
        check_skip("only OpenCL C's compilers tell every parameter's type");
    weft_kernel *mix = user_basic("mix_words"), *reverse = user_basic("reverse_words");
    weft_view words = user_bits(WEFT_I32, COUNT), result = user_output(WEFT_I32, COUNT);
    weft_arg in = weft_in(words), out = weft_out(result), factor = user_u32(0);
    weft_arg reals = weft_in(user_bits(WEFT_F32, COUNT)), longs = weft_out(user_output(WEFT_U64, COUNT));
    const uint64_t address = 0;
    scene_upload("refused launches", NULL, 0);
    EXPECT_INVALID(launch(mix, ARGS(in, reals, factor, out)), "second", "f32");
    EXPECT_INVALID(launch(mix, ARGS(in, in, factor, longs)), "result", "u64");
    EXPECT_INVALID(launch(mix, ARGS(in, in, user_f32(3), out)), "factor", "f32");
    EXPECT_INVALID(launch(mix, ARGS(weft_value(&address, WEFT_U64), in, factor, out)), "first");
    EXPECT_INVALID(launch(mix, ARGS(weft_bytes(&address, sizeof address), in, factor, out)), "first");
    EXPECT_INVALID(launch(reverse, ARGS(out, factor, in)), "scratch");
    EXPECT_INVALID(launch(reverse, ARGS(out, factor, weft_value(&address, WEFT_U64))), "scratch");

    /* A sign is no part of the type. */
    CHECK_OK(launch(mix, ARGS(in, in, weft_value(&address, WEFT_I32), out)));
    memcpy(scene_after(&result), scene_before(&words), COUNT * sizeof(int32_t));
    scene_verify(SAME_BITS);
}

static void impossible_arguments(void) {
    weft_kernel *mix = user_basic("mix_words");
    weft_view words = user_bits(WEFT_U32, COUNT), result = user_output(WEFT_U32, COUNT);
    weft_view too_long = weft_vector(words.buffer, WEFT_U32, 1 << 20), folded = result;
    weft_arg in = weft_in(words), out = weft_out(result), factor = user_u32(3);
    folded.strides[0] = 0;
    scene_upload("refused launches", NULL, 0);
    EXPECT_INVALID(launch(mix, ARGS(in, weft_in(too_long), factor, out)), named("second"));
    EXPECT_INVALID(launch(mix, ARGS(weft_in(weft_slice(words, 0, 1, COUNT)), in, factor, out)), "slice");
    EXPECT_INVALID(launch(mix, ARGS(in, in, factor, weft_out(folded))), named("result"), "overlap");
    EXPECT_INVALID(launch(mix, ARGS(in, in, weft_value(NULL, WEFT_U32), out)), named("factor"));
    EXPECT_INVALID(launch(mix, ARGS(in, in, weft_value(&words, (weft_dtype)0), out)), named("factor"));
    EXPECT_INVALID(launch(mix, ARGS(in, in, weft_bytes(NULL, 4), out)), named("factor"));
    EXPECT_INVALID(launch(mix, ARGS(in, in, (weft_arg){{0}}, out)), named("factor"));
    EXPECT_INVALID(launch(mix, NULL, 4), "NULL");
    EXPECT_INVALID(launch(NULL, ARGS(in, in, factor, out)), "kernel");
    EXPECT_INVALID(weft_launch(NULL, mix, user_line(COUNT, 1), ARGS(in, in, factor, out)), "queue");
    for (size_t i = 0; i < suite.peer_count; i++)
        EXPECT_INVALID(weft_launch(suite.peers[i].queue, mix, user_line(COUNT, 1), ARGS(in, in, factor, out)),
                       suite.info->selector);
    /* Arguments are checked even if there is nothing to run. */
    EXPECT_INVALID(weft_launch(suite.queue, mix, user_line(0, 1), ARGS(in, in, factor)), "3", "4");
    scene_verify(SAME_BITS);
}

static void impossible_ranges(void) {
    weft_kernel *visit = user_basic("visit");
    size_t limit = suite.info->max_group_size, huge = (size_t)1 << 40;
    weft_arg cells = weft_inout(user_bits(WEFT_U32, 4 * limit + COUNT));
    const char *too_many = folder_text("%zu", 2 * limit);
    const struct {
        weft_range range;
        const char *word;
    } refusals[] = {
        {{0, {1}, {1}}, "rank"},
        {{4, {1, 1, 1}, {1, 1, 1}}, "rank"},
        {{-1, {1}, {1}}, "rank"},
        {{1, {2 * limit}, {2 * limit}}, too_many},
        {{2, {limit, 2}, {limit, 2}}, "group"},
        {{1, {37}, {2}}, "37"},
        {{3, {1, 1, 41}, {1, 1, 2}}, "41"},
        {{3, {huge, huge, huge}, {huge, huge, huge}}, "group"},
    };
    scene_upload("refused launches", NULL, 0);
    for (size_t i = 0; i < COUNT_OF(refusals); i++)
        expect_fails(__FILE__, __LINE__, folder_text("range %zu", i),
                     weft_launch(suite.queue, visit, refusals[i].range, &cells, 1), WEFT_INVALID_ARGUMENT,
                     LIST(refusals[i].word));
    scene_verify(SAME_BITS);
}

static void too_much_local_memory(void) {
    weft_kernel *reverse = user_basic("reverse_words");
    size_t limit = suite.info->local_memory_bytes;
    weft_arg words = weft_inout(user_bits(WEFT_U32, COUNT)), count = user_u32(COUNT);
    weft_arg in = weft_in(user_bits(WEFT_I32, 4)), out = weft_out(user_output(WEFT_I64, 4));
    scene_upload("refused launches", NULL, 0);
    EXPECT_INVALID(launch(reverse, ARGS(words, count, weft_local(limit + 1))), folder_text("%zu", limit));
    EXPECT_INVALID(launch(reverse, ARGS(words, count, weft_local((size_t)1 << 32 | 256))), "local");
    EXPECT_INVALID(launch(reverse, ARGS(words, count, weft_local(SIZE_MAX))), "local");
    if (suite.language == WEFT_OPENCL_C) {
        /* Each fits, and so do all three, but not beside the kernel's own array. */
        weft_arg half = weft_local(limit / 2), quarter = weft_local(limit / 4);
        EXPECT_INVALID(weft_launch(suite.queue, user_kernel_in(embedded_tiles_cl, "summarise"),
                                   user_line(0, 1), ARGS(in, half, quarter, out, quarter)),
                       "local");
    }
    scene_verify(SAME_BITS);
}

static void an_unknown_kernel_lists_the_others(void) {
    weft_program *program = user_build(suite.language, user_basic_source(), NULL);
    weft_kernel *kernel = (weft_kernel *)&kernel;
    EXPECT_FAILS(weft_kernel_get(program, "Mix_Words", &kernel), WEFT_NOT_FOUND, "Mix_Words", "mix_words",
                 "bump_both", "reverse_words");
    CHECK(kernel == NULL);
    EXPECT_FAILS(weft_kernel_get(program, "mix", &kernel), WEFT_NOT_FOUND, "mix_words");
    EXPECT_INVALID(weft_kernel_get(program, NULL, &kernel), "name");
    EXPECT_INVALID(weft_kernel_get(NULL, "visit", &kernel), "program");
    EXPECT_INVALID(weft_kernel_get(program, "visit", NULL), "out");
}

const check_case misuse_cases[] = {
    CASE(wrong_counts_sizes_and_kinds),
    CASE(wrong_types),
    CASE(impossible_arguments),
    CASE(impossible_ranges),
    CASE(too_much_local_memory),
    CASE(an_unknown_kernel_lists_the_others),
    {0},
};

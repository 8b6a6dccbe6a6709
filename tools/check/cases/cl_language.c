/* OpenCL C as a language: arguments by value, calls, printf and the work-item functions. */
#include "quirk.h"
#include "rerun.h"

#include <fcntl.h>
#include <stdalign.h>
#include <stdio.h>
#include <unistd.h>

/* One more than a CUDA grid has along its second and third axes, and then some. */
#define MANY_GROUPS 65539

static void structs_and_vectors_by_value(void) {
    struct {
        int8_t tag;
        alignas(16) float colour[4];
        int16_t counts[3];
        int64_t total;
    } surface = {-7, {0.5F, -1.25F, 3e10F, 4}, {-300, 2, 32767}, -((int64_t)1 << 40) - 5};
    const int8_t tiny = -100;
    const int16_t small = -30000;
    const float direction[4] = {1.5F, -2.5F, 1e-10F};
    const uint8_t pixel[] = {1, 2, 3, 0xF4};
    const int32_t span[] = {-5, 1 << 30, 12}, lanes[] = {8, -7, 6, -5, 4, -3, 2, INT32_MIN};
    const int64_t big = (int64_t)random_bits();
    const int64_t want[] = {tiny, -7, -300, 2, 32767, surface.total, small, 0x010203F4, 7, 1 << 30, big};

    weft_view whole = user_output(WEFT_I64, COUNT_OF(want) + COUNT_OF(lanes)),
              real = user_output(WEFT_F32, 7);
    user_launch(user_kernel_in(embedded_physics_cl, "by_value"), user_line(1, 1),
                ARGS(weft_value(&tiny, WEFT_I8), weft_bytes(&surface, sizeof surface),
                     weft_value(&small, WEFT_I16), weft_bytes(direction, sizeof direction),
                     weft_bytes(pixel, sizeof pixel), weft_bytes(span, sizeof span),
                     weft_value(&big, WEFT_U64), weft_bytes(lanes, sizeof lanes), weft_out(whole),
                     weft_out(real)));
    int64_t *wholes = scene_after(&whole);
    float *reals = scene_after(&real);
    memcpy(wholes, want, sizeof want);
    for (size_t i = 0; i < COUNT_OF(lanes); i++)
        wholes[COUNT_OF(want) + i] = lanes[i];
    memcpy(reals, surface.colour, sizeof surface.colour);
    memcpy(reals + 4, direction, 3 * sizeof *direction);
    scene_verify(SAME_BITS);
}

static uint32_t scrambled(uint32_t x) {
    return (x << 5 | x >> 27) * 2654435761U;
}

static void inline_functions_and_a_kernel_that_calls_a_kernel(void) {
    weft_program *program = user_build(WEFT_OPENCL_C, embedded_language_cl, NULL);
    weft_range range = user_line(suite_scale(32, 4096), 0);
    weft_view words = user_bits(WEFT_U32, range.global[0]);
    user_launch(user_kernel(program, "scramble_twice"), range,
                ARGS(weft_inout(words), user_u32(11), user_u32(22)));
    CHECK_OK(weft_launch(suite.queue, user_kernel(program, "scramble"), range,
                         ARGS(weft_inout(words), user_u32(33))));
    uint32_t *want = scene_after(&words);
    for (size_t i = 0; i < range.global[0]; i++)
        want[i] = scrambled(scrambled(scrambled(want[i] ^ 11) ^ 22) ^ 33);
    scene_verify(SAME_BITS);
}

/* What a launch has printed by the time that its queue is finished. */
static const char *printed_by(weft_kernel *kernel, weft_range range, const weft_arg *args, size_t arg_count) {
    const char *path = folder_write("printed", "");
    int file = open(path, O_WRONLY), original = dup(STDOUT_FILENO);
    CHECK(file >= 0 && original >= 0 && fflush(stdout) == 0 && dup2(file, STDOUT_FILENO) >= 0);
    weft_status launch_and_finish = weft_launch(suite.queue, kernel, range, args, arg_count);
    if (launch_and_finish == WEFT_OK)
        launch_and_finish = weft_queue_finish(suite.queue);
    fflush(stdout);
    CHECK(dup2(original, STDOUT_FILENO) >= 0);
    close(original);
    close(file);
    CHECK_OK(launch_and_finish);
    return folder_read(path);
}

static void printf_of_scalars_strings_and_vectors(void) {
    const int32_t numbers[] = {-123456, 2, -3, 40};
    const int64_t big = -9876543210123;
    int32_t status = 99;
    const char *text =
        printed_by(user_kernel_in(embedded_print_cl, "report"), user_line(1, 1),
                   ARGS(weft_in(weft_host_vector(numbers, WEFT_I32, 4)), user_f32(1234.5F),
                        weft_value(&big, WEFT_I64), weft_out(weft_host_scalar(&status, WEFT_I32))));
    EXPECT_THAT(quirk_excuses("what printf returns") || status == 0, "printf returned %d, not 0", status);
    const char *want = "plain text, 100%\n"
                       "-123456| 3520|1dc0  |w|000|-9876543210123\n"
                       "1234.500|1.23e+03|0.5\n"
                       "warp and   weft\n"
                       "-123456,2,-3,40\n1234.50,-1234.50\n0xa,0xfa\n";
    if (quirk_excuses("printf of %%")) {
        text += strcspn(text, "\n");
        want += strcspn(want, "\n");
    }
    CHECK_TEXT(text, want);
}

static void printf_of_several_vectors(void) {
    CHECK_TEXT(printed_by(user_kernel_in(embedded_print_cl, "list"), user_line(1, 1),
                          ARGS(user_u32(123456), user_f32(1234.5F))),
               "123456,2,-3,40|1234.50,-1234.50|0xa,0xfa\n");
}

static void printf_from_many_work_items(void) {
    size_t count = 24, length = 0;
    const char *text =
        printed_by(user_kernel_in(embedded_print_cl, "roll_call"), user_line(count, 0), NULL, 0);
    for (size_t i = 0; i < count; i++) {
        const char *line = folder_text("item %zu here\n", i);
        CHECK_THAT(strstr(text, line), "work-item %zu is missing from: %s", i, text);
        length += strlen(line);
    }
    CHECK_THAT(strlen(text) == length, "more than a line for each work-item was printed: %s", text);
}

void rerun_work_items(weft_program *program, weft_range range) {
    enum { QUESTIONS = 7, AXES = 4, ANSWERS = 1 + QUESTIONS * AXES };
    static const char *const names[QUESTIONS] = {"global_id",   "local_id",   "group_id",  "global_offset",
                                                 "global_size", "local_size", "num_groups"};
    size_t global[AXES] = {1, 1, 1, 1}, local[AXES] = {1, 1, 1, 1};
    memcpy(global, range.global, range.rank * sizeof *global);
    memcpy(local, range.local, range.rank * sizeof *local);
    size_t count = global[0] * global[1] * global[2];
    weft_view out = user_output(WEFT_U32, ANSWERS * count);
    user_launch(user_kernel(program, "ask_everything"), range, ARGS(weft_out(out), user_u32(3)));

    /* Past the third axis an OpenCL driver's own answer stands, and PoCL's and rusticl's are wrong. */
    size_t axes = strcmp(suite.info->backend, "opencl") == 0 ? 3 : AXES;
    const uint32_t *got = user_result(out);
    for (size_t i = 0; i < count; i++, got += ANSWERS) {
        CHECK_THAT(got[0] == (uint32_t)range.rank, "get_work_dim() is %#x in work-item %zu", got[0], i);
        for (size_t axis = 0, rest = i; axis < axes; rest /= global[axis++]) {
            size_t id = rest % global[axis], size = global[axis], group = local[axis];
            const size_t want[QUESTIONS] = {id, id % group, id / group, 0, size, group, size / group};
            const uint32_t *answer = got + 1 + QUESTIONS * axis;
            for (size_t k = 0; k < QUESTIONS; k++)
                CHECK_THAT(answer[k] == want[k], "get_%s(%zu) is %u, not %zu, in work-item %zu", names[k],
                           axis, answer[k], want[k], i);
        }
    }
    scene_verify(SAME_BITS);
}

static void work_item_functions(void) {
    weft_program *program = user_build(WEFT_OPENCL_C, embedded_work_items_cl, NULL);
    size_t two = user_group(2), three = suite.info->max_group_size >= 24 ? 3 : 1, four = three > 1 ? 4 : 1;
    /* What lies past the rank is to be ignored. */
    rerun_work_items(program, (weft_range){1, {10, 7, 0}, {two, 5, 9}});
    rerun_work_items(program, (weft_range){2, {10, 1}, {two, 1}});
    rerun_work_items(program, (weft_range){3, {10, 1, 1}, {two, 1, 1}});
    rerun_work_items(program, (weft_range){2, {10, 9}, {two, three}});
    rerun_work_items(program, (weft_range){3, {10, 9, 8}, {two, three, four}});
}

static void many_groups_along(int rank, int axis) {
    if (suite.size == SUITE_TINY)
        check_skip("too large for this size");
    size_t two = user_group(2);
    weft_range range = {rank, {2, 1, 1}, {1, 1, 1}};
    range.global[axis] = two * MANY_GROUPS;
    range.local[axis] = two;
    rerun_work_items(user_build(WEFT_OPENCL_C, embedded_work_items_cl, NULL), range);
}

static void many_groups_along_axis_1(void) {
    many_groups_along(2, 1);
}

static void many_groups_along_axis_2(void) {
    many_groups_along(3, 2);
}

static void images_are_refused_by_name(void) {
    const char *source = "__kernel void corner(__read_only image2d_t picture, __global float4 *out) {\n"
                         "    *out = read_imagef(picture, (int2)(0, 0));\n"
                         "}\n";
    weft_program *program;
    weft_kernel *kernel = NULL;
    weft_status status = weft_program_build(suite.device, WEFT_OPENCL_C, source, NULL, &program);
    if (status == WEFT_OK)
        status = weft_kernel_get(program, "corner", &kernel);
    weft_kernel_release(kernel);
    weft_program_release(program);
    CHECK_FAILS(status, WEFT_UNSUPPORTED, "image");
}

const check_case cl_language_cases[] = {
    CASE(structs_and_vectors_by_value),
    CASE(inline_functions_and_a_kernel_that_calls_a_kernel),
    CASE(printf_of_scalars_strings_and_vectors),
    CASE(printf_of_several_vectors),
    CASE(printf_from_many_work_items),
    CASE(work_item_functions),
    CASE(many_groups_along_axis_1),
    CASE(many_groups_along_axis_2),
    CASE(images_are_refused_by_name),
    {0},
};

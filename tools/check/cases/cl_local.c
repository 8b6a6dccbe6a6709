/* OpenCL C programs that use local memory and atomics. */
#include "rerun.h"

#include <stdlib.h>

#define TILE 8
#define LINE 32
#define BINS 64

static void tiled_transpose(void) {
    size_t rows = suite_scale(11, 203), cols = suite_scale(19, 77);
    weft_view in = user_reals(WEFT_F32, rows * cols, -1, 1), out = user_output(WEFT_F32, rows * cols);
    user_launch(user_kernel_in(embedded_tiles_cl, "transpose"), user_cover(cols, rows, user_side(TILE)),
                ARGS(weft_in(in), weft_out(out), user_u32(rows), user_u32(cols)));
    float *from = scene_before(&in), *want = scene_after(&out);
    for (size_t i = 0; i < rows * cols; i++)
        want[i % cols * rows + i / cols] = from[i];
    scene_verify(SAME_BITS);
}

static void tiled_product(void) {
    size_t m = suite_scale(9, 67), n = suite_scale(10, 45), k = suite_scale(19, 131);
    weft_view a = user_output(WEFT_F32, m * k), b = user_output(WEFT_F32, k * n);
    weft_view c = user_output(WEFT_F32, m * n);
    input_exact(a);
    input_exact(b);
    user_launch(user_kernel_in(embedded_tiles_cl, "multiply"), user_cover(n, m, user_side(TILE)),
                ARGS(user_u32(m), user_u32(n), user_u32(k), weft_in(a), weft_in(b), weft_out(c)));
    float *left = scene_before(&a), *right = scene_before(&b), *want = scene_after(&c);
    for (size_t i = 0; i < m * n; i++) {
        want[i] = 0;
        for (size_t j = 0; j < k; j++)
            want[i] += left[i / n * k + j] * right[j * n + i % n];
    }
    scene_verify(SAME_VALUE);
}

void rerun_summaries(weft_program *program) {
    size_t length = user_group(LINE), groups = suite_scale(3, 300);
    weft_view in = user_bits(WEFT_I32, 4 * length * groups), out = user_output(WEFT_I64, 4 * groups);
    /* The odd size would misalign whatever was packed straight after it. */
    user_launch(user_kernel(program, "summarise"), user_line(length * groups, length),
                ARGS(weft_in(in), weft_local(length + 1), weft_local(16 * length), weft_out(out),
                     weft_local(2 * length)));
    const int32_t *value = scene_before(&in);
    int64_t *want = scene_after(&out);
    for (size_t group = 0; group < groups; group++, want += 4) {
        memcpy(want, (int64_t[]){0, INT32_MIN, INT16_MAX, 0}, 4 * sizeof *want);
        for (size_t lane = 0; lane < length; lane++, value += 4) {
            want[0] ^= (uint8_t)value[0];
            want[1] = value[3] > want[1] ? value[3] : want[1];
            want[2] = (int16_t)value[1] < want[2] ? (int16_t)value[1] : want[2];
            want[3] += value[2];
        }
    }
    scene_verify(SAME_BITS);
}

static void local_parameters_beside_a_local_array(void) {
    rerun_summaries(user_build(WEFT_OPENCL_C, embedded_tiles_cl, NULL));
}

static void asynchronous_copies(void) {
    size_t length = 75, groups = suite_scale(2, 40), group = user_group(LINE),
           bytes = length * sizeof(uint32_t);
    weft_view in = user_bits(WEFT_U32, 2 * length * groups), out = user_output(WEFT_U32, length * groups);
    user_launch(user_kernel_in(embedded_tiles_cl, "gather_squares"), user_line(group * groups, group),
                ARGS(weft_in(in), weft_out(out), user_u32(length), weft_local(bytes), weft_local(bytes)));
    uint32_t *from = scene_before(&in), *want = scene_after(&out);
    for (size_t i = 0; i < length * groups; i++)
        want[i - i % length + length - 1 - i % length] = from[2 * i] * from[2 * i];
    scene_verify(SAME_BITS);
}

void rerun_required_size(weft_program *program) {
    enum { WIDTH = 12, HEIGHT = 8, COUNT = WIDTH * HEIGHT };
    if (suite.info->max_group_size < 4)
        check_skip("a group cannot hold 2 x 2 work-items");
    weft_kernel *kernel = user_kernel(program, "turn_blocks");
    for (size_t local = 0; local <= 2; local += 2) {
        weft_view cells = user_bits(WEFT_U32, COUNT);
        user_launch(kernel, (weft_range){2, {WIDTH, HEIGHT}, {local, local}}, ARGS(weft_inout(cells)));
        EXPECT_INVALID(weft_launch(suite.queue, kernel, (weft_range){2, {WIDTH, HEIGHT}, {4, 1}},
                                   ARGS(weft_inout(cells))),
                       "turn_blocks", "2");
        EXPECT_INVALID(
            weft_launch(suite.queue, kernel, (weft_range){2, {WIDTH, 3}, {0}}, ARGS(weft_inout(cells))), "3");
        uint32_t *from = scene_before(&cells), *want = scene_after(&cells);
        for (size_t i = 0; i < COUNT; i++)
            want[i] = from[(i / WIDTH ^ 1) * WIDTH + (i % WIDTH ^ 1)];
        scene_verify(SAME_BITS);
    }
}

static void required_group_size(void) {
    rerun_required_size(user_build(WEFT_OPENCL_C, embedded_tiles_cl, NULL));
}

static void histogram(void) {
    size_t count = suite_scale(500, 300007), group = user_group(64);
    weft_view samples = user_bits(WEFT_U8, count), totals = user_bits(WEFT_U32, BINS);
    user_launch(user_kernel_in(embedded_atomics_cl, "histogram"),
                user_line(suite_scale(2, 50) * group, group),
                ARGS(weft_in(samples), user_u32(count), weft_inout(totals)));
    const uint8_t *sample = scene_before(&samples);
    uint32_t *want = scene_after(&totals);
    for (size_t i = 0; i < count; i++)
        want[sample[i] % BINS]++;
    scene_verify(SAME_BITS);
}

static void combine_into(uint32_t *cell, weft_dtype dtype, weft_op op, uint32_t value) {
    *cell = (uint32_t)element_combine(dtype, op, *cell, value);
}

static void every_32_bit_atomic(void) {
    enum { DECREMENTED = 9, EXCHANGED, CELLS };
    size_t group = user_group(64), count = group * suite_scale(2, 40);
    weft_view in = user_bits(WEFT_I32, count), cells = user_bits(WEFT_I32, CELLS);
    weft_view sum = user_output(WEFT_F32, 1), found = user_output(WEFT_I32, 2 * count);
    input_constant(sum, 0);
    user_launch(user_kernel_in(embedded_atomics_cl, "tally"), user_line(count, group),
                ARGS(weft_in(in), weft_inout(cells), weft_inout(sum), weft_out(found)));

    uint32_t *value = scene_before(&in), *want = scene_after(&cells), *seen = user_result(found);
    bool *taken = check_calloc(count, sizeof *taken);
    for (size_t i = 0; i < count; i++) {
        want[0] += value[i];
        want[1] -= value[i];
        for (size_t j = 0; j < 4; j++)
            combine_into(&want[2 + j], j < 2 ? WEFT_I32 : WEFT_U32, j % 2 ? WEFT_MAX : WEFT_MIN, value[i]);
        want[6] &= ~(1U << value[i] % 16);
        want[7] |= 1U << value[i] % 16;
        want[8] ^= value[i];
        uint32_t turn = want[DECREMENTED] - seen[2 * i];
        CHECK_THAT(turn < count && !taken[turn], "atomic_dec gave work-item %zu turn %u of %zu", i, turn,
                   count);
        taken[turn] = true;
        /* Every value that went in has come out, except the last. */
        want[EXCHANGED] += value[i] - seen[2 * i + 1];
        *(float *)scene_after(&sum) += (float)(value[i] % 8);
    }
    want[DECREMENTED] -= (uint32_t)count;
    free(taken);
    scene_verify(SAME_BITS);
}

static void atomics_of_64_bits(void) {
    weft_program *program = user_build(WEFT_OPENCL_C, embedded_atomics_cl, NULL);
    weft_kernel *probe;
    weft_status status = weft_kernel_get(program, "tally_64", &probe);
    weft_kernel_release(probe);
    if (status == WEFT_NOT_FOUND && strcmp(suite.info->backend, "opencl") == 0)
        check_skip("the driver lacks the extensions for 64-bit atomics");

    size_t group = user_group(64), count = group * suite_scale(2, 40);
    weft_view in = user_bits(WEFT_I64, count), cells = user_bits(WEFT_I64, 7);
    user_launch(user_kernel(program, "tally_64"), user_line(count, group),
                ARGS(weft_in(in), weft_inout(cells)));
    uint64_t *value = scene_before(&in), *want = scene_after(&cells);
    for (size_t i = 0; i < count; i++) {
        want[0] += value[i];
        want[1] = element_combine(WEFT_I64, WEFT_MIN, want[1], value[i]);
        want[2] = element_combine(WEFT_I64, WEFT_MAX, want[2], value[i]);
        want[3] = element_combine(WEFT_U64, WEFT_MAX, want[3], value[i]);
        want[4] ^= value[i];
        want[5]++;
        want[6] -= value[i];
    }
    scene_verify(SAME_BITS);
}

const check_case cl_local_cases[] = {
    CASE(tiled_transpose),     CASE(tiled_product),       CASE(local_parameters_beside_a_local_array),
    CASE(asynchronous_copies), CASE(required_group_size), CASE(histogram),
    CASE(every_32_bit_atomic), CASE(atomics_of_64_bits),  {0},
};

/* PTX, as people write it and as weft_compile does. */
#include "rerun.h"

#include <unistd.h>

static void run_affine(weft_program *program) {
    const uint32_t line[] = {(uint32_t)random_bits(), (uint32_t)random_bits()};
    const uint16_t count = 1000;
    weft_kernel *kernel = user_kernel(program, "affine");
    weft_range range = user_line(1024, 128);
    weft_view words = user_bits(WEFT_U32, 1024);
    weft_arg pointer = weft_inout(words), pair = weft_bytes(line, sizeof line),
             limit = weft_value(&count, WEFT_U16);
    user_launch(kernel, range, ARGS(pointer, pair, limit));
    CHECK_OK(weft_launch(suite.queue, user_kernel(program, "nothing"), range, NULL, 0));
    EXPECT_INVALID(weft_launch(suite.queue, kernel, range, ARGS(pointer, pair)), "2", "3");
    EXPECT_INVALID(weft_launch(suite.queue, kernel, range, ARGS(pointer, pair, user_u32(count))), "2", "4");
    EXPECT_INVALID(weft_launch(suite.queue, kernel, range, ARGS(pointer, weft_bytes(line, 4), limit)), "4",
                   "8");
    EXPECT_INVALID(weft_launch(suite.queue, kernel, range, ARGS(pointer, pair, weft_in(words))), "affine");
    uint32_t *want = scene_after(&words);
    for (size_t i = 0; i < count; i++)
        want[i] = want[i] * line[0] + line[1];
    scene_verify(SAME_BITS);
}

static void from_a_string_and_from_a_file(void) {
    run_affine(user_build(WEFT_PTX, embedded_affine_ptx, NULL));
    run_affine(user_load(
        folder_write("my kernels/Affine.PTX", folder_text("\xEF\xBB\xBF%s", embedded_affine_ptx)), NULL));
}

static void faults_leave_the_device_usable(void) {
    const char *too_new = ".version 99.9\n.target sm_50\n.address_size 64\n.entry k() { ret; }\n";
    const char *misspelt = ".version 6.0\n.target sm_50\n.address_size 64\n.entry k() {\n    retire;\n}\n";
    weft_program *program;
    weft_kernel *kernel;
    weft_status status = weft_program_build(suite.device, WEFT_PTX, too_new, NULL, &program);
    EXPECT_THAT(status != WEFT_OK && !program && strstr(weft_last_error(), "99.9"), "PTX 99.9 gave %s: %s",
                weft_status_name(status), weft_last_error());
    EXPECT_FAILS(weft_program_build(suite.device, WEFT_PTX, misspelt, NULL, &program), WEFT_COMPILE_FAILED,
                 "retire", "5");
    EXPECT_INVALID(weft_program_build(suite.device, WEFT_PTX, embedded_affine_ptx, LIST("-DN=1"), &program),
                   "-DN=1");
    program = user_build(WEFT_PTX, embedded_affine_ptx, NULL);
    EXPECT_FAILS(weft_kernel_get(program, "decoy", &kernel), WEFT_NOT_FOUND, "decoy", "affine", "nothing");
    run_affine(program);
}

/* The source is gone by the time that the result is loaded. */
static weft_program *precompiled(const char *name, const char *source, const char *const *instances) {
    const char *path = folder_write(name, source), *output = folder_path("out put/kernel.ptx");
    CHECK_OK(weft_compile(path, NULL, instances, suite.info->architecture, output));
    CHECK(unlink(path) == 0);
    return user_load(output, NULL);
}

static void precompiled_opencl_c_with_local_arguments(void) {
    user_need(WEFT_FEATURE_OPENCL_C);
    weft_program *program = precompiled("tiles.cl", embedded_tiles_cl, NULL);
    rerun_summaries(program);
    rerun_required_size(program);
}

static void precompiled_opencl_c_checks_its_arguments(void) {
    user_need(WEFT_FEATURE_OPENCL_C);
    weft_kernel *kernel = user_kernel(precompiled("tiles.cl", embedded_tiles_cl, NULL), "gather_squares");
    weft_arg in = weft_in(user_bits(WEFT_U32, 8)), out = weft_out(user_output(WEFT_U32, 4));
    weft_arg reals = weft_in(user_bits(WEFT_F32, 8)), length = user_u32(4), local = weft_local(16);
    weft_range one = user_line(1, 1);
    scene_upload("refused launches", NULL, 0);
    EXPECT_INVALID(weft_launch(suite.queue, kernel, one, ARGS(in, out, length, local)), "4", "5");
    EXPECT_INVALID(weft_launch(suite.queue, kernel, one, ARGS(in, out, length, in, local)), "staged");
    EXPECT_INVALID(weft_launch(suite.queue, kernel, one, ARGS(in, out, user_f32(4), local, local)), "length");
    EXPECT_INVALID(weft_launch(suite.queue, kernel, one, ARGS(reals, out, length, local, local)), "f32");
    EXPECT_INVALID(weft_launch(suite.queue, kernel, one,
                               ARGS(in, out, length, local, weft_local(suite.info->local_memory_bytes))),
                   "local memory");
    scene_verify(SAME_BITS);
}

static void precompiled_opencl_c_knows_its_range(void) {
    user_need(WEFT_FEATURE_OPENCL_C);
    weft_program *program = precompiled("work_items.cl", embedded_work_items_cl, NULL);
    rerun_work_items(program, (weft_range){1, {12}, {4}});
    rerun_work_items(program, (weft_range){3, {4, 6, 10}, {2, 3, 5}});
    rerun_work_items(program, (weft_range){2, {4, 70001}, {2, 1}});
}

static void precompiled_cuda_c_has_the_instances_asked_for(void) {
    user_need(WEFT_FEATURE_CUDA_C);
    weft_program *program =
        precompiled("templates.cu", embedded_templates_cu, LIST("scan<int>", "scan<double>"));
    weft_kernel *kernel;
    rerun_scan(program, "scan<int>", WEFT_I32);
    rerun_scan(program, "scan<double>", WEFT_F64);
    rerun_product(program);
    EXPECT_FAILS(weft_kernel_get(program, "scan<float>", &kernel), WEFT_NOT_FOUND, "scan<float>",
                 "scan<int>");
}

static void a_failed_compilation_keeps_the_old_output(void) {
    bool has_opencl_c = suite.info->features & WEFT_FEATURE_OPENCL_C;
    user_need(has_opencl_c ? 0 : WEFT_FEATURE_CUDA_C);
    const char *output = folder_write("kernel.ptx", "as it was"), *target = suite.info->architecture;
    const char *path =
        folder_write(has_opencl_c ? "k.cl" : "k.cu", "#ifndef MENDED\n#error unmended\n#endif\n");
    EXPECT_FAILS(weft_compile(path, NULL, NULL, target, output), WEFT_COMPILE_FAILED, "unmended", path);
    EXPECT_THAT(weft_compile(path, LIST("-DMENDED"), NULL, "sm_eighty", output) != WEFT_OK &&
                    strstr(weft_last_error(), "sm_eighty"),
                "an unknown target is not refused by name: %s", weft_last_error());
    CHECK_OK(weft_compile(path, LIST("-DMENDED"), NULL, target, NULL));
    CHECK_TEXT(folder_read(output), "as it was");
}

const check_case ptx_cases[] = {
    CASE(from_a_string_and_from_a_file),
    CASE(faults_leave_the_device_usable),
    CASE(precompiled_opencl_c_with_local_arguments),
    CASE(precompiled_opencl_c_checks_its_arguments),
    CASE(precompiled_opencl_c_knows_its_range),
    CASE(precompiled_cuda_c_has_the_instances_asked_for),
    CASE(a_failed_compilation_keeps_the_old_output),
    {0},
};

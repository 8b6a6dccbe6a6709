/* The output of `weft compile`, on a machine that has only the driver. The files in format_1/ were written by
 * the first release, and must never be made again. */
#include <stdio.h>
#include <stdlib.h>

#include "programs.h"

#define BLEND CUDA_TESTS "/format_1/blend.ptx"
#define REVERSE CUDA_TESTS "/format_1/reverse.ptx"

static gpu gpu_open_bare(void) {
    setenv("WEFT_NVRTC", scratch_path("libnvrtc.so"), 1);
    setenv("WEFT_CLANG", scratch_path("clang"), 1);
    return gpu_open_with(WEFT_FEATURE_PTX);
}

static void missing_compilers_clear_their_features_and_say_what_to_install(void) {
    gpu self = gpu_open_bare();
    CHECK_EQUAL(weft_device_describe(self.device)->features, WEFT_FEATURE_F64 | WEFT_FEATURE_PTX);
    weft_program *program;
    weft_device *device;
    CHECK_FAILS(weft_program_build(self.device, WEFT_CUDA_C, "", NULL, &program), WEFT_UNSUPPORTED,
                "install NVRTC", "WEFT_NVRTC");
    CHECK_FAILS(weft_program_build(self.device, WEFT_OPENCL_C, "", NULL, &program), WEFT_UNSUPPORTED,
                "clang");
    CHECK(weft_device_open("cuda", WEFT_FEATURE_CUDA_C, &device) != WEFT_OK);
    CHECK_THAT(strstr(weft_last_error(), "install NVRTC"), "%s", weft_last_error());
    CHECK_FAILS(weft_compile(CUDA_TESTS "/format_1/reverse.cu", NULL, NULL, "sm_80", NULL), WEFT_UNSUPPORTED,
                "install NVRTC");
    gpu_close(self);
}

static void stored_opencl_c_runs_with_its_local_arguments_and_checks(void) {
    gpu self = gpu_open_bare();
    weft_kernel *kernel = kernel_from_file(self, BLEND, "blend");
    uint32_t weights[3] = {1, 2, 3};
    weft_arg args[] = {gpu_in(self, WEFT_F32), gpu_out(self, WEFT_F32), weft_local(130),
                       weft_local(60 << 10),   gpu_in(self, WEFT_F32),  weft_bytes(weights, sizeof weights)};
    EXPECT_ARGUMENTS(8, 8, 8, 8, 8, 12);
    CHECK_OK(weft_launch(self.queue, kernel, ONE_GROUP(64), args, 6));
    CHECK_EQUAL(stand_in.launched.arguments[2][0], 0);
    CHECK_EQUAL(stand_in.launched.arguments[3][0], 256);
    CHECK_EQUAL(stand_in.launched.shared_bytes, 256 + (60 << 10));
    CHECK(memcmp(stand_in.launched.arguments[5], weights, sizeof weights) == 0);

    args[5] = weft_bytes(weights, 8);
    CHECK_INVALID(weft_launch(self.queue, kernel, ONE_GROUP(64), args, 6), "by", "12");
    args[3] = args[0];
    CHECK_INVALID(weft_launch(self.queue, kernel, ONE_GROUP(64), args, 6), "tile", "weft_local");
    args[1] = gpu_out(self, WEFT_I32);
    CHECK_INVALID(weft_launch(self.queue, kernel, ONE_GROUP(64), args, 6), "out", "f32");
    weft_kernel_release(kernel);
    gpu_close(self);
}

static void stored_cuda_c_runs_by_its_names_with_its_checks(void) {
    gpu self = gpu_open_bare();
    int32_t shape[2] = {64, 1};
    const char *names[] = {"reverse<int>", "reverse< unsigned >", "reverse<unsigned int>"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        weft_kernel *kernel = kernel_from_file(self, REVERSE, names[i]);
        weft_arg args[] = {gpu_in(self, WEFT_I32), gpu_out(self, WEFT_I32), weft_bytes(shape, 8),
                           weft_local(256)};
        CHECK_OK(weft_launch(self.queue, kernel, ONE_GROUP(64), args, 4));
        CHECK(strstr(stand_in.launched.name, i == 0 ? "reverseIi" : "reverseIj"));
        CHECK_EQUAL(stand_in.launched.shared_bytes, 256);
        args[0] = gpu_in(self, WEFT_F32);
        CHECK_INVALID(weft_launch(self.queue, kernel, ONE_GROUP(64), args, 4), "i32");
        weft_kernel_release(kernel);
    }
    weft_program *program;
    weft_kernel *kernel;
    CHECK_OK(weft_program_load(self.device, REVERSE, NULL, &program));
    CHECK_FAILS(weft_kernel_get(program, "reverse<float>", &kernel), WEFT_NOT_FOUND, "reverse<int>",
                "rows::fill", "compiled with");
    weft_program_release(program);
    gpu_close(self);
}

static void check_grid(gpu self, weft_kernel *kernel, weft_range range, const unsigned grid[3],
                       unsigned module) {
    CHECK_OK(weft_launch(self.queue, kernel, range, ARGS(gpu_out(self, WEFT_U32))));
    CHECK(memcmp(stand_in.launched.grid, grid, sizeof stand_in.launched.grid) == 0);
    CHECK_EQUAL(stand_in.launched.block[0], 2);
    CHECK_EQUAL(stand_in.launched.module, module);
}

static void each_rank_and_wide_axis_loads_one_variant(void) {
    gpu self = gpu_open_bare();
    weft_kernel *kernel = kernel_from_file(self, BLEND, "where");
    for (int round = 0; round < 2; round++) {
        check_grid(self, kernel, (weft_range){1, {140000}, {0}}, (unsigned[]){70000, 1, 1}, 1);
        check_grid(self, kernel, (weft_range){2, {6, 65535}, {0}}, (unsigned[]){3, 65535, 1}, 2);
        check_grid(self, kernel, (weft_range){2, {6, 65536}, {0}}, (unsigned[]){65536, 3, 1}, 3);
        check_grid(self, kernel, (weft_range){3, {6, 5, 70000}, {0}}, (unsigned[]){70000, 5, 3}, 4);
    }
    CHECK_INVALID(
        weft_launch(self.queue, kernel, (weft_range){2, {140000, 65536}, {0}}, ARGS(gpu_out(self, WEFT_U32))),
        "70000 x 65536 x 1", "65535");
    CHECK_EQUAL(stand_in.loads, 4);
    weft_kernel_release(kernel);
    gpu_close(self);
}

static void a_variant_that_fails_to_load_is_tried_again(void) {
    gpu self = gpu_open_bare();
    weft_kernel *kernel = kernel_from_file(self, BLEND, "where");
    weft_range range = {2, {2, 2}, {0}};
    stand_in.failing = "cuModuleLoadDataEx";
    stand_in.failure = RESULT_OUT_OF_MEMORY;
    CHECK_FAILS(weft_launch(self.queue, kernel, range, ARGS(gpu_out(self, WEFT_U32))), WEFT_OUT_OF_MEMORY,
                "cuModuleLoadDataEx");
    stand_in.failing = NULL;
    check_grid(self, kernel, range, (unsigned[]){1, 2, 1}, 2);
    weft_kernel_release(kernel);
    gpu_close(self);
}

static void check_edit(gpu self, const char *text, const char *from, const char *to, const char *word) {
    const char *at = strstr(text, from);
    CHECK_THAT(at, "the file has no \"%s\"", from);
    char *edited = NULL;
    CHECK(asprintf(&edited, "%.*s%s%s", (int)(at - text), text, to ? to : "", to ? at + strlen(from) : "") >
          0);
    weft_program *program;
    CHECK_FAILS(weft_program_build(self.device, WEFT_PTX, edited, NULL, &program), WEFT_COMPILE_FAILED, word);
    free(edited);
}

static void a_header_that_disagrees_or_a_file_cut_short_is_refused(void) {
    gpu self = gpu_open_bare();
    char *text = file_read(BLEND);
    check_edit(self, text, "kernel where", "kernel there", "lacks, there");
    check_edit(self, text, "// weft end", "// weft parameter value - extra int\n// weft end", "too many");
    check_edit(self, text, "// weft parameter local - tile float\n", "", "blend");
    check_edit(self, text, "parameter value", "parameter global", "disagrees");
    check_edit(self, text, "parameter value", "parameter other", "unreadable");
    check_edit(self, text, "where 2 1 1", "where 4 1 1", "group size");
    check_edit(self, text, "opencl-c", "fortran", "fortran");
    check_edit(self, text, "// weft end\n", "", "no end");
    check_edit(self, text, ".address_size 64", ".address_size 64 .entry more {}",
               "leaves out the kernel more");
    check_edit(self, text, "// weft end", NULL, "cut short");
    check_edit(self, text, "ret;", NULL, "cut short");
    check_edit(self, text, ".entry where", NULL, "cut short");
    CHECK_EQUAL(stand_in.loads, 0);
    free(text);
    gpu_close(self);
}

static void compile_refuses_other_targets_and_inputs(void) {
    const char *targets[] = {"sm_35",  "sm_80a",     "sm_",    "sm_8", "sm_80x",
                             "sm_800", "compute_80", "gfx90a", ""};
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        CHECK_FAILS(weft_compile(CUDA_TESTS "/format_1/blend.cl", NULL, NULL, targets[i], NULL),
                    WEFT_NOT_FOUND, "sm_50");
    CHECK_INVALID(weft_compile(BLEND, NULL, NULL, "sm_80", NULL), "PTX already");
    CHECK_INVALID(weft_compile(CUDA_TESTS "/format_1/blend.cl", NULL, LIST("k<int>"), "sm_80", NULL),
                  "no templates");
    CHECK_EQUAL(stand_in.calls, 0);
}

static void opencl_c_compiles_with_no_driver_and_builds(void) {
    const char *source = CUDA_TESTS "/format_1/blend.cl", *output = scratch_path("out.ptx");
    weft_status status = weft_compile(source, NULL, NULL, "SM_50", output);
    CHECK_EQUAL(stand_in.calls, 0);
    gpu self = gpu_open_with(WEFT_FEATURE_OPENCL_C);
    CHECK_EQUAL(status, WEFT_OK);
    for (unsigned i = 0; i < 2; i++) {
        weft_kernel *kernel = kernel_from_file(self, i ? source : output, "where");
        check_grid(self, kernel, (weft_range){2, {2, 70000}, {0}}, (unsigned[]){70000, 1, 1}, 2 * i + 2);
        weft_kernel_release(kernel);
    }
    gpu_close(self);
}

const check_case stored_cases[] = {
    CASE(missing_compilers_clear_their_features_and_say_what_to_install),
    CASE(stored_opencl_c_runs_with_its_local_arguments_and_checks),
    CASE(stored_cuda_c_runs_by_its_names_with_its_checks),
    CASE(each_rank_and_wide_axis_loads_one_variant),
    CASE(a_variant_that_fails_to_load_is_tried_again),
    CASE(a_header_that_disagrees_or_a_file_cut_short_is_refused),
    CASE(compile_refuses_other_targets_and_inputs),
    CASE(opencl_c_compiles_with_no_driver_and_builds),
    {0},
};

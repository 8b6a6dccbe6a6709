/* CUDA C through the real NVRTC, as far as the driver. */
#include <link.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "programs.h"

static const char kernels[] =
    "template <class T, int N> __global__ void tile(T *out) { static_assert(N > 0, \"too few\"); *out = N; "
    "}\n"
    "namespace outer { namespace { __global__ void hidden(const volatile float4 *__restrict__ in) {} } }\n"
    "extern \"C\" __global__ void plain(int *out, float x) { *out = x; }\n"
    "typedef float real;\n";

static void check_launches(gpu self, weft_program *program, const char *name, weft_arg arg, unsigned module) {
    weft_kernel *kernel;
    CHECK_OK(weft_kernel_get(program, name, &kernel));
    CHECK_OK(weft_launch(self.queue, kernel, ONE_GROUP(1), &arg, 1));
    CHECK_EQUAL(stand_in.launched.module, module);
    CHECK_INVALID(weft_launch(self.queue, kernel, ONE_GROUP(1), ARGS(gpu_in(self, WEFT_F64))), "f64");
    weft_kernel_release(kernel);
}

static void kernels_are_found_by_any_spelling(void) {
    gpu self = gpu_open_with(WEFT_FEATURE_CUDA_C);
    weft_program *program;
    weft_kernel *kernel;
    CHECK_OK(weft_program_load(self.device, scratch_write("my.cu", kernels), NULL, &program));
    CHECK_TEXT(stand_in.loaded, "cubin");
    check_launches(self, program, "outer::hidden", gpu_in(self, WEFT_F32), 1);
    check_launches(self, program, "tile<float, 16>", gpu_out(self, WEFT_F32), 2);
    check_launches(self, program, "tile<int,1>", gpu_out(self, WEFT_I32), 3);
    const char *same[] = {"tile< float,16 >", "tile<real, 4 * 4>", "_Z4tileIfLi16EEvPT_"};
    for (size_t i = 0; i < COUNT_OF(same); i++)
        check_launches(self, program, same[i], gpu_out(self, WEFT_F32), 2);
    CHECK_EQUAL(stand_in.loads, 3);

    CHECK_FAILS(weft_kernel_get(program, "tile", &kernel), WEFT_NOT_FOUND, "plain", "with its arguments");
    CHECK_FAILS(weft_kernel_get(program, "tiles<int>", &kernel), WEFT_NOT_FOUND, "plain", "outer::hidden");
    CHECK_FAILS(weft_kernel_get(program, "tile<t, 1>", &kernel), WEFT_COMPILE_FAILED, "\"t\" is undefined");
    CHECK_FAILS(weft_kernel_get(program, "tile<int, 0>", &kernel), WEFT_COMPILE_FAILED, "my.cu(1)",
                "too few");
    CHECK_INVALID(weft_kernel_get(program, "tile<int,\n2>", &kernel), "one line");

    CHECK_OK(weft_kernel_get(program, "plain", &kernel));
    weft_arg out = gpu_out(self, WEFT_I32);
    CHECK_OK(weft_launch(self.queue, kernel, ONE_GROUP(1), ARGS(out, VALUE(float, WEFT_F32, 1))));
    CHECK_INVALID(weft_launch(self.queue, kernel, ONE_GROUP(1), ARGS(out, VALUE(int, WEFT_I32, 1))), "f32");
    weft_kernel_release(kernel);
    weft_program_release(program);
    gpu_close(self);
}

static void errors_have_the_users_lines_and_a_remedy(void) {
    gpu self = gpu_open_with(WEFT_FEATURE_CUDA_C);
    weft_program *program;
    CHECK_FAILS(weft_program_load(self.device, scratch_write("a b.CU", "\r\n\r\n__global__ void k() { x; }"),
                                  LIST("-DN=1"), &program),
                WEFT_COMPILE_FAILED, "a b.CU(3)", "\"x\"");
    CHECK_FAILS(
        weft_program_build(self.device, WEFT_CUDA_C, "int main() { cudaSetDevice(0); }", NULL, &program),
        WEFT_COMPILE_FAILED, "__CUDACC_RTC__");
    CHECK_INVALID(weft_program_build(self.device, WEFT_CUDA_C, "", LIST("--no-such"), &program), "--no-such");
    gpu_close(self);
}

static void the_usual_headers_are_there(void) {
    gpu self = gpu_open_with(WEFT_FEATURE_CUDA_C);
    weft_kernel_release(kernel_from_text(
        self, WEFT_CUDA_C,
        "#include <cuda.h>\n#include <cuda_runtime.h>\n#include <stdint.h>\n#include <cstdint>\n"
        "#include <stdio.h>\n#include <cmath>\n#include <float.h>\n#include <assert.h>\n"
        "constexpr int twice(int n) { return 2 * n; }\n"
        "__global__ void none() {}\nvoid start() { none<<<1, 1>>>(); }\n"
        "constexpr float lowest = -INFINITY;\n"
        "static_assert(sizeof(std::uint64_t) == 8 && INT32_MAX + 1LL == -(long long)INT_MIN, \"\");\n"
        "static_assert(1 + FLT_EPSILON > 1 && 1 + FLT_EPSILON / 2 == 1 && lowest < -FLT_MAX, \"\");\n"
        "static_assert(offsetof(int2, y) == twice(2), \"\");\n"
        "__global__ void k(float *x, uint n) { assert(n); printf(\"%f\", std::sqrt(*x) * M_PI + NAN); }",
        "k"));
    gpu_close(self);
}

static void the_toolkits_headers_agree_with_the_stand_ins(void) {
    gpu self = gpu_open_with(WEFT_FEATURE_CUDA_C);
    weft_program *program;
    if (weft_program_build(self.device, WEFT_CUDA_C, "#include <cub/version.cuh>", NULL, &program) != WEFT_OK)
        check_skip("the toolkit's headers are not installed");
    weft_program_release(program);
    weft_kernel_release(kernel_from_text(
        self, WEFT_CUDA_C,
        "#include <cstdint>\n#include <cfloat>\n#include <cub/cub.cuh>\n#include <type_traits>\n"
        "static_assert(std::is_same<std::int64_t, cuda::std::int64_t>::value, \"\");\n"
        "__global__ void k(int *x) { *x = cub::BlockReduce<int, 64>().Sum(x[threadIdx.x]); }",
        "k"));
    gpu_close(self);
}

static void includes_resolve_in_order_however_they_were_saved(void) {
    gpu self = gpu_open_with(WEFT_FEATURE_CUDA_C);
    CHECK(mkdir(scratch_path("sub"), 0700) == 0 && mkdir(scratch_path("\"more\""), 0700) == 0);
    scratch_write("sub/a.h",
                  "\xEF\xBB\xBF#pragma once\r\n// \xC3\xA9\r\n# include \"b.h\"\r\nenum { A = 1 };");
    scratch_write("sub/b.h", "\xEF\xBB\xBF#include \"a.h\"\n#define B \\\r\n 2 // \xE9\r\n");
    scratch_write("b.h", "#error not the nearest");
    scratch_write("time.h", "enum { C = 3 };");
    scratch_write("\"more\"/time.h", "#error not the first");
    scratch_write("\"more\"/d.h",
                  "\xEF\xBB\xBF#include <sub/a.h>\nenum { D = 4 };\n#ifdef BAD\n#error here\n#endif");
    const char *path = scratch_write("k.cu", "#include \"sub/a.h\"\n#include \"time.h\"\n#include <d.h>\n"
                                             "static_assert(A + B + C + D == 10, \"\");");
    const char *more = scratch_path("\"more\"");
    weft_program *program;
    CHECK_OK(weft_program_load(self.device, path, LIST("-I", more), &program));
    weft_program_release(program);
    CHECK_FAILS(weft_program_load(self.device, path, LIST("-I", more, "-DBAD"), &program),
                WEFT_COMPILE_FAILED, "d.h(4)");
    gpu_close(self);
}

static void a_gpu_that_nvrtc_does_not_know_gets_ptx(void) {
    stand_in.gpus[0].major = 99;
    gpu self = gpu_open_with(WEFT_FEATURE_CUDA_C);
    weft_kernel_release(kernel_from_text(self, WEFT_CUDA_C, kernels, "plain"));
    CHECK(strstr(stand_in.loaded, ".target sm_"));
    gpu_close(self);
}

static int is_nvrtc(struct dl_phdr_info *library, size_t size, void *unused) {
    (void)size, (void)unused;
    return strstr(library->dlpi_name, "libnvrtc") != NULL;
}

static int next_version;
static bool should_compile;

static void build_in_a_new_process(void) {
    stand_in.version = next_version;
    gpu self = gpu_open("cuda");
    if (!(weft_device_describe(self.device)->features & WEFT_FEATURE_CUDA_C))
        check_skip("NVRTC is not installed");
    weft_kernel_release(kernel_from_text(self, WEFT_CUDA_C, kernels, "tile<real, 2>"));
    CHECK_TEXT(stand_in.loaded, "cubin");
    CHECK_EQUAL(dl_iterate_phdr(is_nvrtc, NULL), should_compile);
    gpu_close(self);
}

static void a_cached_build_loads_no_compiler_and_a_new_driver_misses(void) {
    const int versions[] = {13000, 13000, 13010};
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        next_version = versions[i];
        should_compile = i != 1;
        check_fork(build_in_a_new_process, true);
    }
}

static void compile_starts_no_driver_and_keeps_the_instances(void) {
    const char *source = scratch_write("k.cu", kernels), *output = scratch_path("k.ptx");
    weft_status status = weft_compile(source, NULL, LIST("tile<real, 2>", "tile<int, 3>"), "SM_90A", output);
    CHECK_EQUAL(stand_in.calls, 0);
    gpu self = gpu_open_with(WEFT_FEATURE_CUDA_C);
    CHECK_EQUAL(status, WEFT_OK);
    weft_program *program;
    CHECK_OK(weft_program_load(self.device, output, NULL, &program));
    check_launches(self, program, "tile<real,2>", gpu_out(self, WEFT_F32), 1);
    check_launches(self, program, "tile<float, 2>", gpu_out(self, WEFT_F32), 1);
    check_launches(self, program, "tile<int, 3>", gpu_out(self, WEFT_I32), 1);
    CHECK_FAILS(weft_compile(source, NULL, LIST("tiles<int>"), "sm_80", NULL), WEFT_COMPILE_FAILED, "tiles");
    weft_program_release(program);
    gpu_close(self);
}

const check_case cuda_c_cases[] = {
    CASE(kernels_are_found_by_any_spelling),
    CASE(errors_have_the_users_lines_and_a_remedy),
    CASE(the_usual_headers_are_there),
    CASE(the_toolkits_headers_agree_with_the_stand_ins),
    CASE(includes_resolve_in_order_however_they_were_saved),
    CASE(a_gpu_that_nvrtc_does_not_know_gets_ptx),
    CASE(a_cached_build_loads_no_compiler_and_a_new_driver_misses),
    CASE(compile_starts_no_driver_and_keeps_the_instances),
    {0},
};

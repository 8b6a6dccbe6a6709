/* A template's instance is a module of its own, and must use the __device__ variables of the earlier ones. */
#include <inttypes.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "programs.h"

static const char counters[] =
    "__device__ int count, late, pair[2] = {1, 2};\n"
    "__device__ int *second = &pair[1];\n"
    "__constant__ int table[2] = {3, 4};\n"
    "__device__ __noinline__ int next() { static int calls; return calls++; }\n"
    "__global__ void plain(int *out) { *out = count + next() + pair[*out] + table[*out]; printf(\"a\"); }\n"
    "template <int N> __global__ void bump(int *out) {\n"
    "    *out = atomicAdd(&count, N) + late++ + next() + *second + pair[1] + table[*out];\n"
    "}\n";

static void get(weft_program *program, const char *name) {
    weft_kernel *kernel;
    CHECK_OK(weft_kernel_get(program, name, &kernel));
    weft_kernel_release(kernel);
}

static bool is_bound(const char *variable, unsigned module) {
    char line[128];
    snprintf(line, sizeof line, "mov.b64 %s, 0x%" PRIx64 ";", variable, STAND_IN_VARIABLE(module));
    return strstr(stand_in.loaded, line);
}

static void each_variable_stays_with_the_first_module_that_uses_it(void) {
    gpu self = gpu_open_with(WEFT_FEATURE_CUDA_C);
    weft_program *program;
    CHECK_OK(weft_program_build(self.device, WEFT_CUDA_C, counters, NULL, &program));
    get(program, "bump<1>");
    CHECK(is_bound("count", 1) && is_bound("_ZZ4nextvE5calls", 1) && !is_bound("late", 1));
    CHECK(!strstr(stand_in.loaded, ".version 9.") || strstr(stand_in.loaded, ".version 9.0"));
    CHECK(strstr(stand_in.loaded, "second = 0x7f0000001000+4"));
    get(program, "bump<2>");
    CHECK(is_bound("count", 1) && is_bound("pair", 1) && is_bound("late", 2) && is_bound("second", 2));
    CHECK(!strstr(stand_in.loaded, ".u32 count") && !is_bound("table", 1) && !is_bound("$str", 1));
    weft_program_release(program);
    gpu_close(self);
}

static void the_rewritten_ptx_assembles(void) {
    gpu self = gpu_open_with(WEFT_FEATURE_CUDA_C);
    const char *const *option_lists[] = {NULL, LIST("-G")};
    for (size_t i = 0; i < 2 * COUNT_OF(option_lists); i++) {
        weft_program *program;
        CHECK_OK(weft_program_build(self.device, WEFT_CUDA_C, counters, option_lists[i / 2], &program));
        get(program, "bump<1>");
        if (i % 2)
            get(program, "bump<2>");
        weft_program_release(program);
        const char *const *command =
            LIST("ptxas", "-arch=sm_90a", scratch_write("k.ptx", stand_in.loaded), "-o", scratch_path("k.o"));
        pid_t child;
        int status;
        if (posix_spawnp(&child, command[0], NULL, NULL, (char *const *)command, environ) != 0)
            check_skip("ptxas is not installed");
        CHECK(waitpid(child, &status, 0) == child && status == 0);
    }
    gpu_close(self);
}

static void function_pointers_are_refused_with_a_remedy_that_works(void) {
    static const char source[] =
        "__device__ int one() { return 1; }\n__device__ int two() { return 2; }\n"
        "__device__ int (*chosen)() = one;\n__global__ void choose() { chosen = two; }\n"
        "template <class T> __global__ void call(T *out) { *out = chosen(); }\n"
        "template __global__ void call<int>(int *);\n";
    gpu self = gpu_open_with(WEFT_FEATURE_CUDA_C);
    weft_program *program;
    weft_kernel *kernel;
    CHECK_OK(weft_program_build(self.device, WEFT_CUDA_C, source, NULL, &program));
    CHECK_FAILS(weft_kernel_get(program, "call<float>", &kernel), WEFT_UNSUPPORTED, "chosen",
                "instantiate it in the source");
    get(program, "call<int>");
    CHECK_EQUAL(stand_in.loads, 1);
    weft_program_release(program);
    gpu_close(self);
}

const check_case variable_cases[] = {
    CASE(each_variable_stays_with_the_first_module_that_uses_it),
    CASE(the_rewritten_ptx_assembles),
    CASE(function_pointers_are_refused_with_a_remedy_that_works),
    {0},
};

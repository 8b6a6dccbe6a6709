/* OpenCL C to PTX through weft_compile, which needs clang and libclc but no driver. */
#include <ftw.h>
#include <glob.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

#define OPTIONS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define EMPTY "__kernel void k(void) {}"

static char *ptx; /* the last that was written */

static void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static weft_status compile_file(const char *path, const char *const *options, const char *target) {
    weft_status status = weft_compile(path, options, NULL, target, "out.ptx");
    if (status == WEFT_OK) {
        FILE *file = fopen("out.ptx", "r");
        size_t room = 0;
        free(ptx);
        ptx = NULL;
        CHECK(file && getdelim(&ptx, &room, '\0', file) > 0 && fclose(file) == 0);
    }
    return status;
}

static weft_status compile(const char *text, const char *const *options) {
    write_file("my kernel.cl", text);
    return compile_file("my kernel.cl", options, "sm_80");
}

static void check_ptx_has(const char *part) {
    CHECK_THAT(strstr(ptx, part), "no \"%s\" in:\n%s", part, ptx);
}

static void assemble(void) {
    pid_t child = 0;
    int status = 0;
    char *arguments[] = {"ptxas", "--gpu-name=sm_80", "--opt-level=0", "--output-file=out.cubin", "out.ptx",
                         NULL};
    if (posix_spawnp(&child, arguments[0], NULL, NULL, arguments, environ) != 0)
        check_skip("there is no ptxas on $PATH");
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

static void for_each_source(void (*then)(void)) {
    glob_t found;
    CHECK(glob(PROJECT "/tools/check/kernels/*.cl", 0, NULL, &found) == 0);
    CHECK(glob(PROJECT "/tests/cuda/opencl_c/*.cl", GLOB_APPEND, NULL, &found) == 0);
    static char paths[64][512]; /* so that a skip leaks nothing */
    size_t count = found.gl_pathc;
    CHECK(count <= COUNT_OF(paths));
    for (size_t i = 0; i < count; i++)
        CHECK(snprintf(paths[i], sizeof paths[i], "%s", found.gl_pathv[i]) < (int)sizeof paths[i]);
    globfree(&found);
    for (size_t i = 0; i < count; i++) {
        check_context("%s", paths[i]);
        CHECK_OK(compile_file(paths[i], NULL, "sm_80"));
        then();
    }
}

static void check_plain(void) {
    check_ptx_has(".version 7.5\n.target sm_80");
    check_ptx_has(".entry ");
    CHECK(!strstr(ptx, ".const") && !strstr(ptx, ".ptr .shared"));
}

static void the_test_kernels_and_every_built_in_compile(void) {
    for_each_source(check_plain);
}

static void they_assemble(void) {
    for_each_source(assemble);
}

static void the_header_describes_each_parameter(void) {
    CHECK_OK(
        compile("typedef float real; struct pair { char a; double b; };\n"
                "__attribute__((reqd_work_group_size(8, 4, 2))) __kernel void k(const __global real *a,\n"
                "    __constant uint4 *b, __local unsigned long *c, struct pair d, char3 e) {}",
                NULL));
    check_ptx_has("// weft-ptx 1\n// weft language opencl-c\n// weft kernel k 8 4 2 k\n"
                  "// weft parameter global const a float\n// weft parameter constant const b uint4\n"
                  "// weft parameter local - c ulong\n// weft parameter value - d struct pair\n"
                  "// weft parameter value - e char3\n// weft end\n");
}

static void the_target_is_never_newer_than_asked(void) {
    write_file("k.cl", EMPTY);
    CHECK_OK(compile_file("k.cl", NULL, "sm_50"));
    check_ptx_has(".target sm_50");
    CHECK_OK(compile_file("k.cl", NULL, "sm_90"));
    check_ptx_has(".target sm_86");
}

static void options_and_the_users_names_leave_the_prelude_alone(void) {
    static const char text[] = "#if __OPENCL_VERSION__ != 120 || !__ENDIAN_LITTLE__ || __IMAGE_SUPPORT__\n"
                               "#error\n#elif !defined cl_khr_fp64 || !defined cl_khr_int64_base_atomics\n"
                               "#error\n#endif\n"
                               "inline int result(int width) { return width + x + value; }\n"
                               "__attribute__((noinline)) __kernel void inner(__global float *p) {\n"
                               "    p[result(1)] = exp(p[0]) + native_sin(p[1]) + convert_int_sat(p[2]);\n}\n"
                               "__kernel void outer(__global float *p) { inner(p + mul24(x, value)); }";
    static const char *const flags[] = {"-cl-opt-disable", "-cl-fast-relaxed-math", "-cl-std=CL1.1",
                                        "-cl-single-precision-constant", "-cl-denorms-are-zero"};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        check_context("%s", flags[i]);
        CHECK_OK(compile(text, OPTIONS("-Werror", "-Dx=1", "-Dvalue=2", "-Dtype=", flags[i])));
        const char *outer = strstr(ptx, ".entry outer(");
        CHECK(outer && strstr(outer, "sin.approx") && !strstr(ptx, "call"));
    }
}

static void a_built_in_that_only_a_header_calls_is_supplied(void) {
    write_file("count.h", "void count(__global long *p) { atom_inc(p); }");
    CHECK_OK(compile("#include \"count.h\"\n__kernel void k(__global long *p) { count(p); }", NULL));
    check_ptx_has("atom.global.add.u64");
}

static void errors_name_their_cause(void) {
    CHECK_FAILS(compile("\n\n__kernel void k(void) { oops; }", OPTIONS("-DA=1")), WEFT_COMPILE_FAILED,
                "my kernel.cl:3:", "oops");
    write_file("faulty.h", "\nint faulty = ;");
    CHECK_FAILS(compile("#include \"faulty.h\"", NULL), WEFT_COMPILE_FAILED, "\n/tmp/", "/faulty.h:2:");
    CHECK_FAILS(compile("int absent(void);\n__kernel void k(__global int *p) { *p = absent(); }", NULL),
                WEFT_COMPILE_FAILED, "absent", "defined nowhere");
    CHECK_FAILS(
        compile("extern __constant int far[];\n__kernel void k(__global int *p) { *p = *far; }", NULL),
        WEFT_COMPILE_FAILED, "far", "defined nowhere");
    CHECK_FAILS(compile("__kernel void k(__read_only image2d_t photo) {}", NULL), WEFT_UNSUPPORTED, "photo",
                "image2d_t", "opencl");
    CHECK_FAILS(compile("__kernel void k(void) { const sampler_t s = CLK_FILTER_NEAREST; }", NULL),
                WEFT_UNSUPPORTED, "sampler_t", "opencl");
}

static void refuse_a_bad_libclc_and_clang(void) {
    write_file("empty.bc", "not bitcode");
    CHECK(setenv("WEFT_LIBCLC", "./empty.bc", 1) == 0);
    CHECK_FAILS(compile(EMPTY, NULL), WEFT_UNSUPPORTED, "empty.bc", "no newer than clang");
    CHECK(setenv("WEFT_LIBCLC", "./absent.bc", 1) == 0);
    CHECK_FAILS(compile(EMPTY, NULL), WEFT_UNSUPPORTED, "$WEFT_LIBCLC", "absent.bc");
    CHECK(setenv("WEFT_CLANG", "./absent", 1) == 0);
    CHECK_FAILS(compile(EMPTY, NULL), WEFT_UNSUPPORTED, "$WEFT_CLANG", "absent");
    CHECK(unsetenv("WEFT_CLANG") == 0 && setenv("PATH", "/nonexistent", 1) == 0);
    CHECK_FAILS(compile(EMPTY, NULL), WEFT_UNSUPPORTED, "install clang");
}

static void a_missing_tool_is_named(void) {
    check_fork(refuse_a_bad_libclc_and_clang, false);
}

static void run(const check_case *each) {
    if (compile(EMPTY, NULL) == WEFT_UNSUPPORTED && strstr(weft_last_error(), "was not found"))
        check_skip("%s", weft_last_error());
    each->run();
}

static int remove_one(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

int main(void) {
    char folder[] = "/tmp/weft-opencl-c-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0 || setenv("WEFT_CACHE_DIR", folder, 1) != 0)
        return 1;
    const check_case cases[] = {
        CASE(the_test_kernels_and_every_built_in_compile),
        CASE(they_assemble),
        CASE(the_header_describes_each_parameter),
        CASE(the_target_is_never_newer_than_asked),
        CASE(options_and_the_users_names_leave_the_prelude_alone),
        CASE(a_built_in_that_only_a_header_calls_is_supplied),
        CASE(errors_name_their_cause),
        CASE(a_missing_tool_is_named),
    };
    int status = check_run(cases, COUNT_OF(cases), run, NULL);
    free(ptx);
    return nftw(folder, remove_one, 8, FTW_DEPTH | FTW_PHYS) == 0 ? status : 1;
}

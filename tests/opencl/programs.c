/* What a real driver would get wrong about the user's programs if the plugin let it: where it finds included
 * files, which names its log gives, and the sizes of arguments. It runs in a temporary folder of its own. */
#include "tests/opencl/unit.h"

#include <ftw.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <weft/weft.h>

#define EXIT_SKIPPED 77
#define assert_ok(call) assert_string_equal((call) == WEFT_OK ? "" : weft_last_error(), "")
#define OPTIONS(...) ((const char *const[]){__VA_ARGS__, NULL})

#define OWN "my k\xC3\xA9rnels"
#define OTHER "a \"quoted\" folder"

static weft_device *device;
static weft_queue *queue;
static const weft_range once = {1, {1}, {1}};

static void file_write(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

static void assert_nothing_is_left_open(void) {
    glob_t links;
    assert_int_equal(glob("/proc/self/fd/*", 0, NULL, &links), 0);
    for (size_t i = 0; i < links.gl_pathc; i++) {
        char target[PATH_MAX] = "";
        if (readlink(links.gl_pathv[i], target, sizeof target - 1) > 0)
            assert_false(strstr(target, "weft-header") || strstr(target, OWN) || strstr(target, OTHER));
    }
    globfree(&links);
}

/* What the program's kernel "answer" stores. Releases the program. */
static int32_t answer_get(weft_program *program) {
    weft_kernel *kernel = NULL;
    int32_t answer = -1;
    weft_arg out = weft_out(weft_host_scalar(&answer, WEFT_I32));
    assert_ok(weft_kernel_get(program, "answer", &kernel));
    assert_ok(weft_launch(queue, kernel, once, &out, 1));
    assert_ok(weft_queue_finish(queue));
    weft_kernel_release(kernel);
    weft_program_release(program);
    return answer;
}

static int32_t answer_load(const char *path, const char *const *options) {
    weft_program *program = NULL;
    assert_ok(weft_program_load(device, path, options, &program));
    return answer_get(program);
}

static void includes_resolve_in_order_and_never_in_the_working_directory(void **state) {
    (void)state;
    const char *decoys[] = {"own.h", "angle.h", "deep.h", "back.h", OTHER "/own.h", OWN "/deep.h"};
    for (size_t i = 0; i < COUNT_OF(decoys); i++)
        file_write(decoys[i], "#error the wrong header\n");
    file_write(OWN "/own.h", "\xEF\xBB\xBF#pragma once\r\n#include \"own.h\"\r\nenum { A = 1 };");
    file_write("up.h", "#define B 20\n");
    file_write(OTHER "/angle.h", "#include \"deep.h\"\n # include\t\"back.h\" // beside the source\n");
    file_write(OTHER "/deep.h", "#define C 300\n");
    file_write(OWN "/back.h", "#define D 4000\n");
    file_write(OTHER "/computed.h", "#define E 50000\n");
    file_write(OWN "/literal.cl", "#include \"own.h\"\n#include \"./own.h\"\n#include \"../up.h\"\n"
                                  "#include <angle.h>\n#if 0\n#include \"absent.h\"\n#endif\n"
                                  "kernel void answer(global int *out) { *out = A + B + C + D; }\n");
    file_write(OWN "/computed.cl", "#include HEADER\nkernel void answer(global int *out) { *out = E; }\n");

    assert_int_equal(answer_load(OWN "/literal.cl", OPTIONS("-I" OTHER)), 4321);
    file_write(OTHER "/deep.h", "#define C 700\n");
    assert_int_equal(answer_load(OWN "/literal.cl", OPTIONS("-I" OTHER)), 4721);
    assert_int_equal(answer_load(OWN "/computed.cl", OPTIONS("-I" OTHER, "-DHEADER=\"computed.h\"")), 50000);
    file_write(
        OWN "/asks.cl",
        "kernel void answer(global int *out) {\n#if __has_include(<computed.h>)\n*out = 6;\n#endif\n}");
    assert_int_equal(answer_load(OWN "/asks.cl", OPTIONS("-I" OTHER)), 6);
    assert_nothing_is_left_open();

    weft_program *program = NULL;
    file_write(OWN "/stray.cl", "#include \"up.h\"\n");
    assert_int_equal(weft_program_load(device, OWN "/stray.cl", NULL, &program), WEFT_COMPILE_FAILED);
    assert_mentions(weft_last_error(), "'up.h' file not found");
}

static void the_working_directory_hides_no_header_however_it_is_named(void **state) {
    (void)state;
    file_write("twin.h", "#define VALUE 1\n");
    file_write("lone.h", "");
    file_write(OWN "/twin.h", "#define VALUE 2\n");
    const char *heads[] = {
        "/* why */ # /* and */ include /* how */ \"twin.h\"",
        "#include \\\r\n  <twin.h>",
        "#if __has_include(\"twin.h\") && !__has_include( <lone.h> )\n#define VALUE 2\n#endif",
    };
    for (size_t i = 0; i < COUNT_OF(heads); i++) {
        char text[256];
        snprintf(text, sizeof text, "%s\nkernel void answer(global int *out) { *out = VALUE; }", heads[i]);
        file_write(OWN "/twin.cl", text);
        assert_int_equal(answer_load(OWN "/twin.cl", NULL), 2);
    }

    weft_program *program = NULL;
    file_write(OWN "/twin.cl", "#include NAME\n");
    assert_int_equal(weft_program_load(device, OWN "/twin.cl", OPTIONS("-DNAME=\"twin.h\""), &program),
                     WEFT_COMPILE_FAILED);
    assert_mentions(weft_last_error(), "working directory instead of");
    assert_mentions(weft_last_error(), OWN "/twin.h");
    assert_nothing_is_left_open();
}

static void a_header_is_never_cut_at_a_nul(void **state) {
    (void)state;
    const char wide[] = "\0#\0e\0r\0r\0o\0r";
    FILE *file = fopen(OWN "/wide.h", "w");
    assert_true(file && fwrite(wide, sizeof wide, 1, file) == 1 && fclose(file) == 0);
    file_write(OWN "/wide.cl", "#ifdef WANTED\n#include \"wide.h\"\n#endif\n"
                               "kernel void answer(global int *out) { *out = 3; }");
    assert_int_equal(answer_load(OWN "/wide.cl", NULL), 3);
    weft_program *program = NULL;
    assert_int_equal(weft_program_load(device, OWN "/wide.cl", OPTIONS("-DWANTED"), &program),
                     WEFT_COMPILE_FAILED);
    assert_mentions(weft_last_error(), "wide.h:1:");
    assert_mentions(weft_last_error(), "UTF-8");
}

static void the_log_names_the_users_files(void **state) {
    (void)state;
    file_write(OWN "/bad.h", "\nconstant int one = unknown_one;\n");
    file_write(OWN "/worse.h", "\n\nconstant int two = unknown_two;\n");
    file_write(OWN "/bad.cl", "#include \"bad.h\"\n#define WORSE \"worse.h\"\n#include WORSE\n"
                              "constant int three = unknown_three;\n");
    weft_program *program = NULL;
    assert_int_equal(weft_program_load(device, OWN "/bad.cl", OPTIONS("-DN=1"), &program),
                     WEFT_COMPILE_FAILED);
    assert_mentions(weft_last_error(), OWN "/bad.h:2:");
    assert_mentions(weft_last_error(), OWN "/worse.h:3:");
    assert_mentions(weft_last_error(), OWN "/bad.cl:4:");
    assert_null(strstr(weft_last_error(), "/proc/"));
}

static void a_warning_fails_only_under_werror(void **state) {
    (void)state;
    const char *source =
        "#warning mind this\nkernel void answer(global int *out) { *out = __OPENCL_C_VERSION__; }";
    weft_program *program = NULL;
    assert_int_equal(weft_program_build(device, WEFT_OPENCL_C, source, OPTIONS("-Werror"), &program),
                     WEFT_COMPILE_FAILED);
    assert_mentions(weft_last_error(), "mind this");
    assert_ok(weft_program_build(device, WEFT_OPENCL_C, source, NULL, &program));
    assert_int_equal(answer_get(program), 120);
}

static void inline_functions_link_without_optimisation(void **state) {
    (void)state;
    const char *source =
        "inline int one(void) { return 1; }\nstatic inline int two(void) { return 2; }\n"
        "extern inline int four(void) { return 4; }\n__inline int eight(void) { return 8; }\n"
        "kernel void answer(global int *out) { *out = one() + two() + four() + eight(); }";
    weft_program *program = NULL;
    assert_ok(
        weft_program_build(device, WEFT_OPENCL_C, source, OPTIONS("-cl-opt-disable", "-Werror"), &program));
    assert_int_equal(answer_get(program), 15);
}

static void the_size_of_every_value_is_known(void **state) {
    (void)state;
    const char *source =
        "struct padded { char c; long n; };\ntypedef struct { int n[3]; } triple;\n"
        "typedef short narrow;\nenum side { LEFT, RIGHT };\ntypedef image2d_t picture;\n"
        "kernel void sum(struct padded p, triple t, narrow n, enum side s, int3 v, global int *out)"
        " { *out = p.n + t.n[2] + n + s + v.z; }\n"
        "kernel void paint(picture canvas) {}\nkernel void pick(sampler_t how) {}\n"
        "typedef sampler_t way;\nkernel void hide(way hidden) {}\n#define narrow long\n";
    const int64_t padded[3] = {0, 10};
    const int32_t triple[5] = {0, 0, 200}, side[3] = {1}, vector[6] = {0, 0, 40000};
    const int16_t narrow[5] = {3000};
    const void *values[] = {padded, triple, narrow, side, vector};
    const size_t sizes[] = {16, 12, 2, 4, 16};

    /* The second build takes the signatures from the cache. */
    for (int build = 0; build < 2; build++) {
        weft_program *program = NULL;
        weft_kernel *kernel = NULL;
        assert_ok(weft_program_build(device, WEFT_OPENCL_C, source, NULL, &program));
        assert_int_equal(weft_kernel_get(program, "paint", &kernel), WEFT_UNSUPPORTED);
        assert_mentions(weft_last_error(), "parameter canvas");
        assert_int_equal(weft_kernel_get(program, "pick", &kernel), WEFT_UNSUPPORTED);
        assert_mentions(weft_last_error(), "parameter how");
        assert_int_equal(weft_kernel_get(program, "hide", &kernel), WEFT_UNSUPPORTED);
        assert_int_equal(weft_kernel_get(program, "absent", &kernel), WEFT_NOT_FOUND);
        assert_null(strstr(weft_last_error(), "weft_parameter"));

        assert_ok(weft_kernel_get(program, "sum", &kernel));
        int32_t sum = 0;
        for (size_t wrong = 0; wrong <= COUNT_OF(sizes); wrong++) {
            weft_arg args[COUNT_OF(sizes) + 1];
            for (size_t i = 0; i < COUNT_OF(sizes); i++)
                args[i] = weft_bytes(values[i], sizes[i] + (i == wrong ? 8 : 0));
            args[COUNT_OF(sizes)] = weft_out(weft_host_scalar(&sum, WEFT_I32));
            assert_int_equal(weft_launch(queue, kernel, once, args, COUNT_OF(args)),
                             wrong < COUNT_OF(sizes) ? WEFT_INVALID_ARGUMENT : WEFT_OK);
        }
        assert_ok(weft_queue_finish(queue));
        assert_int_equal(sum, 43211);
        weft_kernel_release(kernel);
        weft_program_release(program);
    }
}

static int entry_remove(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    (void)facts;
    (void)kind;
    (void)place;
    return remove(path);
}

int main(int argc, char **argv) {
    char folder[] = "/tmp/weft-programs-XXXXXX";
    weft_status status = weft_device_open(argc > 1 ? argv[1] : "opencl", 0, &device);
    if (status || weft_queue_create(device, &queue) != WEFT_OK) {
        puts(weft_last_error());
        return status == WEFT_NOT_FOUND ? EXIT_SKIPPED : EXIT_FAILURE;
    }
    if (!mkdtemp(folder) || chdir(folder) != 0 || mkdir(OWN, 0700) != 0 || mkdir(OTHER, 0700) != 0) {
        perror(folder);
        return EXIT_FAILURE;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(includes_resolve_in_order_and_never_in_the_working_directory),
        cmocka_unit_test(the_working_directory_hides_no_header_however_it_is_named),
        cmocka_unit_test(a_header_is_never_cut_at_a_nul),
        cmocka_unit_test(the_log_names_the_users_files),
        cmocka_unit_test(a_warning_fails_only_under_werror),
        cmocka_unit_test(inline_functions_link_without_optimisation),
        cmocka_unit_test(the_size_of_every_value_is_known),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    weft_queue_release(queue);
    weft_device_release(device);
    return nftw(folder, entry_remove, 4, FTW_DEPTH | FTW_PHYS) == 0 ? failures : EXIT_FAILURE;
}

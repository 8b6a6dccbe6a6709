/* Sources as people save them, their options and includes, and the logs of those that fail. The texts suit
 * either C language, and their kernel is `answer`. */
#include "user.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#define BOM "\xEF\xBB\xBF"
#define ACCENTS "caf\xC3\xA9 in UTF-8, caf\xE9 in Latin-1"
#define ODD_FOLDER "it's a \"b\" $(exit 1) `c`; d\xC3\xA9"
#define MAX_SOURCE_BYTES ((size_t)16 << 20)
#define ANSWERS 64

static bool is_cuda(void) {
    return suite.language == WEFT_CUDA_C;
}

/* One line. */
static const char *kernel_with(const char *statements) {
    return folder_text("%s { %s }",
                       is_cuda() ? "__global__ void answer(int *out)"
                                 : "__kernel void answer(__global int *out)",
                       statements);
}

static const char *write_source(const char *stem, const char *text) {
    return folder_write(folder_text("%s.%s", stem, is_cuda() ? "cu" : "cl"), text);
}

static const char *include_option(const char *folder) {
    return folder_text("-I%s", folder_path(folder));
}

/* A place in a log, as each language's compilers write it. */
static const char *place(const char *file, int line) {
    return folder_text(is_cuda() ? "%s(%d)" : "%s:%d:", file, line);
}

/* Valid until the next call. */
static const int32_t *answers_of(weft_program *program) {
    static int32_t answers[ANSWERS];
    memset(answers, 0xA5, sizeof answers);
    CHECK_OK(weft_launch(suite.queue, user_kernel(program, "answer"), user_line(1, 1),
                         ARGS(weft_inout(weft_host_vector(answers, WEFT_I32, ANSWERS)))));
    return answers;
}

static void nested_includes_and_definitions(void) {
    folder_write("app/near.h", "#pragma once\n#include \"parts/inner.h\"\nenum { NEAR = 1 };\n");
    folder_write("app/parts/inner.h", "#include \"sibling.h\"\n#include <library/far.h>\n");
    folder_write("app/parts/sibling.h", "#define SIBLING 20\n");
    folder_write("vendor/library/far.h", "#define FAR TWICE(150)\n");
    folder_write("vendor/near.h", "#error the source's own folder comes first\n");
    const char *text = folder_text("#include \"near.h\"\n#include \"near.h\"\n"
                                   "#ifdef DROPPED\n#include \"absent.h\"\n#endif\n%s\n",
                                   kernel_with("out[0] = NEAR + SIBLING + FAR + SUM; out[1] = FLAG EMPTY;"));
    const int32_t *got =
        answers_of(user_load(write_source("app/main", text),
                             LIST(include_option("nowhere"), include_option("vendor"), "-DTWICE(x)=(2 * (x))",
                                  "-DSUM=1000 + 3000", "-DFLAG", "-DEMPTY=", "-DDROPPED", "-UDROPPED")));
    CHECK_EQUAL(got[0], 4321);
    CHECK_EQUAL(got[1], 1);
}

static void marks_line_ends_accents_and_odd_names(void) {
    const char *phrase = "$(exit 1) `x` 'y'; $HOME  * > z";
    folder_write(ODD_FOLDER "/own header.h", BOM "// " ACCENTS "\r\n#define OWN \\\r\n    7");
    folder_write(ODD_FOLDER " too/other.h", BOM "#define OTHER 30 /* " ACCENTS " */\r\n// the end");
    const char *text =
        folder_text(BOM "#include \"own header.h\"\r\n#include <other.h>\r\n/* " ACCENTS " */\r\n"
                        "#define BOTH OWN + \\\r\n OTHER\r\n%s // " ACCENTS,
                    kernel_with("out[0] = BOTH; out[1] = __LINE__;"
                                "for (int k = 0; k < (int)sizeof PHRASE; k++) out[2 + k] = PHRASE[k];"));
    const char *path =
        folder_write(is_cuda() ? ODD_FOLDER "/My Kernel.CU" : ODD_FOLDER "/My Kernel.CL", text);
    const int32_t *got = answers_of(
        user_load(path, LIST(include_option(ODD_FOLDER " too"), folder_text("-DPHRASE=\"%s\"", phrase))));
    CHECK_EQUAL(got[0], 37);
    CHECK_EQUAL(got[1], 6);
    char returned[ANSWERS] = "";
    for (size_t i = 2; i < ANSWERS; i++)
        returned[i - 2] = (char)got[i];
    CHECK_TEXT(returned, phrase);
}

/* The edit keeps the file's size, and comes too soon for its time to be sure to differ. */
static void a_changed_include_gives_the_new_result(void) {
    const char *path =
        write_source("main", folder_text("#include \"outer.h\"\n%s\n", kernel_with("*out = VALUE;")));
    const char *const *options = LIST(include_option("early/"), include_option("late"));
    folder_write("outer.h", "#include <value.h>\n");
    folder_write("late/value.h", "#define VALUE 1\n");
    weft_program *first = user_load(path, options);
    folder_write("late/value.h", "#define VALUE 2\n");
    CHECK_EQUAL(*answers_of(user_load(path, options)), 2);
    folder_write("early/value.h", "#define VALUE 3\n");
    CHECK_EQUAL(*answers_of(user_load(path, options)), 3);
    CHECK(unlink(folder_path("early/value.h")) == 0);
    CHECK_EQUAL(*answers_of(user_load(path, options)), 2);
    CHECK_EQUAL(*answers_of(first), 1);
}

static weft_program *build_in(const char *folder, const char *text, const char *option) {
    weft_program *program;
    int home = open(".", O_PATH);
    CHECK(home >= 0 && chdir(folder_path(folder)) == 0);
    weft_status build = weft_program_build(suite.device, suite.language, text, LIST(option), &program);
    CHECK(fchdir(home) == 0 && close(home) == 0);
    CHECK_OK(build);
    return program;
}

static void a_string_includes_from_the_working_directory(void) {
    const char *text = folder_text("#include NAME\n%s\n", kernel_with("*out = VALUE;"));
    for (int value = 5; value <= 6; value++) {
        folder_write("here/value.h", folder_text("#define VALUE %d\n", value));
        weft_program *program = build_in("here", text, "-DNAME=\"value.h\"");
        int32_t got = *answers_of(program);
        weft_program_release(program);
        CHECK_EQUAL(got, value);
    }
}

static void a_log_has_the_users_file_and_line(void) {
    weft_program *program = (weft_program *)&program;
    const char *broken = kernel_with("*out = undeclared_thing;");
    const char *path =
        write_source("my work/faulty", folder_text(BOM "// " ACCENTS "\r\n\r\n\r\n%s", broken));
    EXPECT_FAILS(weft_program_load(suite.device, path, LIST("-DA=1", "-DB=2"), &program), WEFT_COMPILE_FAILED,
                 place(path, 4), "undeclared_thing");
    CHECK(program == NULL);

    folder_write("my work/faulty.h", folder_text("\n\n\n\n\n\n%s\n", broken));
    EXPECT_FAILS(weft_program_load(suite.device, write_source("my work/outer", "#include \"faulty.h\"\n"),
                                   NULL, &program),
                 WEFT_COMPILE_FAILED, place("my work/faulty.h", 7), "undeclared_thing");
    EXPECT_FAILS(weft_program_build(suite.device, suite.language, "\n\n#include \"absent.h\"\n",
                                    LIST("-DA=1"), &program),
                 WEFT_COMPILE_FAILED, place("", 3), "absent.h");
}

static void a_source_holds_at_most_16_mib(void) {
    weft_program *program = (weft_program *)&program;
    const char *text = folder_text("%*s", (int)MAX_SOURCE_BYTES + 1, kernel_with("*out = 1;"));
    EXPECT_INVALID(weft_program_build(suite.device, suite.language, text, NULL, &program), "16 MiB");
    CHECK(program == NULL);
    const char *path = write_source("vast", "");
    CHECK(truncate(path, (off_t)1 << 32) == 0);
    EXPECT_INVALID(weft_program_load(suite.device, path, NULL, &program), "16 MiB");
    if (suite.size != SUITE_TINY)
        CHECK_EQUAL(*answers_of(user_build(suite.language, text + 1, NULL)), 1);
}

static void bad_paths_and_options(void) {
    weft_program *program = (weft_program *)&program;
    weft_device *device = suite.device;
    const char *text = kernel_with("*out = 1;");
    EXPECT_FAILS(
        weft_program_load(device, folder_path(is_cuda() ? "absent.cu" : "absent.cl"), NULL, &program),
        WEFT_NOT_FOUND, "absent.c");
    CHECK(program == NULL);
    EXPECT_INVALID(weft_program_load(device, folder_write("kernel.txt", text), NULL, &program), "kernel.txt",
                   ".cl");
    EXPECT_INVALID(weft_program_load(device, NULL, NULL, &program), "path");
    EXPECT_INVALID(weft_program_build(device, suite.language, NULL, NULL, &program), "source");
    EXPECT_INVALID(weft_program_build(NULL, suite.language, text, NULL, &program), "device");
    EXPECT_INVALID(weft_program_build(device, suite.language, text, NULL, NULL), "out");
    EXPECT_INVALID(weft_program_build(device, (weft_language)0, text, NULL, &program), "language");

    const char *const options[] = {"--no-such-option", "-cl-no-such-option", "-cl-mad-enable -w", "stray",
                                   "-D1=2"};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        weft_status status = weft_program_build(device, suite.language, text, LIST(options[i]), &program);
        EXPECT_THAT((status == WEFT_INVALID_ARGUMENT || status == WEFT_COMPILE_FAILED) && !program,
                    "the option %s gave %s", options[i], weft_status_name(status));
        weft_program_release(program);
    }
}

const check_case source_cases[] = {
    CASE(nested_includes_and_definitions),
    CASE(marks_line_ends_accents_and_odd_names),
    CASE(a_changed_include_gives_the_new_result),
    CASE(a_string_includes_from_the_working_directory),
    CASE(a_log_has_the_users_file_and_line),
    CASE(a_source_holds_at_most_16_mib),
    CASE(bad_paths_and_options),
    {0},
};

/* What a plugin is given of a user's text and options, and what the cache's key covers. */
#include "allocations.h"
#include "recorder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})
#define CHECK_HOLDS(text, part) CHECK_THAT(strstr(text, part), "\"%s\" lacks \"%s\"", text, part)

static weft_status build_with(weft_language language, const char *const *options) {
    weft_program *program = (weft_program *)&recorder;
    weft_status status = weft_program_build(recorder.device, language, "x", options, &program);
    CHECK(status == WEFT_OK || !program);
    weft_program_release(program);
    return status;
}

static void every_way_of_saving_gives_one_text(void) {
    recorder_open();
    const char *const forms[] = {"a\n\nb\n", "\357\273\277a\n\nb\n", "a\r\n\r\nb\r\n", "a\r\rb\r",
                                 "a\n\r\nb"};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        recorder_write("k.CL", forms[i]);
        CHECK_EQUAL(recorder_load("k.CL", NULL), i == 0);
        CHECK_TEXT(recorder.text, "\n#line 1 \"k.CL\"\na\n\nb\n");
    }
}

static void a_files_name_stays_text(void) {
    recorder_open();
    recorder_write("a \"b\\?\n.cl", "x");
    recorder_load("a \"b\\?\n.cl", NULL);
    CHECK_TEXT(recorder.text, "\n#line 1 \"a \\\"b\\\\\\? .cl\"\nx\n");
}

static void files_that_are_no_source_are_refused(void) {
    recorder_open();
    weft_program *program;
    FILE *file = fopen("wide.cl", "w");
    CHECK(file && fwrite("\xFF\xFEk\0e\0r\0", 8, 1, file) == 1 && fclose(file) == 0);
    CHECK_INVALID(weft_program_load(recorder.device, "wide.cl", NULL, &program), "wide.cl", "UTF-16");
    recorder_write("k.cl.txt", "x");
    CHECK_INVALID(weft_program_load(recorder.device, "k.cl.txt", NULL, &program), "k.cl.txt", ".cu");
    CHECK(mkfifo("pipe.cl", 0600) == 0 && mkdir("folder.cl", 0700) == 0);
    CHECK_FAILS(weft_program_load(recorder.device, "pipe.cl", NULL, &program), WEFT_NOT_FOUND, "regular");
    CHECK_FAILS(weft_program_load(recorder.device, "folder.cl", NULL, &program), WEFT_NOT_FOUND, "regular");
    CHECK_FAILS(weft_program_load(recorder.device, "none.cl", NULL, &program), WEFT_NOT_FOUND, "none.cl");
    recorder_write("huge.cl", "");
    CHECK(truncate("huge.cl", (off_t)1 << 36) == 0);
    CHECK_INVALID(weft_program_load(recorder.device, "huge.cl", NULL, &program), "16 MiB");
    CHECK_EQUAL(recorder.compilations, 0);
}

static void options_become_directives_folders_and_flags(void) {
    recorder_open();
    recorder_write("my kernels/x", "");
    recorder_build("x", LIST("-DA", "-D", "B=a b", " -D C(x)=x -1\r", "-DE=", "-UA", "", "-I", "my kernels",
                             "-Inone", "-cl-std=CL1.1", "-w", "-DS=\"a -Db\""));
    const char *const parts[] = {"#define A 1 ", "#define B a b ", "#define C(x) x -1 ",
                                 "#define E  ",  "#undef A\n",     "#define S \"a -Db\" "};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        CHECK_HOLDS(recorder.text, parts[i]);
    char here[256], wanted[1024];
    CHECK(getcwd(here, sizeof here));
    snprintf(wanted, sizeof wanted, "%s|%s/my kernels|", here, here);
    CHECK_TEXT(recorder.folders, wanted);
    CHECK_TEXT(recorder.flags, "-cl-std=CL1.1|-w|");
}

static void doubtful_options_are_refused(void) {
    recorder_open();
    CHECK_INVALID(build_with(WEFT_OPENCL_C, LIST("-DA=1 -DB=2")), "-DA=1 -DB=2", "several");
    CHECK_INVALID(build_with(WEFT_OPENCL_C, LIST("-I. -cl-mad-enable")), "several");
    CHECK_INVALID(build_with(WEFT_OPENCL_C, LIST("-DA=1\n#error")), "-DA", "line break");
    CHECK_INVALID(build_with(WEFT_OPENCL_C, LIST("-D1A")), "1A");
    CHECK_INVALID(build_with(WEFT_OPENCL_C, LIST("-DA 4")), "A 4");
    CHECK_INVALID(build_with(WEFT_OPENCL_C, LIST("-UA=4")), "A=4");
    CHECK_INVALID(build_with(WEFT_OPENCL_C, LIST("-I")), "nothing after");
    CHECK_INVALID(build_with(WEFT_OPENCL_C, LIST("-fplugin=x.so")), "-fplugin", "-cl-");
    CHECK_INVALID(build_with(WEFT_OPENCL_C, LIST("-cl-a -o b")), "-cl-a -o b");
    CHECK_INVALID(build_with(WEFT_CUDA_C, LIST("N=4")), "N=4");
    CHECK_INVALID(build_with(WEFT_PTX, LIST("-DN=4")), "PTX");
    CHECK_INVALID(build_with((weft_language)WEFT_FEATURE_F64, NULL), "language");
    CHECK_OK(build_with(WEFT_CUDA_C, LIST("--use_fast_math")));
}

static void the_key_covers_text_options_and_compiler(void) {
    recorder_open();
    CHECK(recorder_build("x", NULL) && !recorder_build("x", NULL));
    CHECK(recorder_build("y", NULL));
    CHECK(recorder_build("x", LIST("-DN=1")) && recorder_build("x", LIST("-DN=2")));
    CHECK(recorder_build("x", LIST("-cl-mad-enable")));
    CHECK(!recorder_build("x", LIST("-I/"))); /* it includes nothing */
    recorder.compiler = "compiler 2";
    CHECK(recorder_build("x", NULL));
}

static void the_key_covers_every_spelling_of_an_include(void) {
    recorder_open();
    const char *const spellings[] = {
        "#include \"a.h\"",        " # include<a.h>",           "#inc\\\r\nlude \"a.h\"",
        "%:include \"a.h\"",       "#/* */include \"a.h\"",     "#include_next <a.h>",
        "#include \"sub/../a.h\"", "#include \"sub/nested.h\"", "#if __has_include( \"a.h\")",
    };
    recorder_write("k/sub/nested.h", "#include \"nested.h\"\r#include \"../a.h\"");
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        check_context("%s", spellings[i]);
        recorder_write("k/k.cl", spellings[i]);
        recorder_write("k/a.h", "1");
        CHECK(recorder_load("k/k.cl", NULL) && !recorder_load("k/k.cl", NULL));
        recorder_write("k/a.h", "2");
        CHECK(recorder_load("k/k.cl", NULL));
    }
}

static void the_key_covers_which_file_a_name_finds(void) {
    recorder_open();
    const char *text = "#include \"a.h\"";
    recorder_write("first/x", "");
    recorder_write("second/a.h", "2");
    CHECK(recorder_build(text, LIST("-Ifirst", "-Isecond")));
    recorder_write("first/a.h", "1");
    CHECK(recorder_build(text, LIST("-Ifirst", "-Isecond")));
    CHECK(recorder_build(text, LIST("-Isecond", "-Ifirst")));
    CHECK(!recorder_build(text, LIST("-Ifirst", "-Isecond")));
}

static void an_include_that_cannot_be_followed_is_never_cached(void) {
    recorder_open();
    for (int i = 0; i < 2; i++) {
        CHECK(recorder_build("#include HEADER", LIST("-DHEADER=\"a.h\"")));
        CHECK(recorder_build("#include /* */ \"a.h\"", NULL));
        CHECK_OK(build_with(WEFT_CUDA_C, LIST("--pre-include=a.h")));
    }
    CHECK_EQUAL(recorder.compilations, 6);
    const char *prose = "/* these include the edges */ int include, important;";
    CHECK(recorder_build(prose, NULL) && !recorder_build(prose, NULL));
}

static void edit_header(void) {
    recorder_write("a.h", "2");
}

static void a_build_whose_header_changed_meanwhile_is_not_kept(void) {
    recorder_open();
    recorder_write("a.h", "1");
    recorder.while_compiling = edit_header;
    CHECK(recorder_build("#include \"a.h\"", NULL));
    recorder_write("a.h", "1");
    CHECK(recorder_build("#include \"a.h\"", NULL));
}

/* The value is that of Python's hashlib.blake2b(digest_size=32), over the language, as 4 bytes, and the line
 * with its NUL. */
static void the_digest_is_blake2b(void) {
    recorder_open();
    char text[301] = "";
    memset(text, 'x', sizeof text - 1);
    weft_program *program;
    CHECK_OK(weft_program_build(recorder.device, WEFT_PTX, text, NULL, &program));
    CHECK_TEXT(recorder.digest, "83fe06c237bead3dff3d7313bd71473735a52490280eb63e6473609be8dd028a");
    weft_program_release(program);
}

static void with_no_backend_that_compiles_the_target_is_named(void) {
    recorder_prepare();
    recorder_write("plugins/broken.so", "not a library");
    recorder_write("k.cl", "x");
    CHECK_FAILS(weft_compile("k.cl", NULL, NULL, "sm_80", NULL), WEFT_NOT_FOUND, "sm_80", "plugin");
}

static void no_text_is_lost_when_memory_runs_out(void) {
    recorder_open();
    static char text[40000];
    for (size_t i = 0; i + 1 < sizeof text; i++)
        text[i] = (char)(i % 50 == 49 ? '\n' : 'a' + i % 23);
    recorder_build(text, NULL);
    size_t before = allocations_count();
    recorder_build(text, NULL);
    size_t requests = allocations_count() - before, failures = 0;
    size_t length = strlen(recorder.text);
    for (size_t nth = 1; nth <= requests; nth++) {
        check_context("request %zu", nth);
        weft_program *program = NULL;
        allocations_refuse(nth, false);
        weft_status status = weft_program_build(recorder.device, WEFT_OPENCL_C, text, NULL, &program);
        allocations_resume();
        failures += status != WEFT_OK;
        if (status == WEFT_OK)
            CHECK(strlen(recorder.text) == length && strstr(recorder.text, text));
        weft_program_release(program);
    }
    CHECK(failures > 0);
}

const check_case source_cases[] = {
    CASE(every_way_of_saving_gives_one_text),
    CASE(a_files_name_stays_text),
    CASE(files_that_are_no_source_are_refused),
    CASE(options_become_directives_folders_and_flags),
    CASE(doubtful_options_are_refused),
    CASE(the_key_covers_text_options_and_compiler),
    CASE(the_key_covers_every_spelling_of_an_include),
    CASE(the_key_covers_which_file_a_name_finds),
    CASE(an_include_that_cannot_be_followed_is_never_cached),
    CASE(a_build_whose_header_changed_meanwhile_is_not_kept),
    CASE(no_text_is_lost_when_memory_runs_out),
    CASE(the_digest_is_blake2b),
    CASE(with_no_backend_that_compiles_the_target_is_named),
    {0},
};

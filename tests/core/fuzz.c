/* Seeded random input for all that the core parses. A sanitized build also catches what touches stray memory.
 */
#include "random.h"
#include "recorder.h"

#include <glob.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Random pieces with a random byte now and then, in an allocation of just their size. */
static char *scramble(const char *const *pieces, size_t count, size_t most) {
    char text[1024] = "";
    for (size_t left = random_below(most + 1); left > 0; left--) {
        char byte[] = {(char)random_between(1, 255), '\0'};
        snprintf(text + strlen(text), sizeof text - strlen(text), "%s",
                 random_one_in(20) ? byte : pieces[random_below(count)]);
    }
    check_context("\"%s\"", text);
    return strdup(text);
}
#define SCRAMBLE(pieces, most) scramble(pieces, COUNT_OF(pieces), most)

static regex_t grammar;

static bool is_grammatical(const char *text) {
    return regexec(&grammar, text, 0, NULL, 0) == 0;
}

static void open_without_folder(uint32_t language) {
    recorder_prepare();
    recorder.plugin->offers[0].features = language;
    recorder_open();
    setenv("WEFT_CACHE_DIR", "plugins/recorder.so/none", 1);
}

static void selectors(void) {
    static const char *const pieces[] = {"recorder", "RECORDER", "gpu", ":", ":",         "0",
                                         "1",        " ",        "\t",  "-", "4294967296"};
    recorder_open();
    CHECK(regcomp(&grammar, "^[[:space:]]*([a-z0-9_-]{1,64}(:[0-9]{1,9})?)?[[:space:]]*$",
                  REG_EXTENDED | REG_ICASE) == 0);
    for (int round = 0; round < 20000; round++) {
        char *text = SCRAMBLE(pieces, 5);
        weft_device *device;
        weft_status status = weft_device_open(text, 0, &device);
        CHECK_EQUAL(status != WEFT_INVALID_ARGUMENT, is_grammatical(text));
        CHECK(device == (status == WEFT_OK ? recorder.device : NULL));
        weft_device_release(device);
        free(text);
    }
    regfree(&grammar);
}

static void name_lists(void) {
    static const char *const pieces[] = {"x", "y2", "_z", ",", ",", ", ", " ", "\r\n", "7", "*"};
    open_without_folder(WEFT_FEATURE_OPENCL_C);
#define NAME "[[:space:]]*[A-Za-z_][A-Za-z0-9_]*[[:space:]]*"
    CHECK(regcomp(&grammar, "^" NAME "," NAME "(,[[:space:]]*)?$", REG_EXTENDED) == 0);
    int value = 0, accepted = 0;
    weft_arg args[] = {weft_value(&value, WEFT_I32), weft_value(&value, WEFT_I32)};
    for (int round = 0; round < 20000; round++) {
        char *text = SCRAMBLE(pieces, 6);
        weft_status status = weft_for(recorder.queue, 1, text, "", args, 2);
        bool clashes =
            status != WEFT_OK && (strstr(weft_last_error(), "twice") || strstr(weft_last_error(), "index"));
        CHECK(status == WEFT_OK || status == WEFT_INVALID_ARGUMENT);
        CHECK(clashes || (status == WEFT_OK) == is_grammatical(text));
        accepted += status == WEFT_OK;
        free(text);
    }
    CHECK(accepted > 50);
    regfree(&grammar);
}

static const char *const code[] = {
    "#",     "include",     "#include ", "\"",   "<", ">",  "a.h", "../", "/", "\\",  "\n",  "\r",
    "/*",    "*/",          "//",        "?\?/", "'", "<<", ">>",  "=",   " ", "new", "#if", "__has_include(",
    "_next", "\xEF\xBB\xBF"};

static size_t count_lines(const char *text, const char *end) {
    size_t lines = 0;
    for (; text < end; text++)
        lines += *text == '\n' || (*text == '\r' && text[1] != '\n');
    return lines;
}

static void expression_texts_keep_their_lines(void) {
    open_without_folder(WEFT_FEATURE_CUDA_C);
    for (int round = 0; round < 1500; round++) {
        char *text = SCRAMBLE(code, 12), body[1100];
        snprintf(body, sizeof body, "%d %s END", round, text);
        CHECK_OK(weft_for(recorder.queue, 1, "", body, NULL, 0));
        const char *start = strstr(recorder.text, "#line 1 \"body\"\n");
        CHECK(start && strstr(start, " END"));
        CHECK_EQUAL(count_lines(start, strstr(start, " END")), 1 + count_lines(body, body + strlen(body)));
        free(text);
    }
}

static void sources_and_headers(void) {
    open_without_folder(WEFT_FEATURE_OPENCL_C);
    for (int round = 0; round < 2000; round++) {
        char *header = SCRAMBLE(code, 12), *text = SCRAMBLE(code, 12), whole[1100];
        snprintf(whole, sizeof whole, "// %d\n#include \"a.h\"\n%s", round, text);
        recorder_write("a.h", header);
        CHECK(recorder_build(whole, NULL));
        recorder_write("a.h", "edited");
        CHECK(recorder_build(whole, NULL));
        free(header);
        free(text);
    }
}

static void options(void) {
    static const char *const pieces[] = {"-D", "-D", "-U", "-I", "-cl-", "-",  "A", "=",
                                         "(",  ")",  " ",  "\"", "\n",   "\\", "."};
    open_without_folder(WEFT_FEATURE_OPENCL_C);
    CHECK(regcomp(&grammar,
                  "^(\n#line 1 \"options\"\n#define [^\n]* /\\*\\*/|\n#undef [A-Za-z0-9_]+)*\n#line 1 "
                  "\"source\"\nx\n$",
                  REG_EXTENDED) == 0);
    for (int round = 0; round < 20000; round++) {
        char *list[] = {SCRAMBLE(pieces, 5), random_one_in(2) ? SCRAMBLE(pieces, 3) : NULL, NULL};
        weft_program *program;
        weft_status status =
            weft_program_build(recorder.device, WEFT_OPENCL_C, "x", (const char *const *)list, &program);
        CHECK(status == WEFT_OK || status == WEFT_INVALID_ARGUMENT);
        CHECK(status != WEFT_OK || (is_grammatical(recorder.text) && !strpbrk(recorder.flags, " \"\\\n")));
        weft_program_release(program);
        free(list[0]);
        free(list[1]);
    }
    regfree(&grammar);
}

static void expect_compilation(void) {
    recorder_open();
    CHECK(recorder_build("kernel", NULL));
}

static void cache_entries(void) {
    recorder_prepare();
    check_fork(expect_compilation, false);
    glob_t found;
    CHECK(glob("cache/*", 0, NULL, &found) == 0);
    for (int round = 0; round < 100; round++) {
        FILE *file = fopen(found.gl_pathv[0], random_one_in(2) ? "w" : "r+");
        CHECK(file && fseek(file, (long)random_below(100), SEEK_SET) == 0);
        for (size_t left = random_size(40); left > 0; left--)
            CHECK(fwrite(&(uint64_t){random_bits()}, 8, 1, file) == 1);
        CHECK(fclose(file) == 0);
        check_fork(expect_compilation, false);
    }
    globfree(&found);
}

const check_case fuzz_cases[] = {
    CASE(selectors),
    CASE(name_lists),
    CASE(expression_texts_keep_their_lines),
    CASE(sources_and_headers),
    CASE(options),
    CASE(cache_entries),
    {0},
};

#include "options.h"

#include <stdlib.h>

#include "os.h"
#include "source.h"

enum { OPTIONS_MAX = 1024, OPTION_BYTES_MAX = 16384 };

#define FAIL_OPTION(option, problem) FAIL(WEFT_INVALID_ARGUMENT, "the option \"%.200s\" " problem, option)

weft_status options_add_folder(options *self, const char *folder) {
    char *inside = NULL, *path = NULL;
    TRY(text_format(&inside, "%s/.", folder));
    weft_status status = os_path_resolve(inside, &path);
    if (status == WEFT_OK && !text_list_has(&self->folders, path))
        status = text_list_add(&self->folders, path);
    free(inside);
    free(path);
    return status == WEFT_NOT_FOUND ? WEFT_OK : status;
}

/* The comment closes one that the value may have opened, and keeps a last \ from joining two lines. */
static weft_status write_define(FILE *out, const char *macro) {
    size_t name = text_identifier_span(macro), head = strcspn(macro, "=");
    if (name == 0 || (name != head && (macro[name] != '(' || macro[head - 1] != ')')))
        return FAIL(WEFT_INVALID_ARGUMENT, "-D is followed by \"%.200s\"; write -DNAME or -DNAME=VALUE",
                    macro);
    if (strpbrk(macro, "\r\n"))
        return FAIL(WEFT_INVALID_ARGUMENT, "the value of -D%.*s has a line break; put it on one line",
                    (int)name, macro);
    source_write_origin(out, "options");
    fprintf(out, "#define %.*s %s /**/", (int)head, macro, macro[head] ? macro + head + 1 : "1");
    return WEFT_OK;
}

static weft_status write_undefine(FILE *out, const char *name) {
    if (name[text_identifier_span(name)] != '\0')
        return FAIL(WEFT_INVALID_ARGUMENT, "-U is followed by \"%.200s\"; write -UNAME", name);
    fprintf(out, "\n#undef %s", name);
    return WEFT_OK;
}

/* OpenCL's flags go to a driver in one string, and to clang, whose other options load and write files. */
static bool is_opencl_flag(const char *flag) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-=._";
    return strcmp(flag, "-w") == 0 || strcmp(flag, "-Werror") == 0 ||
           (strncmp(flag, "-cl-", 4) == 0 && flag[strspn(flag, plain)] == '\0');
}

static weft_status add_flag(options *self, weft_language language, const char *flag) {
    if (flag[0] != '-')
        return FAIL_OPTION(flag, "does not start with '-'; write one such as -DN=4");
    if (language == WEFT_OPENCL_C && !is_opencl_flag(flag))
        return FAIL_OPTION(flag, "is not one of OpenCL C's; use -D, -U, -I, -cl-*, -w or -Werror");
    return text_list_add(&self->flags, flag);
}

/* clBuildProgram takes all its options in one string, and "-DA=1 -DB=2" would define A alone. */
static bool holds_several(const char *option) {
    static const char *const starts[] = {"-D", "-U", "-I", "-cl-", "-Werror", "--use_fast_math", "-std="};
    bool quoted = false;
    for (const char *at = option; *at; at++) {
        quoted ^= *at == '"';
        if (quoted || !strchr(TEXT_SPACES, *at))
            continue;
        for (size_t i = 0; i < sizeof starts / sizeof *starts; i++)
            if (strncmp(at + 1, starts[i], strlen(starts[i])) == 0)
                return true;
        if (strcmp(at + 1, "-w") == 0)
            return true;
    }
    return false;
}

/* Adds the option to the list, without the spaces around it. */
static weft_status tidy(const char *option, text_list *out) {
    if (out->count == OPTIONS_MAX || strnlen(option, OPTION_BYTES_MAX + 1) > OPTION_BYTES_MAX)
        return FAIL(WEFT_INVALID_ARGUMENT,
                    "the options are over the limit of %d, of %d bytes each; end the list with NULL, and put "
                    "long macros in the source",
                    OPTIONS_MAX, OPTION_BYTES_MAX);
    TRY(text_list_add(out, option + strspn(option, TEXT_SPACES)));
    char *start = out->items[out->count - 1];
    for (char *end = start + strlen(start); end > start && strchr(TEXT_SPACES, end[-1]);)
        *--end = '\0';
    if (holds_several(start))
        return FAIL_OPTION(start,
                           "looks like several; give each its own string, or if it is one, take out the "
                           "space before the '-'");
    return WEFT_OK;
}

static weft_status parse(options *self, weft_language language, const text_list *list, FILE *directives) {
    for (size_t i = 0; i < list->count; i++) {
        const char *option = list->items[i];
        if (!option[0])
            continue;
        if (language == WEFT_PTX)
            return FAIL_OPTION(option, "comes too late for PTX, which is compiled already; pass none");
        if (option[0] != '-' || !option[1] || !strchr("DUI", option[1])) {
            TRY(add_flag(self, language, option));
            continue;
        }
        const char *value = option[2] ? option + 2 + strspn(option + 2, TEXT_SPACES) : list->items[++i];
        if (!value || !value[0])
            return FAIL_OPTION(option, "has nothing after it; write one such as -DN=4 or -Ifolder");
        if (option[1] == 'I')
            TRY(options_add_folder(self, value));
        else
            TRY(option[1] == 'D' ? write_define(directives, value) : write_undefine(directives, value));
    }
    return WEFT_OK;
}

weft_status options_parse(options *self, weft_language language, const char *const *list, FILE *directives) {
    text_list tidied = {0};
    weft_status status = WEFT_OK;
    for (; list && *list && status == WEFT_OK; list++)
        status = tidy(*list, &tidied);
    if (status == WEFT_OK)
        status = parse(self, language, &tidied, directives);
    text_list_free(&tidied);
    return status;
}

#include <stdio.h>
#include <stdlib.h>

#include "backends/cuda/clang.h"
#include "backends/cuda/driver.h"

enum { OLDEST_CLANG = 14, NEWEST_CLANG_NAME = 26 };

static weft_status find(const char *name, weft_file_kind kind, clang_file *file) {
    return host->file_find(name, kind, &file->path, &file->stamp);
}

/* A clang reads the libclc of any older one, so the newest is the likeliest to work. */
static weft_status find_program(clang_file *file) {
    for (int version = NEWEST_CLANG_NAME; version >= OLDEST_CLANG; version--) {
        char name[24];
        snprintf(name, sizeof name, "clang-%d", version);
        weft_status status = find(name, WEFT_FILE_PROGRAM, file);
        if (status != WEFT_NOT_FOUND)
            return status;
    }
    return find("clang", WEFT_FILE_PROGRAM, file);
}

static weft_status find_libclc(clang_file *file) {
    static const char *const places[] = {"/usr/lib/clc/" CLANG_LIBCLC, "/usr/lib64/clc/" CLANG_LIBCLC,
                                         "/usr/share/clc/" CLANG_LIBCLC,
                                         "/usr/local/share/clc/" CLANG_LIBCLC};
    weft_status status = WEFT_NOT_FOUND;
    for (size_t i = 0; i < sizeof places / sizeof *places && status == WEFT_NOT_FOUND; i++)
        status = find(places[i], WEFT_FILE_DATA, file);
    return status;
}

static const struct tool {
    const char *name, *variable, *wanted, *advice_if_named;
    weft_file_kind kind;
    weft_status (*search)(clang_file *file);
} program = {"clang",           "WEFT_CLANG", "a clang program", "for OpenCL C, correct or unset $WEFT_CLANG",
             WEFT_FILE_PROGRAM, find_program},
  libclc = {"libclc",
            "WEFT_LIBCLC",
            "libclc's file " CLANG_LIBCLC,
            "for OpenCL C, correct or unset $WEFT_LIBCLC",
            WEFT_FILE_DATA,
            find_libclc};

static weft_status find_tool(const struct tool *tool, clang_file *file, const char **advice) {
    const char *named = secure_getenv(tool->variable);
    bool is_named = named && *named;
    weft_status status = is_named ? find(named, tool->kind, file) : tool->search(file);
    if (status != WEFT_NOT_FOUND)
        return status;
    if (is_named) {
        *advice = tool->advice_if_named;
        return host->fail(
            WEFT_UNSUPPORTED,
            "OpenCL C on cuda needs %s, but $%s is \"%s\", which is not %s; correct or unset it, "
            "and if need be install " CLANG_PACKAGES,
            tool->name, tool->variable, named, tool->wanted);
    }
    *advice = "for OpenCL C, install clang and libclc";
    return host->fail(WEFT_UNSUPPORTED,
                      "OpenCL C on cuda needs %s, which was not found; install " CLANG_PACKAGES
                      ", or set $%s to %s, or use opencl",
                      tool->name, tool->variable, tool->wanted);
}

weft_status clang_find(clang_tools *tools, const char **advice) {
    *tools = (clang_tools){0};
    *advice = NULL;
    TRY(find_tool(&program, &tools->program, advice));
    return find_tool(&libclc, &tools->libclc, advice);
}

void clang_forget(clang_tools *tools) {
    free(tools->program.path);
    free(tools->program.stamp);
    free(tools->libclc.path);
    free(tools->libclc.stamp);
}

#include "backends/cuda/clang.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backends/cuda/driver.h"
#include "backends/cuda/opencl_c_text.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define LIBCLC "nvptx64--nvidiacl.bc"
#define PACKAGES "clang and libclc of one version, 14 or newer (on Debian 12, clang-15 and libclc-15)"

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
    static const char *const places[] = {"/usr/lib/clc/" LIBCLC, "/usr/lib64/clc/" LIBCLC,
                                         "/usr/share/clc/" LIBCLC, "/usr/local/share/clc/" LIBCLC};
    weft_status status = WEFT_NOT_FOUND;
    for (size_t i = 0; i < COUNT(places) && status == WEFT_NOT_FOUND; i++)
        status = find(places[i], WEFT_FILE_DATA, file);
    return status;
}

static const struct tool {
    const char *name, *variable, *wanted, *advice_if_named;
    weft_file_kind kind;
    weft_status (*search)(clang_file *file);
} program = {"clang",           "WEFT_CLANG", "a clang program", "for OpenCL C, correct or unset $WEFT_CLANG",
             WEFT_FILE_PROGRAM, find_program},
  libclc = {
      "libclc",       "WEFT_LIBCLC", "libclc's file " LIBCLC, "for OpenCL C, correct or unset $WEFT_LIBCLC",
      WEFT_FILE_DATA, find_libclc};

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
            "and if need be install " PACKAGES,
            tool->name, tool->variable, named, tool->wanted);
    }
    *advice = "for OpenCL C, install clang and libclc";
    return host->fail(WEFT_UNSUPPORTED,
                      "OpenCL C on cuda needs %s, which was not found; install " PACKAGES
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

int clang_architecture(int architecture) {
    static const int known[] = {86, 80, 75, 70, 61, 60, 52};
    for (size_t i = 0; i < COUNT(known); i++)
        if (known[i] <= architecture)
            return known[i];
    return 50;
}

static size_t length_of(const char *const *list) {
    size_t length = 0;
    while (list[length])
        length++;
    return length;
}

static weft_status failure(const clang_tools *tools, const weft_source *source, const char *log) {
    /* LLVM ends a complaint about bitcode with the versions of its writer and its reader. */
    if (strstr(log, tools->libclc.path) && strstr(log, "cannot open file"))
        return host->fail(WEFT_UNSUPPORTED,
                          "%s cannot read %s, which must be libclc's " LIBCLC
                          " and no newer than clang; install " PACKAGES
                          ", or name others in $WEFT_CLANG and $WEFT_LIBCLC:\n%s",
                          tools->program.path, tools->libclc.path, log);
    if (!*log)
        return host->fail(
            WEFT_COMPILE_FAILED,
            "%s gave no output and no message for %s; see that it is a working clang, or name one "
            "in $WEFT_CLANG",
            tools->program.path, source->name);
    return host->fail(WEFT_COMPILE_FAILED, "%s does not compile:\n%s", source->name, log);
}

static weft_status run(const clang_tools *tools, const weft_source *source, int architecture,
                       const char *const *options, const char *input, char **out) {
    char march[24];
    snprintf(march, sizeof march, "-march=sm_%d", architecture);
    /* Where clang finds a CUDA toolkit it writes that toolkit's PTX version, which the driver may not take.
     */
    // clang-format off
    const char *common[] = {
        tools->program.path, "--target=nvptx64-unknown-nvidiacl", march,
        "--cuda-path=/nonexistent", "-Xclang", "-target-feature", "-Xclang", "+ptx75",
        "-Qunused-arguments", "-fno-crash-diagnostics", "-O2", "-S", "-o", "-",
    };
    // clang-format on
    size_t count = length_of(options);
    const char **arguments = calloc(COUNT(common) + count + 2, sizeof *arguments);
    if (!arguments)
        return text_out_of_memory();
    memcpy(arguments, common, sizeof common);
    memcpy(arguments + COUNT(common), options, count * sizeof *options);
    arguments[COUNT(common) + count] = "-";

    weft_process_result result = {0};
    weft_status status = host->process_run(arguments, source->folders[0], input, &result);
    free(arguments);
    TRY(status);
    if (result.succeeded && *result.output) {
        *out = result.output;
    } else {
        status = failure(tools, source, result.errors);
        free(result.output);
    }
    free(result.errors);
    return status;
}

weft_status clang_to_ir(const clang_tools *tools, const weft_source *source, int architecture,
                        const char *text, char **ir) {
    /* -fgnu89-inline gives a plain `inline` function the definition that C99 leaves to another file. An older
     * libclc's data layout lacks some entries, which draws a warning that is not the user's fault. */
    // clang-format off
    const char *fixed[] = {
        "-x", "cl", "-cl-std=CL1.2", "-cl-kernel-arg-info", "-fgnu89-inline", "-nostdlibinc",
        "-Xclang", "-cl-ext=+cl_khr_int64_base_atomics,+cl_khr_int64_extended_atomics",
        "-Xclang", "-mlink-builtin-bitcode", "-Xclang", tools->libclc.path,
        "-Wno-unknown-warning-option", "-Wno-linker-warnings", "-emit-llvm", "-Xclang", "-disable-llvm-passes",
    };
    // clang-format on
    size_t count = COUNT(fixed);
    const char **options =
        calloc(count + 2 * length_of(source->folders) + length_of(source->flags) + 1, sizeof *options);
    if (!options)
        return text_out_of_memory();
    memcpy(options, fixed, sizeof fixed);
    for (const char *const *folder = source->folders; *folder; folder++) {
        options[count++] = "-I";
        options[count++] = *folder;
    }
    /* The driver optimises whatever it is given, and a kernel that another calls has to be inlined. */
    for (const char *const *flag = source->flags; *flag; flag++)
        if (strcmp(*flag, "-cl-opt-disable") != 0)
            options[count++] = *flag;
    weft_status status = run(tools, source, architecture, options, text, ir);
    free(options);
    return status;
}

weft_status clang_to_ptx(const clang_tools *tools, const weft_source *source, int architecture,
                         const char *ir, char **ptx) {
    return run(tools, source, architecture, (const char *[]){"-x", "ir", "-w", NULL}, ir, ptx);
}

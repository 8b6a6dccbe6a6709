#include "backends/cuda/clang.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backends/cuda/driver.h"
#include "backends/cuda/opencl_c_text.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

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

/* Clang reads the source from its input, so to it a header beside the source is "./name". */
static weft_status fail_with_log(const weft_source *source, const char *log) {
    char *text = NULL;
    size_t bytes = 0;
    FILE *out = text_stream_open(&text, &bytes);
    if (!out)
        return text_out_of_memory();
    for (const char *line = log, *end = NULL; *line; line = end) {
        end = strchrnul(line, '\n');
        end += *end == '\n';
        const char *includer = text_after(line, "In file included from "), *path = includer ? includer : line;
        if (text_after(path, "./") && !text_after(text_after(path, source->name), ":")) {
            fprintf(out, "%.*s%s", (int)(path - line), line, source->folders[0]);
            line = path + 1;
        }
        fwrite(line, 1, (size_t)(end - line), out);
    }
    TRY(text_close(out, WEFT_OK, &text));
    weft_status status = host->fail(WEFT_COMPILE_FAILED, "%s does not compile:\n%s", source->name, text);
    free(text);
    return status;
}

static weft_status failure(const clang_tools *tools, const weft_source *source, const char *log) {
    if (strstr(log, tools->libclc.path) && strstr(log, "cannot open file"))
        return host->fail(WEFT_UNSUPPORTED,
                          "%s cannot read %s, which must be libclc's " CLANG_LIBCLC
                          " and no newer than clang; install " CLANG_PACKAGES
                          ", or name others in $WEFT_CLANG and $WEFT_LIBCLC:\n%s",
                          tools->program.path, tools->libclc.path, log);
    if (!*log)
        return host->fail(
            WEFT_COMPILE_FAILED,
            "%s gave no output and no message for %s; see that it is a working clang, or name one "
            "in $WEFT_CLANG",
            tools->program.path, source->name);
    return fail_with_log(source, log);
}

static weft_status run(const clang_tools *tools, const weft_source *source, int architecture,
                       const char *const *options, const char *input, char **out) {
    char march[24];
    snprintf(march, sizeof march, "-march=sm_%d", architecture);
    /* Where clang finds a CUDA toolkit it writes its PTX version, which the driver may not take. */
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
        calloc(count + 2 * length_of(source->folders) + length_of(source->flags) + 2, sizeof *options);
    if (!options)
        return text_out_of_memory();
    memcpy(options, fixed, sizeof fixed);
    for (const char *const *folder = source->folders; *folder; folder++) {
        options[count++] = "-I";
        options[count++] = *folder;
    }
    bool wants_warnings = false;
    /* The driver optimises whatever it is given, and a kernel that another calls has to be inlined. */
    for (const char *const *flag = source->flags; *flag; flag++) {
        wants_warnings |= strcmp(*flag, "-Werror") == 0;
        if (strcmp(*flag, "-cl-opt-disable") != 0)
            options[count++] = *flag;
    }
    /* Nobody sees a good build's log, and in a failed one's, warnings would crowd the error out. */
    if (!wants_warnings)
        options[count++] = "-w";
    weft_status status = run(tools, source, architecture, options, text, ir);
    free(options);
    return status;
}

/* The IR also names the clang that built libclc, which is no newer. */
static long writer_version(const char *ir) {
    long newest = 0;
    while ((ir = text_past(ir, "clang version "))) {
        long version = strtol(ir, NULL, 10);
        newest = version > newest ? version : newest;
    }
    return newest;
}

weft_status clang_to_ptx(const clang_tools *tools, const weft_source *source, int architecture,
                         const char *ir, char **ptx) {
    /* From version 20, a loop that LLVM unrolls may count down until it wraps. NVIDIA's assembler (13.0)
     * unrolls that again into a loop that never ends, so unrolling is left to it alone. */
    const char *options[] = {"-mllvm", "-unroll-runtime=false", "-x", "ir", "-w", NULL};
    return run(tools, source, architecture, writer_version(ir) >= 20 ? options : options + 2, ir, ptx);
}

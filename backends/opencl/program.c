#include "backends/opencl/program.h"
#include "backends/opencl/build.h"
#include "common/slots.h"
#include "common/text.h"

#include <string.h>

/* C99 gives a plain inline function no body to link, should a call not be inlined. A program is one unit, so
 * the word can go. NVIDIA overloads prefetch for an int count, which makes an unsigned one ambiguous. */
#define PRELUDE                                                                                              \
    "#undef inline\n#undef __inline\n#undef __inline__\n"                                                    \
    "#define inline\n#define __inline\n#define __inline__\n"                                                 \
    "#ifndef prefetch\n#define prefetch(p, n) prefetch(p, (size_t)(n))\n#endif\n"

/* Nobody sees a good build's log, and some drivers print a count of its warnings on stderr. No driver is
 * given -w: NVIDIA's keeps it for the rest of the process, and then ignores -Werror. */
#define QUIET "#pragma clang diagnostic ignored \"-Weverything\"\n"

static bool flags_have(const weft_source *source, const char *start) {
    const char *const *flag = source->flags;
    while (*flag && strncmp(*flag, start, strlen(start)) != 0)
        flag++;
    return *flag != NULL;
}

/* The caller frees the result, which is NULL without memory. */
static char *options_print(const weft_source *source) {
    text_writer out;
    if (!text_writer_open(&out))
        return NULL;
    if (!flags_have(source, "-cl-std="))
        fputs(" -cl-std=CL1.2", out.file);
    for (const char *const *flag = source->flags; *flag; flag++) {
        if (strcmp(*flag, "-w") != 0)
            fprintf(out.file, " %s", *flag);
    }
    return text_writer_close(&out);
}

weft_status program_build(weft_backend_device *device, const weft_source *source,
                          weft_backend_program **out) {
    if (source->language != WEFT_OPENCL_C)
        return host->fail(WEFT_UNSUPPORTED, "%s is %s, and opencl:%u builds only OpenCL C; " ADVICE_CUDA,
                          source->name, source->language == WEFT_PTX ? "PTX" : "CUDA C", device->ordinal);
    weft_backend_program *program = calloc(1, sizeof *program);
    char *options = options_print(source);
    bool warns = flags_have(source, "-Werror") && !flags_have(source, "-w");
    build_request request = {.name = source->name,
                             .options = options,
                             .texts = {warns ? PRELUDE : QUIET PRELUDE},
                             .source = source,
                             .describes = true};
    weft_status status = program && options
                             ? build_get(device, &request, &program->handle, &program->signatures)
                             : no_memory("a program");
    free(options);
    if (status || !program) {
        free(program);
        return status;
    }
    program->source = source;
    *out = program;
    return WEFT_OK;
}

void program_destroy(weft_backend_device *device, weft_backend_program *program) {
    (void)device;
    cl.ReleaseProgram(program->handle);
    signatures_release(&program->signatures);
    free(program);
}

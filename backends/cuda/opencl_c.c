#include "backends/cuda/opencl_c.h"

#include <stdlib.h>
#include <string.h>

#include "backends/cuda/clang.h"
#include "backends/cuda/driver.h"
#include "backends/cuda/opencl_c_steps.h"

/* How kernels/cuda/opencl_c/work_items.cl gives the rank. Users store PTX that has it, so it never changes.
 */
static const char rank_mark[] = "1; // weft rank";

weft_status opencl_c_find(const char **advice) {
    clang_tools tools;
    weft_status status = clang_find(&tools, advice);
    clang_forget(&tools);
    return status;
}

/* A call that is in an included file, or that a macro pastes together, shows only in the IR. */
static weft_status to_ir(const clang_tools *tools, const weft_source *source, int architecture, char **ir) {
    for (unsigned parts = opencl_c_prelude_for(source->text);;) {
        char *text = NULL;
        TRY(opencl_c_with_prelude(parts, source->text, &text));
        weft_status status = clang_to_ir(tools, source, architecture, text, ir);
        free(text);
        TRY(status);
        unsigned missing = opencl_c_prelude_for(*ir) & ~parts;
        if (!missing)
            return WEFT_OK;
        parts |= missing;
        free(*ir);
        *ir = NULL;
    }
}

static weft_status from_ir(weft_status (*write)(const char *, const text_lines *, FILE *), const char *name,
                           const text_lines *ir, char **out) {
    size_t bytes = 0;
    FILE *stream = text_stream_open(out, &bytes);
    return stream ? text_close(stream, write(name, ir, stream), out) : text_out_of_memory();
}

static weft_status join(const char *name, const char *header, const text_lines *ptx, char **out) {
    size_t bytes = 0;
    FILE *stream = text_stream_open(out, &bytes);
    if (!stream)
        return text_out_of_memory();
    fputs(header, stream);
    return text_close(stream, opencl_c_write_ptx(name, header, ptx, stream), out);
}

static weft_status build(const clang_tools *tools, const weft_source *source, int architecture, char **out) {
    char *ir = NULL, *header = NULL, *edited = NULL, *ptx = NULL;
    text_lines ir_lines = {0}, ptx_lines = {0};
    weft_status status = to_ir(tools, source, architecture, &ir);
    if (status == WEFT_OK)
        status = text_split(ir, &ir_lines);
    if (status == WEFT_OK)
        status = from_ir(opencl_c_write_header, source->name, &ir_lines, &header);
    if (status == WEFT_OK)
        status = from_ir(opencl_c_write_ir, source->name, &ir_lines, &edited);
    if (status == WEFT_OK)
        status = clang_to_ptx(tools, source, architecture, edited, &ptx);
    if (status == WEFT_OK)
        status = text_split(ptx, &ptx_lines);
    if (status == WEFT_OK)
        status = join(source->name, header, &ptx_lines, out);
    free(ptx_lines.line);
    free(ir_lines.line);
    free(ptx);
    free(edited);
    free(header);
    free(ir);
    return status;
}

/* The prelude is part of the plugin's file, which every key covers. */
static weft_status load_or_build(const clang_tools *tools, const weft_source *source, int architecture,
                                 char **ptx) {
    char target[24];
    snprintf(target, sizeof target, "sm_%d", architecture);
    const char *identity[] = {"clang", tools->program.stamp, tools->libclc.stamp, target, NULL};
    size_t bytes = 0;
    *ptx = host->cache_load(&cuda_backend, source, identity, &bytes);
    if (*ptx)
        return WEFT_OK;
    TRY(build(tools, source, architecture, ptx));
    host->cache_store(&cuda_backend, source, identity, *ptx, strlen(*ptx));
    return WEFT_OK;
}

weft_status opencl_c_compile(const weft_source *source, int architecture, char **ptx) {
    *ptx = NULL;
    clang_tools tools;
    const char *advice = NULL;
    weft_status status = clang_find(&tools, &advice);
    if (status == WEFT_OK)
        status = load_or_build(&tools, source, clang_architecture(architecture), ptx);
    clang_forget(&tools);
    return status;
}

bool opencl_c_reads_rank(const char *ptx) {
    return strstr(ptx, rank_mark) != NULL;
}

static void exchange_axes(char *ptx, const char *special_register, char wide) {
    for (char *at = ptx; (at = strstr(at, special_register));) {
        at += strlen(special_register);
        if (*at == 'x')
            *at = wide;
        else if (*at == wide)
            *at = 'x';
    }
}

weft_status opencl_c_specialise(const char *ptx, int rank, int wide, char **out) {
    *out = strdup(ptx);
    if (!*out)
        return text_out_of_memory();
    for (char *at = *out; (at = strstr(at, rank_mark)); at++)
        *at = (char)('0' + rank);
    exchange_axes(*out, "%ctaid.", "xyz"[wide]);
    exchange_axes(*out, "%nctaid.", "xyz"[wide]);
    return WEFT_OK;
}

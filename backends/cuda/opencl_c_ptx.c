/* LLVM writes __local and __constant pointers as NVIDIA's OpenCL driver takes them. The Driver API has no way
 * to pass either, so the first becomes an offset into dynamic shared memory and the second a global address.
 */
#include <stdlib.h>
#include <string.h>

#include "backends/cuda/driver.h"
#include "backends/cuda/opencl_c_steps.h"

#define DYNAMIC_SHARED "__weft_local"

/* Where the header's line for that kernel gives its group size, or NULL. */
static const char *find_kernel(const char *header, text_span kernel) {
    while ((header = text_past(header, "// weft kernel ")))
        if (strncmp(header, kernel.at, kernel.length) == 0 && header[kernel.length] == ' ')
            return header + kernel.length;
    return NULL;
}

/* It also keeps the assembler from using more registers than a group of that size has. */
static void write_group_size(const char *described, FILE *out) {
    char *end = NULL;
    unsigned long x = strtoul(described, &end, 10), y = strtoul(end, &end, 10), z = strtoul(end, &end, 10);
    if (x > 0)
        fprintf(out, ".reqntid %lu, %lu, %lu\n", x, y, z);
}

/* Whether `symbol`, which is KERNEL_param_INDEX, is a __local parameter of the kernel described there. */
static bool is_local(const char *described, text_span kernel, const char *symbol) {
    if (strncmp(symbol, kernel.at, kernel.length) != 0 || !text_after(symbol + kernel.length, "_param_"))
        return false;
    const char *line = text_past(described, "\n");
    for (unsigned long index = strtoul(symbol + kernel.length + strlen("_param_"), NULL, 10);
         line && index > 0; index--)
        line = text_past(line, "\n");
    return text_after(line, "// weft parameter local ") != NULL;
}

/* "ld.param.u64 %rd1, [k_param_0];", which is narrower where the kernel uses only some bytes of the address.
 */
static weft_status write_local_load(const char *line, FILE *out) {
    const char *type = text_past(line, "ld.param."), *target = text_past(type, "%");
    const char *symbol = text_past(target, ", [");
    if (!symbol || !strchr("usb", *type))
        return text_unexpected(line);
    text_span parameter = text_name(symbol);
    const char *offset = text_after(symbol + parameter.length, "+");
    fprintf(out,
            "\t{\n\t.reg .u64 %%offset, %%address;\n\tld.param.u64 %%offset, [%.*s];\n"
            "\tmov.u64 %%address, " DYNAMIC_SHARED ";\n\tadd.u64 %%address, %%address, %%offset;\n",
            TEXT_SPAN(parameter));
    if (offset)
        fprintf(out, "\tshr.u64 %%address, %%address, %lu;\n", 8 * strtoul(offset, NULL, 10));
    fprintf(out, "\tcvt.%c%lu.u64 %%%.*s, %%address;\n\t}\n", *type == 's' ? 's' : 'u',
            strtoul(type + 1, NULL, 10), TEXT_SPAN(text_name(target)));
    return WEFT_OK;
}

/* LLVM before 19 rotates 64 bits by a count that it has not reduced, so that a count of 64 or more gives 0:
 *
 *     shl.b64 %lhs, %rd1, %r1;
 *     sub.u32 %amt2, 64, %r1; */
static bool repair_rotation(const char *line, const char *next, FILE *out) {
    const char *count = text_past(next, "%amt2, 64, %r"), *end = strrchr(line, ',');
    if (!count || !end || !strstr(line, "%lhs, "))
        return false;
    fprintf(out, "\tand.b32 %%amt2, %%r%.*s, 63;\n%.*s, %%amt2;\n\tsub.u32 %%amt2, 64, %%amt2;\n",
            TEXT_SPAN(text_name(count)), (int)(end - line), line);
    return true;
}

static void write_without_spaces(const char *line, FILE *out) {
    static const char *const changes[][2] = {
        {"ld.const.", "ld.global.nc."},        {"cvta.const.", "cvta.global."},
        {"cvta.to.const.", "cvta.to.global."}, {".ptr .const ", ".ptr .global "},
        {".const .align ", ".global .align "},
    };
    const char *shared = strstr(line, ".ptr .shared .align ");
    if (shared) {
        const char *rest = text_past(shared, ".align ");
        fprintf(out, "%.*s%s\n", (int)(shared - line), line, rest + strspn(rest, "0123456789 "));
        return;
    }
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
        const char *at = strstr(line, changes[i][0]);
        if (at) {
            fprintf(out, "%.*s%s%s\n", (int)(at - line), line, changes[i][1], at + strlen(changes[i][0]));
            return;
        }
    }
    fprintf(out, "%s\n", line);
}

/* ".extern .func (.param .b32 func_retval0) NAME", or ".extern .const .align 4 .b8 NAME[];". */
static weft_status refuse_undefined(const char *name, const char *line) {
    const char *last = strrchr(line, ' ') + 1;
    text_span symbol = text_name(last + strspn(last, "\t"));
    if (text_equals(symbol, "vprintf"))
        return WEFT_OK;
    char *spelt = NULL;
    unsigned long length = text_after(symbol.at, "_Z") ? strtoul(symbol.at + 2, &spelt, 10) : 0;
    if (length > 0 && length <= text_name(spelt).length)
        return host->fail(
            WEFT_COMPILE_FAILED,
            "%s: error: %.*s is used but defined nowhere for those argument types (%.*s); define "
            "it, or if it is a built-in that OpenCL C 1.2 lacks, use opencl",
            name, (int)length, spelt, TEXT_SPAN(symbol));
    return host->fail(WEFT_COMPILE_FAILED,
                      "%s: error: %.*s is declared and used, but defined nowhere; define it, or #include the "
                      "file that does",
                      name, TEXT_SPAN(symbol));
}

weft_status opencl_c_write_ptx(const char *name, const char *header, const text_lines *ptx, FILE *out) {
    text_span kernel = {"", 0};
    const char *described = NULL; /* within a kernel */
    bool size_is_due = false;
    for (size_t i = 0; i < ptx->count; i++) {
        const char *line = ptx->line[i];
        if (text_after(line, ".extern "))
            TRY(refuse_undefined(name, line));
        const char *entry = line[0] == '.' ? text_past(line, ".entry ") : NULL;
        if (entry) {
            kernel = text_name(entry);
            described = find_kernel(header, kernel);
            if (!described)
                return text_unexpected(line);
            size_is_due = true;
        }
        if (text_after(line, ".reqntid ") || text_after(line, ".maxntid "))
            size_is_due = false;
        if (size_is_due && (strcmp(line, "{") == 0 || strcmp(line, ";") == 0)) {
            if (*line == '{')
                write_group_size(described, out);
            size_is_due = false;
        }
        const char *loaded = described ? text_past(text_past(line, "ld.param."), "[") : NULL;
        if (loaded && is_local(described, kernel, loaded))
            TRY(write_local_load(line, out));
        else if (i + 1 < ptx->count && repair_rotation(line, ptx->line[i + 1], out))
            i++;
        else
            write_without_spaces(line, out);
        if (text_after(line, ".address_size ") && strstr(header, "// weft parameter local "))
            fputs("\n.extern .shared .align 128 .b8 " DYNAMIC_SHARED "[];\n", out);
    }
    return WEFT_OK;
}

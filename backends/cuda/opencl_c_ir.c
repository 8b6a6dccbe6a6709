/* Edits clang's IR before it is optimised, while each call is still where the source has it. */
#include <string.h>

#include "backends/cuda/driver.h"
#include "backends/cuda/opencl_c_steps.h"

/* What follows "call " in an instruction that is a call, or NULL. */
static const char *called(const char *line) {
    const char *call = text_after(line, "  call ");
    return call || !text_after(line, "  %") ? call : text_past(line, " = call ");
}

/* Where the arguments start, if the line calls the built-in printf. */
static const char *printf_arguments(const char *line) {
    return text_past(called(line), ", ...) @printf(");
}

/* Nothing else links with a program, so what its kernels do not reach may go. */
static void write_definition(const char *line, FILE *out) {
    const char *rest = text_after(line, "define available_externally ");
    if (!rest)
        rest = text_after(line, "define dso_local ");
    if (strstr(line, OPENCL_C_KERNEL_BODY) && strstr(line, "_kernel void @"))
        rest = text_past(line, "_kernel ");
    if (rest && !opencl_c_defines_kernel(line))
        fprintf(out, "define internal %s\n", rest);
    else
        fprintf(out, "%s\n", line);
}

static const char *kernel_convention(const text_lines *ir) {
    for (size_t i = 0; i < ir->count; i++)
        if (opencl_c_defines_kernel(ir->line[i]))
            return strstr(ir->line[i], " ptx_kernel ") ? "ptx_kernel " : "spir_kernel ";
    return "";
}

/* PTX cannot call a kernel. An attribute of the call overrides the noinline that clang gives to each. Clang
 * 20 calls by another convention than it defines, and the optimiser would drop the caller as undefined. */
static weft_status write_kernel_call(const char *line, const char *convention, FILE *out) {
    const char *call = called(line), *rest = text_after(call, "spir_kernel ");
    const char *target = rest ? rest : call;
    const char *end = text_past(text_past(target, " @"), "(");
    for (text_span argument; end && text_item(&end, &argument);)
        continue;
    if (!text_after(end, ")"))
        return text_unexpected(line);
    fprintf(out, "%.*s%s%.*s) alwaysinline%s\n", (int)(call - line), line, rest ? convention : "",
            (int)(end - target), target, end + 1);
    return WEFT_OK;
}

static weft_status refuse_images(const char *name, const char *declaration) {
    bool image = strstr(declaration, "ocl_image");
    if (!image && !strstr(declaration, "@__translate_sampler_initializer("))
        return WEFT_OK;
    return host->fail(
        WEFT_UNSUPPORTED,
        "%s uses %s, but cuda has no images or samplers; pass the pixels as a __global pointer, "
        "or call opencl directly",
        name, image ? "an image type such as image2d_t" : "sampler_t");
}

weft_status opencl_c_write_ir(const char *name, const text_lines *ir, FILE *out) {
    const char *convention = kernel_convention(ir);
    bool prints = false;
    for (size_t i = 0; i < ir->count; i++) {
        const char *line = ir->line[i], *call = called(line), *arguments = printf_arguments(line);
        if (text_after(line, "declare "))
            TRY(refuse_images(name, line));
        if (text_after(line, "define ")) {
            write_definition(line, out);
        } else if (text_after(call, "spir_kernel ") || text_after(call, "ptx_kernel ") ||
                   text_past(call, OPENCL_C_KERNEL_BODY)) {
            TRY(write_kernel_call(line, convention, out));
        } else if (arguments) {
            fprintf(out, "%.*si32 @weft.printf.%zu(%s\n", (int)(call - line), line, i, arguments);
            prints = true;
        } else {
            fprintf(out, "%s\n", line);
        }
    }
    if (!prints)
        return WEFT_OK;
    fputs("declare i32 @vprintf(i8*, i8*) nounwind\n", out);
    for (size_t i = 0; i < ir->count; i++) {
        const char *arguments = printf_arguments(ir->line[i]);
        if (arguments)
            TRY(opencl_c_write_printf(name, ir, arguments, i, out));
    }
    return WEFT_OK;
}

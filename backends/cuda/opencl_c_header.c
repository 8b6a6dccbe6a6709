/* A kernel's definition names a list of metadata for each fact about its parameters:
 *
 *     define spir_kernel void @scale(...) !kernel_arg_addr_space !7 !kernel_arg_name !8 ... {
 *     !7 = !{i32 1, i32 0}
 *     !8 = !{!"x", !"factor"} */
#include <stdlib.h>
#include <string.h>

#include "backends/cuda/driver.h"
#include "backends/cuda/opencl_c_steps.h"
#include "backends/cuda/ptx_header.h"

bool opencl_c_defines_kernel(const char *line) {
    return text_after(line, "define ") && strstr(line, " !kernel_arg_addr_space ") &&
           !strstr(line, OPENCL_C_KERNEL_BODY);
}

/* Where the items of that list start, or NULL. `metadata` holds the lines from !0 on. */
static const char *list_of(const text_lines *metadata, const char *definition, const char *label) {
    const char *digits = text_past(definition, label);
    size_t number = digits ? strtoul(digits, NULL, 10) : SIZE_MAX;
    if (number >= metadata->count)
        return NULL;
    char start[40];
    snprintf(start, sizeof start, "!%zu = !{", number);
    return text_after(metadata->line[number], start);
}

static bool take_number(const char **list, size_t *number) {
    text_span item;
    if (!*list || !text_item(list, &item) || !text_after(item.at, "i32 "))
        return false;
    *number = strtoul(item.at + strlen("i32 "), NULL, 10);
    return true;
}

static bool take_string(const char **list, text_span *string) {
    text_span item;
    if (!*list || !text_item(list, &item) || item.length < 3 || !text_after(item.at, "!\""))
        return false;
    *string = (text_span){item.at + 2, item.length - 3};
    return true;
}

static const char *find_in(text_span span, const char *part) {
    return memmem(span.at, span.length, part, strlen(part));
}

static ptx_token token_of(text_span span) {
    return (ptx_token){span.at, span.length};
}

enum { VECTOR_NAME_BYTES = 64 };

/* A vector comes as "float __attribute__((ext_vector_type(4)))", and its name is made in `room`. */
static ptx_token name_type(text_span type, char room[VECTOR_NAME_BYTES]) {
    static const char vector[] = " __attribute__((ext_vector_type(";
    if (type.length > 0 && type.at[type.length - 1] == '*')
        type.length--;
    const char *mark = find_in(type, vector);
    if (mark && !find_in(type, "[")) {
        snprintf(room, VECTOR_NAME_BYTES, "%.*s%lu", (int)(mark - type.at), type.at,
                 strtoul(mark + strlen(vector), NULL, 10));
        return (ptx_token){room, strlen(room)};
    }
    /* An unnamed struct comes with its file's path. */
    return find_in(type, "(") ? (ptx_token){0} : token_of(type);
}

static bool is_image_or_sampler(text_span type) {
    static const char *const names[] = {"image1d_t",       "image1d_array_t", "image1d_buffer_t", "image2d_t",
                                        "image2d_array_t", "image3d_t",       "sampler_t"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (text_equals(type, names[i]))
            return true;
    return false;
}

static weft_status write_parameters(const char *name, const text_lines *metadata, const char *definition,
                                    text_span kernel, FILE *out) {
    static const weft_parameter_kind kinds[] = {WEFT_PARAMETER_VALUE, WEFT_PARAMETER_GLOBAL,
                                                WEFT_PARAMETER_CONSTANT, WEFT_PARAMETER_LOCAL};
    const char *spaces = list_of(metadata, definition, " !kernel_arg_addr_space !");
    const char *types = list_of(metadata, definition, " !kernel_arg_base_type !");
    const char *qualifiers = list_of(metadata, definition, " !kernel_arg_type_qual !");
    const char *names = list_of(metadata, definition, " !kernel_arg_name !");
    for (size_t space = 0; take_number(&spaces, &space);) {
        text_span type, qualifier, parameter;
        if (space >= sizeof kinds / sizeof *kinds || !take_string(&types, &type) ||
            !take_string(&qualifiers, &qualifier) || !take_string(&names, &parameter))
            return text_unexpected(definition);
        if (is_image_or_sampler(type))
            return host->fail(WEFT_UNSUPPORTED,
                              "%s: parameter %.*s of kernel %.*s is of type %.*s, but cuda has no images or "
                              "samplers; pass the pixels as a __global pointer, or call opencl directly",
                              name, TEXT_SPAN(parameter), TEXT_SPAN(kernel), TEXT_SPAN(type));
        char room[VECTOR_NAME_BYTES];
        ptx_header_add_parameter(kinds[space], find_in(qualifier, "const"), token_of(parameter),
                                 name_type(type, room), out);
    }
    return spaces && *spaces == '}' ? WEFT_OK : text_unexpected(definition);
}

static weft_status write_kernel(const char *name, const text_lines *metadata, const char *definition,
                                FILE *out) {
    const char *symbol = text_past(definition, " @");
    if (!symbol)
        return text_unexpected(definition);
    text_span kernel = text_name(symbol);
    if (symbol[kernel.length] != '(')
        return host->fail(WEFT_UNSUPPORTED,
                          "%s: PTX cannot spell the name of kernel %.*s; give it an ASCII name", name,
                          (int)strcspn(symbol, "("), symbol);
    size_t size[3] = {0};
    const char *sizes = list_of(metadata, definition, " !reqd_work_group_size !");
    for (int axis = 0; sizes && axis < 3; axis++)
        if (!take_number(&sizes, &size[axis]))
            return text_unexpected(definition);
    ptx_header_add_kernel(token_of(kernel), size, token_of(kernel), out);
    return write_parameters(name, metadata, definition, kernel, out);
}

weft_status opencl_c_write_header(const char *name, const text_lines *ir, FILE *out) {
    size_t first = 0;
    while (first < ir->count && !text_after(ir->line[first], "!0 = "))
        first++;
    text_lines metadata = {ir->line + first, ir->count - first};

    ptx_header_begin(WEFT_OPENCL_C, out);
    for (size_t i = 0; i < first; i++)
        if (opencl_c_defines_kernel(ir->line[i]))
            TRY(write_kernel(name, &metadata, ir->line[i], out));
    ptx_header_end(out);
    return WEFT_OK;
}

#include "backends/opencl/signature.h"

#include <stdlib.h>
#include <string.h>

size_t type_bytes(const char *type) {
    static const struct {
        const char *name;
        size_t size;
    } scalars[] = {{"char", 1}, {"uchar", 1}, {"short", 2}, {"ushort", 2}, {"half", 2},  {"int", 4},
                   {"uint", 4}, {"float", 4}, {"long", 8},  {"ulong", 8},  {"double", 8}},
      widths[] = {{"", 1}, {"2", 2}, {"3", 4}, {"4", 4}, {"8", 8}, {"16", 16}};
    for (size_t i = 0; i < sizeof scalars / sizeof *scalars; i++) {
        size_t length = strlen(scalars[i].name);
        for (size_t j = 0; j < sizeof widths / sizeof *widths; j++) {
            if (strncmp(type, scalars[i].name, length) == 0 && strcmp(type + length, widths[j].name) == 0)
                return scalars[i].size * widths[j].size;
        }
    }
    return 0;
}

/* Such a text ends with no blank, and a pointer's type with no star. */
static weft_status parameter_text(cl_kernel handle, cl_uint index, cl_kernel_arg_info name,
                                  const char **out) {
    size_t bytes = 0;
    TRY(DRIVER_CALL(GetKernelArgInfo, handle, index, name, 0, NULL, &bytes));
    char *value = calloc(bytes + 1, 1);
    *out = value;
    if (!value)
        return no_memory("a kernel's parameters");
    weft_status status = DRIVER_CALL(GetKernelArgInfo, handle, index, name, bytes, value, NULL);
    for (size_t length = strlen(value); length > 0 && strchr("* ", value[length - 1]); length--)
        value[length - 1] = '\0';
    return status;
}

static weft_status parameter_query(cl_kernel handle, cl_uint index, weft_parameter *out) {
    cl_kernel_arg_address_qualifier space = 0;
    cl_kernel_arg_access_qualifier access = 0;
    cl_kernel_arg_type_qualifier qualifiers = 0;
    TRY(parameter_text(handle, index, CL_KERNEL_ARG_NAME, &out->name));
    TRY(parameter_text(handle, index, CL_KERNEL_ARG_TYPE_NAME, &out->type));
    TRY(DRIVER_CALL(GetKernelArgInfo, handle, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space,
                    NULL));
    TRY(DRIVER_CALL(GetKernelArgInfo, handle, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access,
                    NULL));
    TRY(DRIVER_CALL(GetKernelArgInfo, handle, index, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers,
                    &qualifiers, NULL));

    /* Only an image or a pipe has an access qualifier, whatever a typedef calls it. */
    if (access != CL_KERNEL_ARG_ACCESS_NONE || strcmp(out->type, "sampler_t") == 0) {
        out->kind = PARAMETER_OPAQUE;
    } else if (space == CL_KERNEL_ARG_ADDRESS_PRIVATE) {
        out->kind = WEFT_PARAMETER_VALUE;
        out->bytes = type_bytes(out->type);
    } else {
        out->kind = space == CL_KERNEL_ARG_ADDRESS_LOCAL      ? WEFT_PARAMETER_LOCAL
                    : space == CL_KERNEL_ARG_ADDRESS_CONSTANT ? WEFT_PARAMETER_CONSTANT
                                                              : WEFT_PARAMETER_GLOBAL;
        if (out->kind == WEFT_PARAMETER_CONSTANT || (qualifiers & CL_KERNEL_ARG_TYPE_CONST))
            out->flags = WEFT_PARAMETER_POINTS_TO_CONST;
    }
    return WEFT_OK;
}

static weft_status parameters_query(cl_kernel handle, bool in_full, signature *out) {
    cl_uint count = 0;
    weft_status status = DRIVER_CALL(GetKernelInfo, handle, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
    if (status)
        return status;
    out->parameters = calloc((size_t)count + 1, sizeof *out->parameters);
    if (!out->parameters)
        return no_memory("a kernel's parameters");
    out->parameter_count = count;
    for (cl_uint i = 0; in_full && i < count && !status; i++)
        status = parameter_query(handle, i, &out->parameters[i]);
    return status;
}

static weft_status kernel_query(cl_program program, const char *name, bool in_full, signature *out) {
    out->name = strdup(name);
    if (!out->name)
        return no_memory("a kernel's name");
    cl_int code = CL_SUCCESS;
    cl_kernel handle = cl.CreateKernel(program, name, &code);
    if (code != CL_SUCCESS)
        return driver_status("clCreateKernel", code);
    weft_status status = parameters_query(handle, in_full, out);
    cl.ReleaseKernel(handle);
    return status;
}

/* `names` are parted by semicolons. */
static weft_status kernels_query(cl_program program, char *names, bool in_full, signature_list *out) {
    size_t most = 1;
    for (const char *at = names; *at; at++)
        most += *at == ';';
    out->kernels = calloc(most, sizeof *out->kernels);
    if (!out->kernels)
        return no_memory("a program's kernels");
    weft_status status = WEFT_OK;
    char *rest = NULL;
    for (char *name = strtok_r(names, ";", &rest); name && !status; name = strtok_r(NULL, ";", &rest))
        status = kernel_query(program, name, in_full, &out->kernels[out->count++]);
    return status;
}

weft_status signatures_query(cl_program program, bool in_full, signature_list *out) {
    *out = (signature_list){0};
    size_t bytes = 0;
    weft_status status = DRIVER_CALL(GetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &bytes);
    if (status || bytes <= 1)
        return status;
    char *names = calloc(bytes + 1, 1);
    if (!names)
        return no_memory("a program's kernels");
    status = DRIVER_CALL(GetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES, bytes, names, NULL);
    if (!status)
        status = kernels_query(program, names, in_full, out);
    free(names);
    return status;
}

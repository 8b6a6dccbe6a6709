/* Under -cl-kernel-arg-info, NVIDIA writes PTX that it cannot assemble for a kernel with no parameters. Such
 * a program is built without that option, and described by a second build in which a macro gives each of
 * those kernels one parameter. */
#include "backends/opencl/build.h"
#include "common/text.h"

#include <string.h>

/* The caller frees the result, which is NULL without memory. */
static char *padding_print(const signature_list *counted) {
    text_writer out;
    if (!text_writer_open(&out))
        return NULL;
    for (size_t k = 0; k < counted->count; k++) {
        const signature *kernel = &counted->kernels[k];
        if (kernel->parameter_count == 0)
            fprintf(out.file, "#define %s(none) %s(int weft_unused)\n", kernel->name, kernel->name);
    }
    return text_writer_close(&out);
}

static void padding_remove(const signature_list *counted, signature *padded) {
    for (size_t k = 0; k < counted->count; k++) {
        const signature *kernel = &counted->kernels[k];
        if (kernel->parameter_count == 0 && strcmp(kernel->name, padded->name) == 0)
            signature_drop_parameters(padded);
    }
}

static weft_status padded_describe(weft_backend_device *device, const build_request *request,
                                   const signature_list *counted, signature_list *signatures) {
    char *padding = padding_print(counted);
    if (!padding)
        return no_memory("a program's kernels");
    build_request padded = *request;
    padded.texts[1] = padding; /* the user's request has only the prelude */
    cl_program program = NULL;
    weft_status status = build_run(device, &padded, NULL, &program);
    free(padding);
    if (status)
        return status;
    status = signatures_query(program, true, signatures);
    cl.ReleaseProgram(program);
    for (size_t k = 0; k < signatures->count && !status; k++)
        padding_remove(counted, &signatures->kernels[k]);
    return status;
}

weft_status describe_run(weft_backend_device *device, const build_request *request, cl_program *out,
                         signature_list *signatures) {
    weft_status status = build_run(device, request, NULL, out);
    if (status != WEFT_UNSUPPORTED)
        return status ? status : signatures_query(*out, true, signatures);

    build_request plain = *request;
    plain.describes = false;
    signature_list counted = {0};
    status = build_run(device, &plain, NULL, out);
    if (!status)
        status = signatures_query(*out, false, &counted);
    if (!status)
        status = padded_describe(device, request, &counted, signatures);
    signatures_release(&counted);
    return status;
}

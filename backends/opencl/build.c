/* A cache entry is the signatures' text, a NUL, and the driver's binary, unless it keeps those itself. */
#include "backends/opencl/build.h"

#include <stdlib.h>
#include <string.h>

/* NULL if the driver refuses the binary. */
static cl_program binary_load(weft_backend_device *device, const char *options, const unsigned char *binary,
                              size_t bytes) {
    cl_int code = CL_SUCCESS;
    cl_program program =
        cl.CreateProgramWithBinary(device->context, 1, &device->id, &bytes, &binary, NULL, &code);
    if (code != CL_SUCCESS)
        return NULL;
    if (cl.BuildProgram(program, 1, &device->id, options, NULL, NULL) == CL_SUCCESS)
        return program;
    cl.ReleaseProgram(program);
    return NULL;
}

/* Leaves *out NULL for a miss. */
static weft_status entry_load(weft_backend_device *device, const build_request *request,
                              const char *const *identity, cl_program *out, signature_list *signatures) {
    size_t bytes = 0;
    char *entry = host->cache_load(&opencl_backend, request->source, identity, &bytes);
    size_t start = entry ? strlen(entry) + 1 : 0;
    weft_status status = WEFT_OK;
    *out = NULL;
    if (entry && start <= bytes && signatures_parse(entry, signatures)) {
        if (start < bytes)
            *out = binary_load(device, request->options, (unsigned char *)entry + start, bytes - start);
        else if (device->keeps_binaries)
            status = build_run(device, request, NULL, out);
    }
    if (!*out)
        signatures_release(signatures);
    free(entry);
    return status;
}

/* A program has a binary for each device of its context, or in PoCL for each that it was built for. Only this
 * device's has any bytes. Gives their count, or 0 if that is not so. */
static size_t binary_find(cl_program program, size_t *index, size_t *count) {
    size_t sizes[MAX_DEVICES], bytes = 0, found = 0;
    if (cl.GetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof sizes, sizes, &bytes) != CL_SUCCESS)
        return 0;
    *count = bytes / sizeof *sizes;
    for (size_t i = 0; i < *count; i++) {
        if (sizes[i] > 0)
            *index = i;
        found += sizes[i] > 0;
    }
    return found == 1 ? sizes[*index] : 0;
}

/* What cannot be kept is built again, so nothing here is a failure. */
static void entry_store(const weft_backend_device *device, const build_request *request,
                        const char *const *identity, cl_program program, const signature_list *signatures) {
    size_t index = 0, count = 0, bytes = device->keeps_binaries ? 0 : binary_find(program, &index, &count);
    char *printed = bytes || device->keeps_binaries ? signatures_print(signatures) : NULL;
    if (!printed)
        return;
    size_t start = strlen(printed) + 1;
    char *entry = calloc(start + bytes, 1), *binaries[MAX_DEVICES] = {NULL};
    if (entry) {
        memcpy(entry, printed, start);
        binaries[index] = entry + start;
        if (!bytes || cl.GetProgramInfo(program, CL_PROGRAM_BINARIES, count * sizeof *binaries, binaries,
                                        NULL) == CL_SUCCESS)
            host->cache_store(&opencl_backend, request->source, identity, entry, start + bytes);
    }
    free(entry);
    free(printed);
}

static weft_status entry_make(weft_backend_device *device, const build_request *request,
                              const char *const *identity, cl_program *out, signature_list *signatures) {
    cl_program program = NULL;
    weft_status status = request->describes ? describe_run(device, request, &program, signatures)
                                            : build_run(device, request, NULL, &program);
    if (!status)
        status = probe_run(device, request, signatures);
    if (status) {
        signatures_release(signatures);
        if (program)
            cl.ReleaseProgram(program);
        return status;
    }
    entry_store(device, request, identity, program, signatures);
    *out = program;
    return WEFT_OK;
}

weft_status build_get(weft_backend_device *device, const build_request *request, cl_program *out,
                      signature_list *signatures) {
    const char *identity[2 + BUILD_MAX_TEXTS + 1] = {device->identity, request->options};
    memcpy(identity + 2, request->texts, sizeof request->texts);

    signature_list found = {0};
    weft_status status = entry_load(device, request, identity, out, &found);
    if (!status && !*out)
        status = entry_make(device, request, identity, out, &found);
    if (signatures)
        *signatures = found;
    else
        signatures_release(&found);
    return status;
}

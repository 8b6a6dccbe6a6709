#include "backends/opencl/build.h"
#include "backends/opencl/headers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The caller frees the result, which is NULL without memory. */
static char *log_get(weft_backend_device *device, cl_program program) {
    size_t bytes = 0;
    cl.GetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
    char *log = calloc(bytes + 1, 1);
    if (log)
        cl.GetProgramBuildInfo(program, device->id, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
    return log;
}

static weft_status compile_fail(weft_backend_device *device, const build_request *request,
                                const header_set *headers, cl_program program, cl_int code) {
    if (code != CL_BUILD_PROGRAM_FAILURE && code != CL_INVALID_BUILD_OPTIONS)
        return driver_status("clBuildProgram", code);
    size_t lines_before = 0;
    for (size_t i = 0; i < BUILD_MAX_TEXTS && request->texts[i]; i++) {
        for (const char *at = request->texts[i]; *at; at++)
            lines_before += *at == '\n';
    }
    char *raw = log_get(device, program), *log = raw ? log_mend(raw, headers, lines_before) : NULL;
    weft_status status = WEFT_COMPILE_FAILED;
    if (!log)
        status = no_memory("the log of a failed build");
    else if (!request->source)
        host->fail(status,
                   "opencl: clBuildProgram failed with %s (%d) on %s; update the OpenCL driver, or choose "
                   "another device. Its log:\n%s",
                   driver_error_name(code), code, request->name, log);
    else if (request->describes && strstr(log, "ptxas") && strstr(log, "Parsing error"))
        status = host->fail(WEFT_UNSUPPORTED, "opencl: the driver cannot describe the kernels of %s:\n%s",
                            request->name, log);
    else if (code == CL_INVALID_BUILD_OPTIONS)
        host->fail(status, "opencl: the driver refuses one of the options \"%s\" for %s; leave it out\n%s",
                   request->options, request->name, log);
    else
        host->fail(status, "opencl: %s does not compile:\n%s", request->name, log);
    free(log);
    free(raw);
    return status;
}

static weft_status texts_compile(weft_backend_device *device, const build_request *request,
                                 const header_set *headers, const char *ending, cl_program *out) {
    const char *texts[BUILD_MAX_TEXTS + 2];
    cl_uint count = 0;
    for (; count < BUILD_MAX_TEXTS && request->texts[count]; count++)
        texts[count] = request->texts[count];
    if (headers->text)
        texts[count++] = headers->text;
    if (ending)
        texts[count++] = ending;

    char *options = NULL;
    if (asprintf(&options, "%s%s%s", request->options, request->describes ? " -cl-kernel-arg-info" : "",
                 headers->options ? headers->options : "") < 0)
        return no_memory("a build's options");
    cl_int code = CL_SUCCESS;
    cl_program program = cl.CreateProgramWithSource(device->context, count, texts, NULL, &code);
    weft_status status = driver_status("clCreateProgramWithSource", code);
    if (!status)
        code = cl.BuildProgram(program, 1, &device->id, options, NULL, NULL);
    free(options);
    if (!status && code != CL_SUCCESS) {
        status = compile_fail(device, request, headers, program, code);
        cl.ReleaseProgram(program);
    }
    *out = status ? NULL : program;
    return status;
}

weft_status build_run(weft_backend_device *device, const build_request *request, const char *ending,
                      cl_program *out) {
    header_set headers = {0};
    weft_status status = request->source ? headers_open(request->source, &headers) : WEFT_OK;
    if (!status)
        status = texts_compile(device, request, &headers, ending, out);
    headers_close(&headers);
    return status;
}

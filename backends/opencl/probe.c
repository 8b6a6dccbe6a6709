/* No query gives the size of a struct, an enum or a typedef, and PoCL reads whatever size it is handed. So
 * the source is built once more, with a kernel at its end that stores each sizeof. */
#include "backends/opencl/build.h"
#include "common/text.h"

#include <string.h>

#define PROBE_NAME "weft_parameter_sizes"
#define SIZE_OF_SAMPLER UINT32_MAX

/* A typedef would hide a sampler, whose bytes a driver takes for a handle. */
static const char opening[] =
    "\n\n#ifdef __clang__\n"
    "#define WEFT_SIZE(T) (__builtin_types_compatible_p(T, sampler_t) ? ~0u : sizeof(T))\n"
    "#else\n#define WEFT_SIZE(T) sizeof(T)\n#endif\n"
    "__kernel void " PROBE_NAME "(__global unsigned *weft_sizes) {\n";

/* An unnamed type, which clang describes in brackets, cannot be asked about. */
static bool needs_size(const weft_parameter *parameter) {
    return parameter->kind == WEFT_PARAMETER_VALUE && !parameter->bytes && *parameter->type &&
           !strchr(parameter->type, '(');
}

/* Counts the parameters that need a size, and lists them in `out` unless that is NULL. */
static size_t parameters_find(const signature_list *signatures, weft_parameter **out) {
    size_t count = 0;
    for (size_t k = 0; k < signatures->count; k++) {
        for (size_t i = 0; i < signatures->kernels[k].parameter_count; i++) {
            weft_parameter *parameter = &signatures->kernels[k].parameters[i];
            if (needs_size(parameter) && out)
                out[count] = parameter;
            count += needs_size(parameter);
        }
    }
    return count;
}

/* The user's macros are still in force, so this spells only reserved words and the types' own names. */
static char *probe_print(weft_parameter *const *parameters, size_t count) {
    text_writer out;
    if (!text_writer_open(&out))
        return NULL;
    fputs(opening, out.file);
    for (size_t i = 0; i < count; i++) {
        const char *type = parameters[i]->type, *blank = strrchr(type, ' ');
        fprintf(out.file, "#undef %s\nweft_sizes[%zu] = WEFT_SIZE(%s);\n", blank ? blank + 1 : type, i, type);
    }
    fputs("}\n", out.file);
    return text_writer_close(&out);
}

static weft_status probe_launch(weft_backend_device *device, cl_kernel handle, cl_uint *sizes, size_t count) {
    cl_int code = CL_SUCCESS;
    size_t one = 1, bytes = count * sizeof *sizes;
    cl_mem buffer = cl.CreateBuffer(device->context, CL_MEM_READ_WRITE, bytes, NULL, &code);
    if (code != CL_SUCCESS)
        return driver_status("clCreateBuffer", code);
    cl_command_queue queue = device->service_queue;
    weft_status status = DRIVER_CALL(SetKernelArg, handle, 0, sizeof(cl_mem), &buffer);
    cl_event run = NULL;
    if (!status)
        status = DRIVER_CALL(EnqueueNDRangeKernel, queue, handle, 1, NULL, &one, &one, 0, NULL, &run);
    /* The read would succeed after a kernel that had failed, and its sizes would be cached. */
    if (!status) {
        code = execution_await(run);
        status =
            driver_is_short(code) ? device_check(device, "clWaitForEvents", code) : execution_check(code);
        cl.ReleaseEvent(run);
    }
    if (!status)
        status = DRIVER_CALL(EnqueueReadBuffer, queue, buffer, CL_TRUE, 0, bytes, sizes, 0, NULL, NULL);
    cl.ReleaseMemObject(buffer);
    return status;
}

static weft_status sizes_get(weft_backend_device *device, const build_request *request,
                             weft_parameter *const *parameters, cl_uint *sizes, size_t count) {
    char *probe = probe_print(parameters, count);
    if (!probe)
        return no_memory("a kernel's parameters");
    cl_program program = NULL;
    build_request plain = *request;
    plain.describes = false;
    weft_status status = build_run(device, &plain, probe, &program);
    free(probe);
    /* The program itself is sound, so a type that cannot be named there is left for the driver to check. */
    if (status)
        return status == WEFT_COMPILE_FAILED ? WEFT_OK : status;
    cl_int code = CL_SUCCESS;
    cl_kernel handle = cl.CreateKernel(program, PROBE_NAME, &code);
    status = driver_status("clCreateKernel", code);
    if (!status) {
        status = probe_launch(device, handle, sizes, count);
        cl.ReleaseKernel(handle);
    }
    cl.ReleaseProgram(program);
    return status;
}

weft_status probe_run(weft_backend_device *device, const build_request *request, signature_list *signatures) {
    size_t count = parameters_find(signatures, NULL);
    if (count == 0)
        return WEFT_OK;
    weft_parameter **parameters = calloc(count, sizeof(weft_parameter *));
    cl_uint *sizes = calloc(count, sizeof *sizes);
    weft_status status = WEFT_OK;
    if (parameters && sizes) {
        count = parameters_find(signatures, parameters);
        status = sizes_get(device, request, parameters, sizes, count);
        for (size_t i = 0; i < count; i++) {
            if (sizes[i] == SIZE_OF_SAMPLER)
                parameters[i]->kind = PARAMETER_OPAQUE;
            else
                parameters[i]->bytes = sizes[i];
        }
    } else {
        status = no_memory("a kernel's parameters");
    }
    free(sizes);
    free(parameters);
    return status;
}

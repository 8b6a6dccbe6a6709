#include "backends/opencl/program.h"
#include "common/slots.h"
#include "common/text.h"

#include <string.h>

/* Of OpenCL C's largest type, to which a driver may align each __local argument. */
enum { LOCAL_ALIGNMENT = 128 };

static weft_status name_refuse(const weft_backend_program *program, const char *name) {
    const signature_list *list = &program->signatures;
    text_writer names;
    if (!text_writer_open(&names))
        return no_memory("a list of kernels");
    for (size_t i = 0; i < list->count; i++)
        fprintf(names.file, "%s%s", i ? ", " : "", list->kernels[i].name);
    char *printed = text_writer_close(&names);
    if (!printed)
        return no_memory("a list of kernels");
    weft_status status = host->fail(WEFT_NOT_FOUND, "opencl: %s has no kernel named \"%.200s\"; it has %s",
                                    program->source->name, name, list->count ? printed : "none");
    free(printed);
    return status;
}

static weft_status signature_check(const launch_limits *limits, const signature *found) {
    size_t constants = 0;
    for (size_t i = 0; i < found->parameter_count; i++) {
        const weft_parameter *parameter = &found->parameters[i];
        if (parameter->kind == PARAMETER_OPAQUE)
            return host->fail(
                WEFT_UNSUPPORTED,
                "opencl: parameter %s of kernel %s has type %s, and Weft has no images, samplers "
                "or pipes; pass a __global pointer",
                parameter->name, found->name, parameter->type);
        constants += parameter->kind == WEFT_PARAMETER_CONSTANT;
    }
    if (limits->constant_count && constants > limits->constant_count)
        return host->fail(
            WEFT_UNSUPPORTED,
            "opencl: kernel %s has %zu __constant parameters, and the device's limit is %zu; make "
            "some __global const",
            found->name, constants, (size_t)limits->constant_count);
    return WEFT_OK;
}

/* Before any argument is set, since CL_KERNEL_LOCAL_MEM_SIZE counts those too. */
static weft_status facts_query(weft_backend_device *device, const signature *found,
                               weft_backend_kernel *kernel) {
    const launch_limits *limits = &device->launch_limits;
    weft_kernel_facts *facts = &kernel->facts;
    *facts = (weft_kernel_facts){
        .size = sizeof *facts,
        .parameter_count = found->parameter_count,
        .parameters = found->parameters,
        .local_alignment = LOCAL_ALIGNMENT,
        .max_constant_bytes = limits->constant_bytes,
        .offset_alignment = limits->offset_alignment,
    };
    for (size_t axis = 0; axis < 3; axis++) {
        facts->max_local[axis] = limits->local[axis];
        facts->max_groups[axis] = limits->groups < limits->axis_items ? limits->groups : limits->axis_items;
    }
    weft_status status =
        DRIVER_CALL(GetKernelWorkGroupInfo, kernel->handle, device->id, CL_KERNEL_WORK_GROUP_SIZE,
                    sizeof kernel->sure_group_size, &kernel->sure_group_size, NULL);
    if (!status)
        status = DRIVER_CALL(GetKernelWorkGroupInfo, kernel->handle, device->id, CL_KERNEL_LOCAL_MEM_SIZE,
                             sizeof facts->local_bytes, &facts->local_bytes, NULL);
    if (!status)
        status =
            DRIVER_CALL(GetKernelWorkGroupInfo, kernel->handle, device->id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                        sizeof facts->required_local, facts->required_local, NULL);
    facts->max_group_size = limits->understates_groups
                                ? limits->group_size
                                : size_min(limits->group_size, kernel->sure_group_size);
    return status;
}

weft_status kernel_get(weft_backend_device *device, weft_backend_program *program, const char *name,
                       weft_backend_kernel **out, const weft_kernel_facts **facts) {
    size_t index = 0;
    while (index < program->signatures.count && strcmp(program->signatures.kernels[index].name, name) != 0)
        index++;
    if (index == program->signatures.count)
        return name_refuse(program, name);
    const signature *found = &program->signatures.kernels[index];
    TRY(signature_check(&device->launch_limits, found));

    weft_backend_kernel *kernel = malloc(sizeof *kernel);
    if (!kernel)
        return no_memory("a kernel");
    cl_int code = CL_SUCCESS;
    *kernel = (weft_backend_kernel){
        .name = found->name,
        .handle = cl.CreateKernel(program->handle, found->name, &code),
        .lock = PTHREAD_MUTEX_INITIALIZER,
    };
    weft_status status =
        code == CL_SUCCESS ? facts_query(device, found, kernel) : driver_status("clCreateKernel", code);
    if (status) {
        kernel_destroy(device, kernel);
        return status;
    }
    *out = kernel;
    *facts = &kernel->facts;
    return WEFT_OK;
}

void kernel_destroy(weft_backend_device *device, weft_backend_kernel *kernel) {
    (void)device;
    if (kernel->handle)
        cl.ReleaseKernel(kernel->handle);
    pthread_mutex_destroy(&kernel->lock);
    free(kernel);
}

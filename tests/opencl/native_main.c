/* Usage: opencl-native [--memory | --gpu]
 *
 * --memory leaves out the cases that hold work back, which a simulator would wait for. --gpu runs cases of
 * its own, which fill the best OpenCL device's memory and then make it fault. */
#include "native.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_KEPT = 16, MOST_CASES = 32 };

native_rig rig;
static weft_buffer *kept[MOST_KEPT];
static size_t kept_count;

static const char source[] = "kernel void twice(global const float *in, global float *out) {\n"
                             "    out[get_global_id(0)] = 2 * in[get_global_id(0)];\n"
                             "}\n"
                             "kernel void quads(global float4 *out) { out[get_global_id(0)] = 1; }\n"
                             "kernel void stray(global float *out, long at) { out[at] = 1; }\n";

cl_context context_create(cl_uint count, const cl_device_id *ids) {
    cl_int code = CL_SUCCESS;
    cl_context context = clCreateContext(NULL, count, ids, NULL, NULL, &code);
    CHECK_CL(code);
    return context;
}

cl_command_queue queue_create(cl_context context, cl_device_id id, cl_command_queue_properties properties) {
    cl_int code = CL_SUCCESS;
    cl_command_queue queue = clCreateCommandQueue(context, id, properties, &code);
    CHECK_CL(code);
    return queue;
}

cl_mem memory_create(cl_context context, cl_mem_flags flags, size_t bytes, void *host) {
    cl_int code = CL_SUCCESS;
    cl_mem memory = clCreateBuffer(context, flags, bytes, host, &code);
    CHECK_CL(code);
    return memory;
}

weft_view vector_wrap(cl_mem memory, size_t count) {
    CHECK(kept_count < MOST_KEPT);
    CHECK_OK(weft_buffer_wrap(rig.device, (uintptr_t)memory, count * sizeof(float), NULL, NULL,
                              &kept[kept_count]));
    CHECK_CL(clReleaseMemObject(memory));
    return weft_vector(kept[kept_count++], WEFT_F32, count);
}

weft_view vector_counting(cl_mem_flags flags, size_t count) {
    float *values = check_calloc(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = (float)i;
    cl_mem memory = memory_create(rig.context, flags | CL_MEM_COPY_HOST_PTR, count * sizeof *values, values);
    free(values);
    return vector_wrap(memory, count);
}

void vector_expect(weft_queue *queue, weft_view vector, float first, float step) {
    size_t count = vector.shape[0];
    float *values = check_calloc(count, sizeof *values);
    CHECK_OK(weft_copy(queue, vector, weft_host_vector(values, WEFT_F32, count)));
    for (size_t i = 0; i < count; i++)
        CHECK_THAT(values[i] == first + (float)i * step, "element %zu is %g, not %g", i, values[i],
                   first + (float)i * step);
    free(values);
}

weft_kernel *kernel_build(weft_device *device, const char *name) {
    weft_program *program = NULL;
    weft_kernel *kernel = NULL;
    CHECK_OK(weft_program_build(device, WEFT_OPENCL_C, source, NULL, &program));
    CHECK_OK(weft_kernel_get(program, name, &kernel));
    weft_program_release(program);
    return kernel;
}

static void case_run(const check_case *each) {
    rig.context = context_create(1, &rig.id);
    rig.native = queue_create(rig.context, rig.id, 0);
    CHECK_OK(weft_device_wrap("opencl", (uintptr_t)rig.context, (uintptr_t)rig.id, &rig.device));
    CHECK_OK(weft_queue_wrap(rig.device, (uintptr_t)rig.native, &rig.queue));
    each->run();
}

static void case_end(const check_case *each, check_outcome outcome) {
    (void)each;
    (void)outcome;
    if (rig.gate) {
        clSetUserEventStatus(rig.gate, CL_COMPLETE);
        clReleaseEvent(rig.gate);
    }
    while (kept_count > 0)
        weft_buffer_release(kept[--kept_count]);
    weft_queue_release(rig.queue);
    weft_device_release(rig.device);
    clReleaseCommandQueue(rig.native);
    clReleaseContext(rig.context);
    rig = (native_rig){.id = rig.id};
}

static size_t cases_append(check_case *all, size_t count, const check_case *more) {
    while (more->run && count < MOST_CASES)
        all[count++] = *more++;
    return count;
}

int main(int argc, char **argv) {
    bool on_gpu = argc > 1 && strcmp(argv[1], "--gpu") == 0;
    weft_device *device = NULL;
    weft_status status = weft_device_open("opencl", 0, &device);
    if (status) {
        puts(weft_last_error());
        return status == WEFT_NOT_FOUND && !on_gpu ? EXIT_SKIPPED : EXIT_FAILURE;
    }
    bool is_gpu = weft_device_describe(device)->is_gpu;
    clGetContextInfo((cl_context)weft_device_native(device), CL_CONTEXT_DEVICES, sizeof(cl_device_id),
                     &rig.id, NULL);
    weft_device_release(device);
    if (on_gpu && !is_gpu) {
        puts("--gpu needs an OpenCL GPU, since a CPU's fault would end the process");
        return EXIT_FAILURE;
    }
    check_case cases[MOST_CASES];
    size_t count = cases_append(cases, 0, on_gpu ? gpu_cases : memory_cases);
    if (argc == 1)
        count = cases_append(cases, count, handle_cases);
    return check_run(cases, count, case_run, case_end);
}

/* An OpenCL program hands Weft its own context, queue and buffer. Its kernel marks the multiples of 3, and
 * Weft's scan counts them, in the same memory and the same queue. Only the last read waits. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <weft/weft.h>

enum { COUNT = 100000, EXIT_SKIPPED = 77 };

static const char *source = "kernel void mark(global float *marks) {\n"
                            "    marks[get_global_id(0)] = get_global_id(0) % 3 == 0;\n"
                            "}\n";

static void check(weft_status status) {
    if (status != WEFT_OK) {
        fprintf(stderr, "%s\n", weft_last_error());
        exit(EXIT_FAILURE);
    }
}

static void check_cl(cl_int code) {
    if (code != CL_SUCCESS) {
        fprintf(stderr, "OpenCL error %d\n", code);
        exit(EXIT_FAILURE);
    }
}

static cl_device_id device_find(cl_device_type type) {
    cl_platform_id platforms[16];
    cl_uint count = 0;
    cl_device_id id;
    clGetPlatformIDs(16, platforms, &count);
    for (cl_uint i = 0; i < count && i < 16; i++)
        if (clGetDeviceIDs(platforms[i], type, 1, &id, NULL) == CL_SUCCESS)
            return id;
    return NULL;
}

static void mark(cl_context context, cl_command_queue queue, cl_mem marks) {
    cl_int code;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &code);
    check_cl(code);
    check_cl(clBuildProgram(program, 0, NULL, "", NULL, NULL));
    cl_kernel kernel = clCreateKernel(program, "mark", &code);
    check_cl(code);
    check_cl(clSetKernelArg(kernel, 0, sizeof(cl_mem), &marks));
    check_cl(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){COUNT}, NULL, 0, NULL, NULL));
    clReleaseKernel(kernel);
    clReleaseProgram(program);
}

int main(void) {
    static float counts[COUNT];
    cl_int code;
    cl_device_id id = device_find(CL_DEVICE_TYPE_GPU);
    if (!id)
        id = device_find(CL_DEVICE_TYPE_ALL);
    if (!id) {
        fputs("there is no OpenCL device\n", stderr);
        return EXIT_SKIPPED;
    }
    cl_context context = clCreateContext(NULL, 1, &id, NULL, NULL, &code);
    check_cl(code);
    cl_command_queue own_queue = clCreateCommandQueue(context, id, 0, &code);
    check_cl(code);
    cl_mem marks = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof counts, NULL, &code);
    check_cl(code);

    weft_device *device;
    weft_queue *queue;
    weft_buffer *buffer;
    check(weft_device_wrap("opencl", (uintptr_t)context, (uintptr_t)id, &device));
    check(weft_queue_wrap(device, (uintptr_t)own_queue, &queue));
    check(weft_buffer_wrap(device, (uintptr_t)marks, sizeof counts, NULL, NULL, &buffer));
    weft_view all = weft_vector(buffer, WEFT_F32, COUNT);

    mark(context, own_queue, marks);
    check(weft_scan(queue, WEFT_SUM, WEFT_INCLUSIVE, all, all));
    check_cl(clEnqueueReadBuffer(own_queue, marks, CL_TRUE, 0, sizeof counts, counts, 0, NULL, NULL));

    int wrong = 0;
    for (int i = 0; i < COUNT; i++) {
        int multiples = i / 3 + 1;
        wrong += counts[i] != (float)multiples;
    }
    printf("%s: %.0f multiples of 3 below %d; %d counts are wrong\n", weft_device_describe(device)->name,
           counts[COUNT - 1], COUNT, wrong);

    /* Weft holds references of its own, so the order does not matter. */
    clReleaseMemObject(marks);
    clReleaseCommandQueue(own_queue);
    clReleaseContext(context);
    weft_buffer_release(buffer);
    weft_queue_release(queue);
    weft_device_release(device);
    return wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}

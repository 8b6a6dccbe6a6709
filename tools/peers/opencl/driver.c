/* The sample kernel, loaded and launched with OpenCL's own calls. */
#include "tools/peers/opencl/operands.h"

#include <stdio.h>
#include <stdlib.h>

static cl_device_id device_id;
static cl_program program;
static cl_kernel kernel;

static bench_status open_peer(const weft_device_info *device, char version[PEER_VERSION_BYTES]) {
    snprintf(version, PEER_VERSION_BYTES, "clEnqueueNDRangeKernel, clCreateProgramWithBinary");
    bench_status status = opencl_open(device);
    if (status != BENCH_OK)
        return status;
    return OPENCL_CALL(clGetCommandQueueInfo, opencl.queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device_id,
                       NULL);
}

static void release_program(void) {
    if (kernel)
        clReleaseKernel(kernel);
    if (program)
        clReleaseProgram(program);
    kernel = NULL;
    program = NULL;
}

static void close_peer(void) {
    release_program();
    opencl_close();
}

static bench_status save_binary(const scratch_path *output) {
    size_t bytes = 0;
    bench_status status =
        OPENCL_CALL(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, sizeof bytes, &bytes, NULL);
    if (status != BENCH_OK)
        return status;
    if (bytes == 0)
        return bench_fail(BENCH_UNSUPPORTED, "the driver gives no binary of a program");
    unsigned char *binary = malloc(bytes);
    if (!binary)
        return bench_fail(BENCH_ERROR, "no room for a binary of %zu bytes", bytes);
    status = OPENCL_CALL(clGetProgramInfo, program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL);
    if (status == BENCH_OK)
        status = scratch_write(output, binary, bytes);
    free(binary);
    return status;
}

/* `created` is the outcome of the call that made the program. */
static bench_status build(cl_int created, const char *call) {
    if (created != CL_SUCCESS)
        return opencl_check(created, call);
    return OPENCL_CALL(clBuildProgram, program, 1, &device_id, "", NULL, NULL);
}

static bench_status compile(const sample *source, const scratch_path *folder, const scratch_path *output) {
    (void)folder;
    release_program();
    const char *text = source->text;
    cl_int error = CL_SUCCESS;
    program = clCreateProgramWithSource(opencl.context, 1, &text, NULL, &error);
    bench_status status = build(error, "clCreateProgramWithSource");
    return status != BENCH_OK ? status : save_binary(output);
}

static bench_status load_code(const char *code, size_t bytes) {
    release_program();
    const unsigned char *binary = (const unsigned char *)code;
    cl_int error = CL_SUCCESS;
    program = clCreateProgramWithBinary(opencl.context, 1, &device_id, &bytes, &binary, NULL, &error);
    bench_status status = build(error, "clCreateProgramWithBinary");
    if (status != BENCH_OK)
        return status;
    kernel = clCreateKernel(program, SAMPLE_KERNEL, &error);
    return opencl_check(error, "clCreateKernel");
}

/* The flush makes this a launch like Weft's, which runs with no later call. */
static bench_status start(const bench_work *work) {
    const cl_uint count = (cl_uint)work->n;
    const size_t group = SAMPLE_GROUP;
    cl_int error = clSetKernelArg(kernel, BENCH_OPERANDS, sizeof count, &count);
    for (cl_uint i = 0; i < BENCH_OPERANDS && error == CL_SUCCESS; i++)
        error = clSetKernelArg(kernel, i, sizeof(cl_mem), &opencl.operands[i]);
    if (error == CL_SUCCESS)
        error = clEnqueueNDRangeKernel(opencl.queue, kernel, 1, NULL, &work->n, &group, 0, NULL, NULL);
    if (error == CL_SUCCESS)
        error = clFlush(opencl.queue);
    return opencl_check(error, "the launch");
}

const peer_table peer_module = {
    .open = open_peer,
    .close = close_peer,
    .runner = {opencl_load, start, opencl_finish, opencl_poison, opencl_download, opencl_unload},
    .compile = compile,
    .load_code = load_code,
};

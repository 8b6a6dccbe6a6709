#include "tools/peers/opencl/operands.h"

#include <CL/cl_ext.h>

enum { MAX_PLATFORMS = 16, MAX_DEVICES = 64 };

opencl_state opencl;

bench_status opencl_check(cl_int error, const char *call) {
    return error == CL_SUCCESS ? BENCH_OK : bench_fail(BENCH_ERROR, "%s: error %d", call, error);
}

static bool matches(const weft_device_info *device, cl_device_id id) {
    char name[256];
    uint8_t uuid[CL_UUID_SIZE_KHR] = {0}; /* stays unknown where the driver lacks the extension */
    clGetDeviceInfo(id, CL_DEVICE_UUID_KHR, sizeof uuid, uuid, NULL);
    return clGetDeviceInfo(id, CL_DEVICE_NAME, sizeof name, name, NULL) == CL_SUCCESS &&
           peer_same_device(device, uuid, name);
}

static cl_device_id find_device(const weft_device_info *device) {
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint platform_count = 0;
    if (clGetPlatformIDs(MAX_PLATFORMS, platforms, &platform_count) != CL_SUCCESS)
        return NULL;
    for (cl_uint p = 0; p < platform_count && p < MAX_PLATFORMS; p++) {
        cl_device_id ids[MAX_DEVICES];
        cl_uint count = 0;
        if (clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &count) != CL_SUCCESS)
            continue;
        for (cl_uint d = 0; d < count && d < MAX_DEVICES; d++)
            if (matches(device, ids[d]))
                return ids[d];
    }
    return NULL;
}

bench_status opencl_open(const weft_device_info *device) {
    cl_device_id id = find_device(device);
    if (!id)
        return bench_fail(BENCH_UNSUPPORTED, "%s is no OpenCL device", device->name);
    cl_int error = CL_SUCCESS;
    opencl.context = clCreateContext(NULL, 1, &id, NULL, NULL, &error);
    if (error != CL_SUCCESS)
        return opencl_check(error, "clCreateContext");
    opencl.queue = clCreateCommandQueue(opencl.context, id, 0, &error);
    return opencl_check(error, "clCreateCommandQueue");
}

void opencl_close(void) {
    if (opencl.queue)
        clReleaseCommandQueue(opencl.queue);
    if (opencl.context)
        clReleaseContext(opencl.context);
    opencl = (opencl_state){0};
}

bench_status opencl_alloc(size_t bytes, cl_mem *out) {
    cl_int error = CL_SUCCESS;
    *out = clCreateBuffer(opencl.context, CL_MEM_READ_WRITE, bytes, NULL, &error);
    return opencl_check(error, "clCreateBuffer");
}

void opencl_free(cl_mem *memory) {
    if (*memory)
        clReleaseMemObject(*memory);
    *memory = NULL;
}

bench_status opencl_load(const bench_work *work, const bench_data *data) {
    bench_status status = BENCH_OK;
    for (bench_operand operand = BENCH_A; operand <= BENCH_OUT && status == BENCH_OK; operand++) {
        size_t bytes = bench_work_bytes(work, operand);
        if (bytes > 0)
            status = opencl_alloc(bytes, &opencl.operands[operand]);
    }
    return status != BENCH_OK ? status : opencl_upload(work, data);
}

bench_status opencl_upload(const bench_work *work, const bench_data *data) {
    bench_status status = BENCH_OK;
    for (bench_operand input = BENCH_A; input <= BENCH_B && status == BENCH_OK; input++)
        if (opencl.operands[input])
            status = OPENCL_CALL(clEnqueueWriteBuffer, opencl.queue, opencl.operands[input], CL_TRUE, 0,
                                 bench_work_bytes(work, input), data->arrays[input], 0, NULL, NULL);
    return status;
}

bench_status opencl_finish(const bench_work *work) {
    (void)work;
    return OPENCL_CALL(clFinish, opencl.queue);
}

bench_status opencl_poison(const bench_work *work) {
    const uint64_t ones = UINT64_MAX;
    return OPENCL_CALL(clEnqueueFillBuffer, opencl.queue, opencl.operands[BENCH_OUT], &ones,
                       bench_type_bytes(work->type), 0, bench_work_bytes(work, BENCH_OUT), 0, NULL, NULL);
}

bench_status opencl_download(const bench_work *work, void *out) {
    return OPENCL_CALL(clEnqueueReadBuffer, opencl.queue, opencl.operands[BENCH_OUT], CL_TRUE, 0,
                       bench_work_bytes(work, BENCH_OUT), out, 0, NULL, NULL);
}

void opencl_unload(void) {
    for (size_t i = 0; i < BENCH_OPERANDS; i++)
        opencl_free(&opencl.operands[i]);
}

/* A program that has OpenCL objects of its own, on a real driver. */
#ifndef TESTS_OPENCL_NATIVE_H
#define TESTS_OPENCL_NATIVE_H

#include "check.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#define CHECK_CL(call) CHECK_EQUAL(call, CL_SUCCESS)

/* Each case starts with these open. */
typedef struct native_rig {
    cl_device_id id;
    cl_context context;
    cl_command_queue native; /* with no profiling */
    weft_device *device;
    weft_queue *queue;
    cl_event gate; /* a user event that the case has made; its end opens it, or a failure would hang */
} native_rig;

extern native_rig rig;

/* Each list ends with an empty case. */
extern const check_case handle_cases[], memory_cases[], gpu_cases[];

cl_context context_create(cl_uint count, const cl_device_id *ids);
cl_command_queue queue_create(cl_context context, cl_device_id id, cl_command_queue_properties properties);
cl_mem memory_create(cl_context context, cl_mem_flags flags, size_t bytes, void *host);

/* A vector of f32, whose buffer lasts until the case ends. It takes over the caller's reference. */
weft_view vector_wrap(cl_mem memory, size_t count);

/* Likewise, of new memory that holds 0, 1, 2 and so on. */
weft_view vector_counting(cl_mem_flags flags, size_t count);

/* Element i of the f32 vector must be first + i * step. */
void vector_expect(weft_queue *queue, weft_view vector, float first, float step);

/* One of those in native_main.c's source. The caller releases it. */
weft_kernel *kernel_build(weft_device *device, const char *name);

#endif

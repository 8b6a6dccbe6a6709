/* The OpenCL loader, opened at run time, and its errors. */
#ifndef BACKENDS_OPENCL_DRIVER_H
#define BACKENDS_OPENCL_DRIVER_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <CL/cl_ext.h>

#include "common/host.h"

#define DRIVER_FUNCTIONS(X)                                                                                  \
    X(BuildProgram)                                                                                          \
    X(CreateBuffer)                                                                                          \
    X(CreateCommandQueue)                                                                                    \
    X(CreateContext)                                                                                         \
    X(CreateKernel)                                                                                          \
    X(CreateProgramWithBinary)                                                                               \
    X(CreateProgramWithSource)                                                                               \
    X(CreateSubBuffer)                                                                                       \
    X(EnqueueBarrierWithWaitList)                                                                            \
    X(EnqueueCopyBuffer)                                                                                     \
    X(EnqueueMapBuffer)                                                                                      \
    X(EnqueueMarkerWithWaitList)                                                                             \
    X(EnqueueNDRangeKernel)                                                                                  \
    X(EnqueueReadBuffer)                                                                                     \
    X(EnqueueReadBufferRect)                                                                                 \
    X(EnqueueUnmapMemObject)                                                                                 \
    X(EnqueueWriteBuffer)                                                                                    \
    X(EnqueueWriteBufferRect)                                                                                \
    X(Finish)                                                                                                \
    X(Flush)                                                                                                 \
    X(GetCommandQueueInfo)                                                                                   \
    X(GetContextInfo)                                                                                        \
    X(GetDeviceIDs)                                                                                          \
    X(GetDeviceInfo)                                                                                         \
    X(GetEventInfo)                                                                                          \
    X(GetEventProfilingInfo)                                                                                 \
    X(GetKernelArgInfo)                                                                                      \
    X(GetKernelInfo)                                                                                         \
    X(GetKernelWorkGroupInfo)                                                                                \
    X(GetMemObjectInfo)                                                                                      \
    X(GetPlatformIDs)                                                                                        \
    X(GetPlatformInfo)                                                                                       \
    X(GetProgramBuildInfo)                                                                                   \
    X(GetProgramInfo)                                                                                        \
    X(ReleaseCommandQueue)                                                                                   \
    X(ReleaseContext)                                                                                        \
    X(ReleaseDevice)                                                                                         \
    X(ReleaseEvent)                                                                                          \
    X(ReleaseKernel)                                                                                         \
    X(ReleaseMemObject)                                                                                      \
    X(ReleaseProgram)                                                                                        \
    X(RetainCommandQueue)                                                                                    \
    X(RetainContext)                                                                                         \
    X(RetainDevice)                                                                                          \
    X(RetainMemObject)                                                                                       \
    X(SetKernelArg)                                                                                          \
    X(WaitForEvents)

typedef struct driver_table {
#define DRIVER_FIELD(name) __typeof__(cl##name) *(name);
    DRIVER_FUNCTIONS(DRIVER_FIELD)
#undef DRIVER_FIELD
} driver_table;

#define REMEDY_RESTART "the device has failed; restart the program"

/* The plugin's table, which names it to the build cache. */
extern const weft_backend opencl_backend;

/* cl.Flush is clFlush, once driver_start has succeeded. */
extern driver_table cl;

weft_status driver_start(void);

/* Such as "CL_OUT_OF_RESOURCES". Never NULL. */
const char *driver_error_name(cl_int code);

/* Fails with a message that names the call, the code and a remedy. */
__attribute__((cold)) weft_status driver_failure(const char *call, cl_int code);

static inline weft_status driver_status(const char *call, cl_int code) {
    return code == CL_SUCCESS ? WEFT_OK : driver_failure(call, code);
}

static inline bool driver_is_short(cl_int code) {
    return code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_OUT_OF_RESOURCES ||
           code == CL_OUT_OF_HOST_MEMORY;
}

#define DRIVER_CALL(name, ...) driver_status("cl" #name, cl.name(__VA_ARGS__))

#endif

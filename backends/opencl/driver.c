#include "backends/opencl/driver.h"

#include <sys/auxv.h>

#define LOADER "libOpenCL.so.1"

/* NVIDIA's code for a kernel's illegal access, after which its context runs nothing. */
#define NVIDIA_DEVICE_FAULT (-9999)

driver_table cl;

static void (*function_find(void *loader, const char *name, const char **missing))(void) {
    void (*function)(void) = host->library_function(loader, name);
    if (!function && !*missing)
        *missing = name;
    return function;
}

weft_status driver_start(void) {
    if (getauxval(AT_SECURE))
        return host->fail(
            WEFT_UNSUPPORTED,
            "OpenCL's loader and drivers run code from folders that the environment names, so a setuid "
            "program cannot use them; use another backend, or run it without privileges");
    void *loader = NULL;
    weft_status status = host->library_open(LOADER, &loader);
    if (status == WEFT_OUT_OF_MEMORY)
        return status;
    if (status)
        return host->fail(WEFT_NOT_FOUND, "cannot load " LOADER "; install an OpenCL loader and a driver "
                                          "(on Debian, ocl-icd-libopencl1 and pocl-opencl-icd)");
    const char *missing = NULL;
#define DRIVER_FIND(name) cl.name = (__typeof__(cl.name))function_find(loader, "cl" #name, &missing);
    DRIVER_FUNCTIONS(DRIVER_FIND)
#undef DRIVER_FIND
    if (missing)
        return host->fail(WEFT_UNSUPPORTED, LOADER " has no %s; install a loader for OpenCL 1.2 or later",
                          missing);
    return WEFT_OK;
}

typedef struct error_kind {
    const char *name;
    cl_int code;
    weft_status status;
    const char *remedy;
} error_kind;

#define REMEDY_REPORT "update the OpenCL driver, and report this if it persists"
#define NAMED(code) #code, code
#define UNEXPECTED(code) #code, code, WEFT_DRIVER_ERROR, REMEDY_REPORT

static const error_kind error_kinds[] = {
    {NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE), WEFT_OUT_OF_MEMORY, "release buffers, or use smaller ones"},
    {NAMED(CL_INVALID_BUFFER_SIZE), WEFT_OUT_OF_MEMORY, "use smaller buffers"},
    {NAMED(CL_OUT_OF_HOST_MEMORY), WEFT_OUT_OF_MEMORY, "free some host memory"},
    {NAMED(CL_MAP_FAILURE), WEFT_OUT_OF_MEMORY, "release pinned buffers, or use smaller ones"},
    {NAMED(CL_OUT_OF_RESOURCES), WEFT_DRIVER_ERROR, "release buffers, or restart the program"},
    {NAMED(CL_DEVICE_NOT_AVAILABLE), WEFT_DRIVER_ERROR, "close any program that holds the device"},
    {NAMED(CL_COMPILER_NOT_AVAILABLE), WEFT_COMPILE_FAILED, "install the driver's OpenCL C compiler"},
    {NAMED(CL_BUILD_PROGRAM_FAILURE), WEFT_COMPILE_FAILED, REMEDY_REPORT},
    {NAMED(CL_PROFILING_INFO_NOT_AVAILABLE), WEFT_UNSUPPORTED,
     "create a queue with CL_QUEUE_PROFILING_ENABLE before wrapping it, or time the work with a host clock"},
    /* The plugin holds a reference to every queue that it passes, so only a fault can invalidate it. */
    {NAMED(CL_INVALID_COMMAND_QUEUE), WEFT_DEVICE_LOST, REMEDY_RESTART},
    {"a device fault", NVIDIA_DEVICE_FAULT, WEFT_DEVICE_LOST, REMEDY_RESTART},
    {UNEXPECTED(CL_DEVICE_NOT_FOUND)},
    {UNEXPECTED(CL_MEM_COPY_OVERLAP)},
    {UNEXPECTED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)},
    {UNEXPECTED(CL_MISALIGNED_SUB_BUFFER_OFFSET)},
    {UNEXPECTED(CL_KERNEL_ARG_INFO_NOT_AVAILABLE)},
    {UNEXPECTED(CL_INVALID_VALUE)},
    {UNEXPECTED(CL_INVALID_PLATFORM)},
    {UNEXPECTED(CL_INVALID_DEVICE)},
    {UNEXPECTED(CL_INVALID_CONTEXT)},
    {UNEXPECTED(CL_INVALID_QUEUE_PROPERTIES)},
    {UNEXPECTED(CL_INVALID_MEM_OBJECT)},
    {UNEXPECTED(CL_INVALID_BUILD_OPTIONS)},
    {UNEXPECTED(CL_INVALID_PROGRAM_EXECUTABLE)},
    {UNEXPECTED(CL_INVALID_KERNEL_NAME)},
    {UNEXPECTED(CL_INVALID_ARG_INDEX)},
    {UNEXPECTED(CL_INVALID_ARG_VALUE)},
    {UNEXPECTED(CL_INVALID_ARG_SIZE)},
    {UNEXPECTED(CL_INVALID_KERNEL_ARGS)},
    {UNEXPECTED(CL_INVALID_WORK_GROUP_SIZE)},
    {UNEXPECTED(CL_INVALID_WORK_ITEM_SIZE)},
    {UNEXPECTED(CL_INVALID_EVENT)},
    {UNEXPECTED(CL_INVALID_OPERATION)},
    {UNEXPECTED(CL_INVALID_GLOBAL_WORK_SIZE)},
    {UNEXPECTED(CL_PLATFORM_NOT_FOUND_KHR)},
};

static const error_kind *error_find(cl_int code) {
    static const error_kind unknown = {"an unknown error", 0, WEFT_DRIVER_ERROR, REMEDY_REPORT};
    for (size_t i = 0; i < sizeof error_kinds / sizeof *error_kinds; i++) {
        if (error_kinds[i].code == code)
            return &error_kinds[i];
    }
    return &unknown;
}

const char *driver_error_name(cl_int code) {
    return error_find(code)->name;
}

weft_status driver_failure(const char *call, cl_int code) {
    const error_kind *kind = error_find(code);
    return host->fail(kind->status, "opencl: %s failed with %s (%d); %s", call, kind->name, code,
                      kind->remedy);
}

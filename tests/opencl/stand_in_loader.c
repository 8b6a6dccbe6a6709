#include "tests/opencl/stand_in.h"

#include <stdlib.h>
#include <string.h>

/* The prototypes are OpenCL's, and most of their parameters do not matter here. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

stand_in_state stand_in;

/* Of the last program that was made from source. */
static bool is_bare, is_padded;

static cl_int outcome(const char *function) {
    if (++stand_in.calls != stand_in.failing_call)
        return CL_SUCCESS;
    stand_in.failed_function = function + strlen("on_");
    return stand_in.error;
}

static void *object_create(const char *function, cl_int *code) {
    *code = outcome(function);
    stand_in.live_objects += *code == CL_SUCCESS;
    return *code == CL_SUCCESS ? &stand_in : NULL;
}

static cl_int object_release(void) {
    stand_in.live_objects--;
    return CL_SUCCESS;
}

static cl_int command_enqueue(const char *function) {
    cl_int code = outcome(function);
    stand_in.unflushed += code == CL_SUCCESS;
    return code;
}

static cl_int queue_drain(const char *function) {
    stand_in.unflushed = 0;
    return outcome(function);
}

static cl_int answer(const void *value, size_t bytes, size_t room, void *out, size_t *out_bytes) {
    if (out && room < bytes)
        return CL_INVALID_VALUE;
    if (out)
        memcpy(out, value, bytes);
    if (out_bytes)
        *out_bytes = bytes;
    return CL_SUCCESS;
}

#define QUERY size_t room, void *out, size_t *out_bytes
#define ANSWER(type, value) answer(&(type){value}, sizeof(type), room, out, out_bytes)
#define ANSWER_TEXT(text) answer(text, strlen(text) + 1, room, out, out_bytes)
#define ANSWER_OR_FAIL(reply) (outcome(__func__) == CL_SUCCESS ? (reply) : stand_in.error)
#define EVENTS cl_uint waits, const cl_event *wait_list, cl_event *event

static cl_int on_GetPlatformIDs(cl_uint room, cl_platform_id *out, cl_uint *count) {
    for (*count = 0; *count < STAND_IN_MOST && stand_in.platforms[*count].name; ++*count)
        out[*count] = (cl_platform_id)&stand_in.platforms[*count];
    return *count ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}

static cl_int on_GetPlatformInfo(cl_platform_id id, cl_platform_info name, QUERY) {
    return ANSWER_TEXT(((stand_in_platform *)id)->name);
}

static cl_int on_GetDeviceIDs(cl_platform_id id, cl_device_type type, cl_uint room, cl_device_id *out,
                              cl_uint *count) {
    stand_in_platform *platform = (stand_in_platform *)id;
    for (*count = 0; *count < STAND_IN_MOST && platform->devices[*count].name; ++*count)
        out[*count] = (cl_device_id)&platform->devices[*count];
    return platform->error ? platform->error : *count ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

static cl_int on_GetDeviceInfo(cl_device_id id, cl_device_info name, QUERY) {
    const stand_in_device *device = (stand_in_device *)id;
    switch (name) {
    case CL_DEVICE_NAME: return ANSWER_TEXT(device->name);
    case CL_DEVICE_VERSION: return ANSWER_TEXT(device->version ? device->version : "OpenCL 1.2 ");
    case CL_DEVICE_EXTENSIONS: return ANSWER_TEXT(device->extensions ? device->extensions : "");
    case CL_DEVICE_TYPE: return ANSWER(cl_device_type, device->type);
    case CL_DEVICE_AVAILABLE: return ANSWER(cl_bool, CL_TRUE);
    case CL_DEVICE_ENDIAN_LITTLE: return ANSWER(cl_bool, __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
    case CL_DEVICE_COMPILER_AVAILABLE: return ANSWER(cl_bool, !device->lacks_compiler);
    case CL_DEVICE_DOUBLE_FP_CONFIG: return ANSWER(cl_device_fp_config, device->has_f64 ? CL_FP_FMA : 0);
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT: return ANSWER(cl_uint, device->lacks_vectors ? 1 : 8);
    case CL_DEVICE_MAX_COMPUTE_UNITS: return ANSWER(cl_uint, 8);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE: return ANSWER(size_t, 1024);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES: return ANSWER(size_t, 512);
    case CL_DEVICE_LOCAL_MEM_SIZE: return ANSWER(cl_ulong, 32 << 10);
    case CL_DEVICE_ADDRESS_BITS: return ANSWER(cl_uint, 64);
    case CL_DEVICE_MEM_BASE_ADDR_ALIGN: return ANSWER(cl_uint, 1024);
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE: return ANSWER(cl_ulong, 64 << 10);
    case CL_DEVICE_MAX_CONSTANT_ARGS: return ANSWER(cl_uint, 8);
    case CL_DEVICE_SINGLE_FP_CONFIG:
        return ANSWER(cl_device_fp_config, device->divides_exactly ? CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT : 0);
    case CL_DRIVER_VERSION: return ANSWER_TEXT("release 7");
    case 0x106A: return ANSWER_TEXT("fifteen letters"); /* CL_DEVICE_UUID_KHR */
    default: return CL_INVALID_VALUE;
    }
}

static cl_context on_CreateContext(const cl_context_properties *properties, cl_uint count,
                                   const cl_device_id *ids,
                                   void (*notify)(const char *, const void *, size_t, void *), void *user,
                                   cl_int *code) {
    return object_create(__func__, code);
}

static cl_command_queue on_CreateCommandQueue(cl_context context, cl_device_id id,
                                              cl_command_queue_properties flags, cl_int *code) {
    return object_create(__func__, code);
}

static cl_mem on_CreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void *address,
                              cl_int *code) {
    return object_create(__func__, code);
}

static cl_program on_CreateProgramWithSource(cl_context context, cl_uint count, const char **texts,
                                             const size_t *lengths, cl_int *code) {
    is_padded = count > 1 && strstr(texts[1], "#define step(");
    is_bare = stand_in.kernel_is_bare && !is_padded;
    return object_create(__func__, code);
}

static cl_int on_BuildProgram(cl_program program, cl_uint count, const cl_device_id *ids, const char *options,
                              void (*notify)(cl_program, void *), void *user) {
    stand_in.builds++;
    stand_in.was_given_w |= strstr(options, " -w") != NULL;
    return is_bare && strstr(options, "-cl-kernel-arg-info") ? CL_BUILD_PROGRAM_FAILURE : outcome(__func__);
}

static cl_int on_GetProgramBuildInfo(cl_program program, cl_device_id id, cl_program_build_info name, QUERY) {
    const char *log = is_bare ? "ptxas application ptx input, line 9; fatal   : Parsing error near '}'"
                              : "the compiler's log";
    return ANSWER_TEXT(log);
}

static cl_int on_GetProgramInfo(cl_program program, cl_program_info name, QUERY) {
    static const char binary[] = "a binary";
    if (name == CL_PROGRAM_BINARY_SIZES)
        return ANSWER(size_t, sizeof binary);
    if (name == CL_PROGRAM_BINARIES)
        return answer(binary, sizeof binary, sizeof binary, *(void **)out, NULL);
    return ANSWER_OR_FAIL(ANSWER_TEXT("step"));
}

static cl_program on_CreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id *ids,
                                             const size_t *bytes, const unsigned char **binaries,
                                             cl_int *codes, cl_int *code) {
    stand_in.binary_loads++;
    *code = CL_INVALID_BINARY;
    bool is_whole = *bytes == sizeof "a binary" && memcmp(*binaries, "a binary", *bytes) == 0;
    return is_whole ? object_create(__func__, code) : NULL;
}

static cl_int on_GetKernelInfo(cl_kernel kernel, cl_kernel_info name, QUERY) {
    size_t count = stand_in.kernel_is_bare ? is_padded : STAND_IN_PARAMETERS + stand_in.constant_parameters;
    return ANSWER_OR_FAIL(ANSWER(cl_uint, (cl_uint)count));
}

static cl_int on_GetKernelArgInfo(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name, QUERY) {
    static const cl_uint spaces[] = {CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_ADDRESS_GLOBAL,
                                     CL_KERNEL_ARG_ADDRESS_CONSTANT, CL_KERNEL_ARG_ADDRESS_LOCAL,
                                     CL_KERNEL_ARG_ADDRESS_PRIVATE};
    switch (name) {
    case CL_KERNEL_ARG_NAME: return ANSWER_OR_FAIL(ANSWER_TEXT("name"));
    case CL_KERNEL_ARG_TYPE_NAME: return ANSWER_TEXT(index == 4 ? "struct state" : "float*");
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
        return ANSWER(cl_uint, spaces[index < STAND_IN_PARAMETERS ? index : 2]);
    case CL_KERNEL_ARG_ACCESS_QUALIFIER: return ANSWER(cl_uint, CL_KERNEL_ARG_ACCESS_NONE);
    default: return ANSWER(cl_kernel_arg_type_qualifier, index == 1 ? CL_KERNEL_ARG_TYPE_CONST : 0);
    }
}

/* Only the probe for sizes reads. */
static cl_int on_EnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                                   size_t bytes, void *to, EVENTS) {
    *(cl_uint *)to = STAND_IN_STRUCT_BYTES;
    return queue_drain(__func__);
}

static cl_mem on_CreateSubBuffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type,
                                 const void *region, cl_int *code) {
    cl_buffer_region *part = &stand_in.parts[stand_in.part_count++ % STAND_IN_MOST];
    *part = *(const cl_buffer_region *)region;
    return object_create(__func__, code) ? (cl_mem)part : NULL;
}

static cl_int on_RetainMemObject(cl_mem buffer) {
    cl_int code = CL_SUCCESS;
    object_create(__func__, &code);
    return code;
}

/* A kernel's handle is its name. */
static cl_kernel on_CreateKernel(cl_program program, const char *name, cl_int *code) {
    return object_create(__func__, code) ? (cl_kernel)name : NULL;
}

static cl_int on_GetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id id, cl_kernel_work_group_info name,
                                        QUERY) {
    cl_int code = outcome(__func__);
    if (code != CL_SUCCESS)
        return code;
    size_t group_size = stand_in.kernel_group_size ? stand_in.kernel_group_size : 1024;
    return name == CL_KERNEL_WORK_GROUP_SIZE ? ANSWER(size_t, group_size) : ANSWER(cl_ulong, 0);
}

static cl_int on_SetKernelArg(cl_kernel kernel, cl_uint index, size_t bytes, const void *value) {
    if (index < STAND_IN_MOST && value && bytes == sizeof(cl_mem))
        memcpy(&stand_in.buffers[index], value, bytes);
    return bytes ? outcome(__func__) : CL_INVALID_ARG_SIZE;
}

static cl_int on_EnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank,
                                      const size_t *offset, const size_t *items, const size_t *group_size,
                                      EVENTS) {
    stand_in.launches++;
    stand_in.last_kernel = (const char *)kernel;
    stand_in.launched_items += *items;
    if (*items > stand_in.widest_launch)
        stand_in.widest_launch = *items;
    if (*group_size > stand_in.widest_group)
        stand_in.widest_group = *group_size;
    return *items && *items % *group_size == 0 ? command_enqueue(__func__) : CL_INVALID_WORK_GROUP_SIZE;
}

static cl_int on_EnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                                    size_t bytes, const void *from, EVENTS) {
    if (!blocks)
        return command_enqueue(__func__);
    /* A blocking write has not always landed, so the plugin must take its event, to wait for. */
    cl_int code = CL_SUCCESS;
    *event = object_create(__func__, &code);
    return code;
}

static void *on_EnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                                 size_t offset, size_t bytes, EVENTS, cl_int *code) {
    *code = outcome(__func__);
    return *code == CL_SUCCESS ? &stand_in : NULL;
}

static cl_int on_EnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void *address, EVENTS) {
    return CL_SUCCESS;
}

static cl_int on_EnqueueMarkerWithWaitList(cl_command_queue queue, EVENTS) {
    cl_int code = CL_SUCCESS;
    *event = object_create(__func__, &code);
    stand_in.unflushed += code == CL_SUCCESS;
    return code;
}

static cl_int on_EnqueueBarrierWithWaitList(cl_command_queue queue, EVENTS) {
    return command_enqueue(__func__);
}

static cl_int on_GetEventInfo(cl_event event, cl_event_info name, QUERY) {
    return ANSWER(cl_int, stand_in.event_state);
}

static cl_int on_WaitForEvents(cl_uint count, const cl_event *events) {
    return stand_in.event_state < 0 ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : outcome(__func__);
}

static cl_int on_Flush(cl_command_queue queue) {
    return queue_drain(__func__);
}

static cl_int on_Finish(cl_command_queue queue) {
    return queue_drain(__func__);
}

#define RELEASE(name, type)                                                                                  \
    static cl_int on_Release##name(type object) {                                                            \
        return object_release();                                                                             \
    }
RELEASE(CommandQueue, cl_command_queue)
RELEASE(Context, cl_context)
RELEASE(Event, cl_event)
RELEASE(Kernel, cl_kernel)
RELEASE(MemObject, cl_mem)
RELEASE(Program, cl_program)

/* NOLINTEND(misc-unused-parameters) */

#define ON(name) .name = on_##name
static const driver_table loader = {
    ON(BuildProgram),
    ON(CreateBuffer),
    ON(CreateCommandQueue),
    ON(CreateContext),
    ON(CreateKernel),
    ON(CreateProgramWithBinary),
    ON(CreateProgramWithSource),
    ON(CreateSubBuffer),
    ON(EnqueueBarrierWithWaitList),
    ON(EnqueueMapBuffer),
    ON(EnqueueMarkerWithWaitList),
    ON(EnqueueNDRangeKernel),
    ON(EnqueueReadBuffer),
    ON(EnqueueUnmapMemObject),
    ON(EnqueueWriteBuffer),
    ON(Finish),
    ON(Flush),
    ON(GetDeviceIDs),
    ON(GetDeviceInfo),
    ON(GetEventInfo),
    ON(GetKernelArgInfo),
    ON(GetKernelInfo),
    ON(GetKernelWorkGroupInfo),
    ON(GetPlatformIDs),
    ON(GetPlatformInfo),
    ON(GetProgramBuildInfo),
    ON(GetProgramInfo),
    ON(ReleaseCommandQueue),
    ON(ReleaseContext),
    ON(ReleaseEvent),
    ON(ReleaseKernel),
    ON(ReleaseMemObject),
    ON(ReleaseProgram),
    ON(RetainMemObject),
    ON(SetKernelArg),
    ON(WaitForEvents),
};

/* The plugin asks for some functions that no test here reaches. Those abort. */
void (*stand_in_function(const char *name))(void) {
#define ENTRY(function) {"cl" #function, (void (*)(void))loader.function},
    const struct {
        const char *name;
        void (*function)(void);
    } entries[] = {DRIVER_FUNCTIONS(ENTRY)};
    for (size_t i = 0; i < sizeof entries / sizeof *entries; i++) {
        if (strcmp(name, entries[i].name) == 0)
            return entries[i].function ? entries[i].function : abort;
    }
    return NULL;
}

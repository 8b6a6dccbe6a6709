#include "tests/opencl/stand_in.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>

/* The prototypes are OpenCL's, and most of their parameters do not matter here. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

stand_in_state stand_in;

/* Of the last program that was made from source. */
static bool is_bare, is_padded;

/* An event's handle points to its command's error, or to CL_SUCCESS. */
static cl_int events[1 << 12];
static size_t event_count;

static cl_int outcome(const char *function) {
    bool is_turn = ++stand_in.calls == stand_in.failing_call;
    if (is_turn)
        stand_in.failed_function = function;
    bool lasts = stand_in.failed_function && stand_in.calls - stand_in.failing_call <= stand_in.more_failures;
    return is_turn || lasts ? stand_in.error : CL_SUCCESS;
}

static void *object_create(const char *function, cl_int *code) {
    *code = outcome(function);
    stand_in.live_objects += *code == CL_SUCCESS;
    return *code == CL_SUCCESS ? &stand_in : NULL;
}

static cl_int object_release(void) {
    if (--stand_in.live_objects < 0)
        abort();
    return CL_SUCCESS;
}

static cl_int command_enqueue(const char *function, cl_event *event) {
    cl_int code = outcome(function), *error = &events[event_count++ % (sizeof events / sizeof *events)];
    if (code != CL_SUCCESS)
        return code;
    stand_in.unflushed++;
    *error = ++stand_in.commands == stand_in.failing_command ? stand_in.error : CL_SUCCESS;
    if (event) {
        *event = (cl_event)error;
        stand_in.live_objects++;
    }
    return CL_SUCCESS;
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

cl_int clGetPlatformIDs(cl_uint room, cl_platform_id *out, cl_uint *count) {
    if (outcome(__func__) != CL_SUCCESS)
        return stand_in.error;
    for (*count = 0; *count < STAND_IN_MOST && stand_in.platforms[*count].name; ++*count)
        out[*count] = (cl_platform_id)&stand_in.platforms[*count];
    return *count ? CL_SUCCESS : CL_PLATFORM_NOT_FOUND_KHR;
}

cl_int clGetPlatformInfo(cl_platform_id id, cl_platform_info name, QUERY) {
    return ANSWER_OR_FAIL(ANSWER_TEXT(((stand_in_platform *)id)->name));
}

cl_int clGetDeviceIDs(cl_platform_id id, cl_device_type type, cl_uint room, cl_device_id *out,
                      cl_uint *count) {
    stand_in_platform *platform = (stand_in_platform *)id;
    for (*count = 0; *count < STAND_IN_MOST && platform->devices[*count].name; ++*count)
        out[*count] = (cl_device_id)&platform->devices[*count];
    return platform->error ? platform->error : *count ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

cl_int clGetDeviceInfo(cl_device_id id, cl_device_info name, QUERY) {
    const stand_in_device *device = (stand_in_device *)id;
    if (outcome(__func__) != CL_SUCCESS)
        return stand_in.error;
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
    case CL_DEVICE_GLOBAL_MEM_SIZE: return ANSWER(cl_ulong, 1 << 30);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return ANSWER(cl_ulong, 1 << 28);
    case CL_DEVICE_MAX_PARAMETER_SIZE: return ANSWER(size_t, device->is_cramped ? 256 : 1024);
    case CL_DEVICE_PARENT_DEVICE: return ANSWER(cl_device_id, NULL);
    case CL_DEVICE_ADDRESS_BITS: return ANSWER(cl_uint, 64);
    case CL_DEVICE_MEM_BASE_ADDR_ALIGN: return ANSWER(cl_uint, 1024);
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE: return ANSWER(cl_ulong, 64 << 10);
    case CL_DEVICE_MAX_CONSTANT_ARGS: return ANSWER(cl_uint, 8);
    case CL_DEVICE_SINGLE_FP_CONFIG:
        return ANSWER(cl_device_fp_config, device->divides_exactly ? CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT : 0);
    case CL_DRIVER_VERSION: return ANSWER_TEXT(device->release ? device->release : "release 7");
    case 0x106A: return ANSWER_TEXT("fifteen letters"); /* CL_DEVICE_UUID_KHR */
    default: return CL_INVALID_VALUE;
    }
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count, const cl_device_id *ids,
                           void (*notify)(const char *, const void *, size_t, void *), void *user,
                           cl_int *code) {
    return object_create(__func__, code);
}

cl_int clGetContextInfo(cl_context context, cl_context_info name, QUERY) {
    return ANSWER_OR_FAIL(ANSWER(cl_device_id, STAND_IN_DEVICE));
}

cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info name, QUERY) {
    if (name == CL_QUEUE_PROPERTIES)
        return ANSWER_OR_FAIL(ANSWER(cl_command_queue_properties, 0));
    return ANSWER_OR_FAIL(
        ANSWER(void *, name == CL_QUEUE_DEVICE ? (void *)STAND_IN_DEVICE : STAND_IN_CONTEXT));
}

cl_int clGetMemObjectInfo(cl_mem handle, cl_mem_info name, QUERY) {
    const stand_in_memory *memory = (stand_in_memory *)handle;
    if (outcome(__func__) != CL_SUCCESS)
        return stand_in.error;
    switch (name) {
    case CL_MEM_CONTEXT: return ANSWER(cl_context, STAND_IN_CONTEXT);
    case CL_MEM_TYPE: return ANSWER(cl_mem_object_type, CL_MEM_OBJECT_BUFFER);
    case CL_MEM_SIZE: return ANSWER(size_t, memory->bytes);
    case CL_MEM_OFFSET: return ANSWER(size_t, memory->start);
    case CL_MEM_FLAGS: return ANSWER(cl_mem_flags, memory->address ? CL_MEM_USE_HOST_PTR : 0);
    case CL_MEM_HOST_PTR: return ANSWER(uintptr_t, memory->address);
    default: return ANSWER(const void *, memory->parent);
    }
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id id, cl_command_queue_properties flags,
                                      cl_int *code) {
    *code = CL_INVALID_DEVICE;
    return stand_in.refuses_queues ? NULL : object_create(__func__, code);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void *address, cl_int *code) {
    static uintptr_t last;
    return object_create(__func__, code) ? (cl_mem)(last += 64) : NULL;
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **texts,
                                     const size_t *lengths, cl_int *code) {
    is_padded = count > 1 && strstr(texts[1], "#define step(");
    is_bare = stand_in.kernel_is_bare && !is_padded;
    return object_create(__func__, code);
}

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *ids, const char *options,
                      void (*notify)(cl_program, void *), void *user) {
    stand_in.builds++;
    stand_in.was_given_w |= strstr(options, " -w") != NULL;
    return is_bare && strstr(options, "-cl-kernel-arg-info") ? CL_BUILD_PROGRAM_FAILURE : outcome(__func__);
}

cl_int clGetProgramBuildInfo(cl_program program, cl_device_id id, cl_program_build_info name, QUERY) {
    const char *log = is_bare ? "ptxas application ptx input, line 9; fatal   : Parsing error near '}'"
                              : "the compiler's log";
    return ANSWER_TEXT(log);
}

cl_int clGetProgramInfo(cl_program program, cl_program_info name, QUERY) {
    static const char binary[] = "a binary";
    size_t sizes[STAND_IN_MOST] = {0}, own = stand_in.devices_before;
    sizes[own] = sizeof binary;
    if (name == CL_PROGRAM_BINARY_SIZES)
        return ANSWER_OR_FAIL(answer(sizes, (own + 1) * sizeof *sizes, room, out, out_bytes));
    if (name == CL_PROGRAM_BINARIES && room <= own * sizeof(void *))
        return CL_INVALID_VALUE;
    if (name == CL_PROGRAM_BINARIES)
        return ANSWER_OR_FAIL(answer(binary, sizeof binary, sizeof binary, ((void **)out)[own], NULL));
    return ANSWER_OR_FAIL(ANSWER_TEXT("step"));
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id *ids,
                                     const size_t *bytes, const unsigned char **binaries, cl_int *codes,
                                     cl_int *code) {
    stand_in.binary_loads++;
    *code = CL_INVALID_BINARY;
    bool is_whole = *bytes == sizeof "a binary" && memcmp(*binaries, "a binary", *bytes) == 0;
    return is_whole ? object_create(__func__, code) : NULL;
}

cl_int clGetKernelInfo(cl_kernel kernel, cl_kernel_info name, QUERY) {
    size_t count = stand_in.kernel_is_bare ? is_padded : STAND_IN_PARAMETERS + stand_in.constant_parameters;
    return ANSWER_OR_FAIL(ANSWER(cl_uint, (cl_uint)count));
}

cl_int clGetKernelArgInfo(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name, QUERY) {
    static const cl_uint spaces[] = {CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_ADDRESS_GLOBAL,
                                     CL_KERNEL_ARG_ADDRESS_CONSTANT, CL_KERNEL_ARG_ADDRESS_LOCAL,
                                     CL_KERNEL_ARG_ADDRESS_PRIVATE};
    if (outcome(__func__) != CL_SUCCESS)
        return stand_in.error;
    switch (name) {
    case CL_KERNEL_ARG_NAME: return ANSWER_TEXT("name");
    case CL_KERNEL_ARG_TYPE_NAME: return ANSWER_TEXT(index == 4 ? "struct state" : "float*");
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
        return ANSWER(cl_uint, spaces[index < STAND_IN_PARAMETERS ? index : 2]);
    case CL_KERNEL_ARG_ACCESS_QUALIFIER: return ANSWER(cl_uint, CL_KERNEL_ARG_ACCESS_NONE);
    default: return ANSWER(cl_kernel_arg_type_qualifier, index == 1 ? CL_KERNEL_ARG_TYPE_CONST : 0);
    }
}

/* Only the probe for sizes blocks. */
cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t bytes,
                           void *to, EVENTS) {
    if (!blocks)
        return command_enqueue(__func__, event);
    *(cl_uint *)to = STAND_IN_STRUCT_BYTES;
    return queue_drain(__func__);
}

cl_mem clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type, const void *region,
                         cl_int *code) {
    cl_buffer_region *part = &stand_in.parts[stand_in.part_count++ % STAND_IN_MOST];
    *part = *(const cl_buffer_region *)region;
    return object_create(__func__, code) ? (cl_mem)part : NULL;
}

#define TRANSFER_RECTANGLE(name, type)                                                                       \
    cl_int name(cl_command_queue queue, cl_mem buffer, cl_bool blocks, const size_t *origin,                 \
                const size_t *host_origin, const size_t *region, size_t pitch, size_t slice,                 \
                size_t host_pitch, size_t host_slice, type address, EVENTS) {                                \
        return command_enqueue(__func__, event);                                                             \
    }
TRANSFER_RECTANGLE(clEnqueueReadBufferRect, void *)
TRANSFER_RECTANGLE(clEnqueueWriteBufferRect, const void *)

cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_at, size_t to_at,
                           size_t bytes, EVENTS) {
    return command_enqueue(__func__, event);
}

/* A kernel's handle is its name. */
cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *code) {
    return object_create(__func__, code) ? (cl_kernel)name : NULL;
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id id, cl_kernel_work_group_info name, QUERY) {
    cl_int code = outcome(__func__);
    if (code != CL_SUCCESS)
        return code;
    size_t group_size = stand_in.kernel_group_size ? stand_in.kernel_group_size : 1024;
    return name == CL_KERNEL_WORK_GROUP_SIZE ? ANSWER(size_t, group_size) : ANSWER(cl_ulong, 0);
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t bytes, const void *value) {
    if (index < STAND_IN_MOST && value && bytes == sizeof(cl_mem))
        memcpy(&stand_in.buffers[index], value, bytes);
    return bytes ? outcome(__func__) : CL_INVALID_ARG_SIZE;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank, const size_t *offset,
                              const size_t *items, const size_t *group_size, EVENTS) {
    stand_in.launches++;
    stand_in.last_kernel = (const char *)kernel;
    stand_in.launched_items += *items;
    if (*items > stand_in.widest_launch)
        stand_in.widest_launch = *items;
    if (*group_size > stand_in.widest_group)
        stand_in.widest_group = *group_size;
    cl_int code =
        *items && *items % *group_size == 0 ? command_enqueue(__func__, event) : CL_INVALID_WORK_GROUP_SIZE;
    stand_in.steps += code == CL_SUCCESS && strcmp(stand_in.last_kernel, "step") == 0;
    return code;
}

cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                            size_t bytes, const void *from, EVENTS) {
    cl_int code = command_enqueue(__func__, event);
    if (blocks)
        stand_in.unflushed = 0;
    /* A blocking write has not always landed, so the plugin must take its event, to wait for. */
    return blocks && !event ? CL_INVALID_EVENT : code;
}

void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                         size_t offset, size_t bytes, EVENTS, cl_int *code) {
    return object_create(__func__, code) ? memalign(64, bytes) : NULL;
}

cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void *address, EVENTS) {
    free(address);
    return object_release();
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, EVENTS) {
    return command_enqueue(__func__, event);
}

/* A real driver might never run it after a failed event. */
cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, EVENTS) {
    if (*(cl_int *)*wait_list != CL_SUCCESS)
        abort();
    return command_enqueue(__func__, event);
}

cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, QUERY) {
    return ANSWER_OR_FAIL(ANSWER(cl_ulong, 0));
}

static cl_int event_state(cl_event event) {
    return *(cl_int *)event ? *(cl_int *)event : stand_in.event_state;
}

cl_int clGetEventInfo(cl_event event, cl_event_info name, QUERY) {
    return ANSWER_OR_FAIL(ANSWER(cl_int, event_state(event)));
}

cl_int clWaitForEvents(cl_uint count, const cl_event *awaited) {
    void *volatile room = malloc(1); /* so that it meets a shortage too */
    if (!room)
        return CL_OUT_OF_HOST_MEMORY;
    free(room);
    stand_in.waits++;
    stand_in.unflushed = 0;
    return event_state(*awaited) < 0 ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST : outcome(__func__);
}

cl_int clFlush(cl_command_queue queue) {
    return queue_drain(__func__);
}

cl_int clFinish(cl_command_queue queue) {
    return queue_drain(__func__);
}

#define RELEASE(name, type)                                                                                  \
    cl_int clRelease##name(type object) {                                                                    \
        return object_release();                                                                             \
    }
RELEASE(Event, cl_event)
RELEASE(Kernel, cl_kernel)
RELEASE(Program, cl_program)

#define RETAIN_AND_RELEASE(name, type)                                                                       \
    cl_int clRetain##name(type object) {                                                                     \
        cl_int code = CL_SUCCESS;                                                                            \
        object_create(__func__, &code);                                                                      \
        return code;                                                                                         \
    }                                                                                                        \
    RELEASE(name, type)
RETAIN_AND_RELEASE(CommandQueue, cl_command_queue)
RETAIN_AND_RELEASE(Context, cl_context)
RETAIN_AND_RELEASE(Device, cl_device_id)
RETAIN_AND_RELEASE(MemObject, cl_mem)

/* NOLINTEND(misc-unused-parameters) */

void (*stand_in_function(const char *name))(void) {
#define ENTRY(function) {"cl" #function, (void (*)(void))cl##function},
    const struct {
        const char *name;
        void (*function)(void);
    } entries[] = {DRIVER_FUNCTIONS(ENTRY)};
    for (size_t i = 0; i < sizeof entries / sizeof *entries; i++) {
        if (strcmp(name, entries[i].name) == 0)
            return entries[i].function;
    }
    return NULL;
}

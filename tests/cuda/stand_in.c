#include "stand_in.h"

#include <malloc.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { INVALID_VALUE = 1, NOT_FOUND = 500, PLAIN_SHARED_BYTES = 48 << 10 };

#define MEMORY_BYTES ((size_t)16 << 30)
#define AWAIT "griddepcontrol.wait"

struct stand_in stand_in = {.version = 12040,
                            .device_count = 1,
                            .pitch_bytes = INT32_MAX,
                            .units = 40,
                            .failure = RESULT_OUT_OF_MEMORY,
                            .function_threads = 1024,
                            .gpus = {{9, 0, 227 << 10}}};

struct CUctx_st {
    int gpu, retained;
};

/* A stream, an event or a module. */
typedef struct object {
    cu_context context;
    const char *ptx;
    unsigned number; /* of a user's module, whose image follows */
    size_t bytes;
    char image[];
} object;

struct CUfunc_st {
    const char *ptx;
    char name[64], target[8];
    unsigned threads, shared_bytes, module;
    bool awaits; /* the kernel before it */
    cu_context context;
};

static struct CUctx_st primaries[STAND_IN_DEVICES_MAX] = {{.gpu = 0}, {.gpu = 1}, {.gpu = 2}, {.gpu = 3}};
static _Thread_local cu_context current;
static _Thread_local unsigned capture_mode;

/* TSan would see a mutex, and take each call as ordered after the last, which hides the plugin's races. */
static atomic_flag is_busy = ATOMIC_FLAG_INIT;

typedef atomic_flag *held_flag;

static held_flag enter(void) {
    while (atomic_flag_test_and_set(&is_busy))
        sched_yield();
    return &is_busy;
}

static void leave(const held_flag *held) {
    atomic_flag_clear(*held);
    if (stand_in.yields)
        sched_yield();
}

/* No other thread is in the driver until the block ends. */
#define ALONE __attribute__((cleanup(leave), unused)) held_flag held = enter()

cu_context stand_in_own_context(int gpu) {
    static struct CUctx_st own[STAND_IN_DEVICES_MAX];
    own[gpu].gpu = gpu;
    return &own[gpu];
}

static cu_result injected(const char *function) {
    if (++stand_in.calls == stand_in.fail_at) {
        stand_in.sticky = stand_in.failure == RESULT_ILLEGAL_ADDRESS ? stand_in.failure : RESULT_OK;
        return stand_in.failure;
    }
    bool is_named = stand_in.failing && strcmp(stand_in.failing, function) == 0;
    return is_named && stand_in.held_bytes >= stand_in.failing_from_bytes ? stand_in.failure : RESULT_OK;
}

/* The default streams are the current context's. */
static cu_context context_of(const void *made) {
    return (uintptr_t)made <= STREAM_PER_THREAD ? current : ((const object *)made)->context;
}

static void note_unless_relaxed(void) {
    stand_in.captured += stand_in.capturing && capture_mode != CAPTURE_MODE_RELAXED;
}

/* `within`, if not NULL, is an object that must belong to the current context. */
static cu_result admitted(const char *function, const void *within) {
    if (!current || context_of(within) != current)
        return RESULT_INVALID_CONTEXT;
    stand_in.captured += within && within == stand_in.capturing;
    if (strstr(function, "Alloc") || strstr(function, "Synchronize") || strstr(function, "Query"))
        note_unless_relaxed();
    return stand_in.sticky ? stand_in.sticky : injected(function);
}

#define UNLESS(refusal, ...)                                                                                 \
    ALONE;                                                                                                   \
    cu_result result = (refusal);                                                                            \
    if (result == RESULT_OK) {                                                                               \
        __VA_ARGS__;                                                                                         \
    }                                                                                                        \
    return result
#define ANYWHERE(...) UNLESS(injected(__func__), __VA_ARGS__)
#define IN_CONTEXT(within, ...) UNLESS(admitted(__func__, within), __VA_ARGS__)

/* A test that refuses the host's allocations leaves memalign alone. */
static void *allocate(size_t bytes) {
    void *memory = memalign(_Alignof(max_align_t), bytes);
    if (!memory)
        abort();
    return memory;
}

static void *make(const char *ptx, size_t image_bytes) {
    object *made = allocate(sizeof *made + image_bytes);
    *made = (object){.context = current, .ptx = ptx, .bytes = image_bytes};
    stand_in.alive++;
    return made;
}

static cu_result destroy(void *made) {
    ALONE;
    if (context_of(made) != current)
        return RESULT_INVALID_CONTEXT;
    stand_in.alive--;
    free(made);
    return stand_in.sticky;
}

static int attribute(unsigned which, const stand_in_gpu *gpu) {
    switch (which) {
    case ATTRIBUTE_MAJOR: return gpu->major;
    case ATTRIBUTE_MINOR: return gpu->minor;
    case ATTRIBUTE_SHARED_BYTES: return gpu->shared_bytes;
    case ATTRIBUTE_PITCH: return stand_in.pitch_bytes;
    case ATTRIBUTE_COOPERATIVE: return gpu->major >= 6;
    case ATTRIBUTE_UNITS: return stand_in.units;
    default: return 1024;
    }
}

static char *row_of(const cu_copy_side *side, size_t row) {
    return (side->memory_type == MEMORY_HOST ? (char *)side->host : (char *)side->device) + row * side->pitch;
}

static cu_result copy_rows(const cu_copy_2d *copy) {
    if (copy->from.pitch > (size_t)stand_in.pitch_bytes || copy->to.pitch > (size_t)stand_in.pitch_bytes)
        return INVALID_VALUE;
    for (size_t row = 0; row < copy->rows; row++)
        memcpy(row_of(&copy->to, row), row_of(&copy->from, row), copy->row_bytes);
    return RESULT_OK;
}

static cu_function new_function(const char *name) {
    static struct CUfunc_st functions[512];
    static size_t used;
    cu_function function = &functions[used++ % (sizeof functions / sizeof *functions)];
    *function = (struct CUfunc_st){.shared_bytes = PLAIN_SHARED_BYTES, .context = current};
    snprintf(function->name, sizeof function->name, "%s", name);
    return function;
}

/* Reads the kernel's own limits from the PTX, so that a launcher that disagrees with it is caught. */
static cu_result find_kernel(cu_function *out, const char *ptx, const char *name) {
    char entry[80];
    snprintf(entry, sizeof entry, ".entry %s(", name);
    const char *text = strstr(ptx, entry), *target = strstr(ptx, ".target ") + strlen(".target ");
    if (!text)
        return NOT_FOUND;
    cu_function function = *out = new_function(name);
    snprintf(function->target, sizeof function->target, "%.*s", (int)strcspn(target, "\n"), target);
    function->ptx = ptx;
    const char *end = strstr(text, "\n}\n");
    function->awaits = memmem(text, end ? (size_t)(end - text) : strlen(text), AWAIT, strlen(AWAIT));
    function->threads = (unsigned)strtoul(strstr(text, ".maxntid") + strlen(".maxntid"), NULL, 10);
    return RESULT_OK;
}

static cu_result load_users(cu_module *out, const char *image, char *log, size_t log_bytes) {
    bool is_cubin = *image == '\x7f';
    cu_result result = is_cubin ? RESULT_OK : stand_in_assemble(image, log, log_bytes);
    if (result != RESULT_OK)
        return result;
    size_t bytes = stand_in_image_bytes(image);
    object *made = make(NULL, bytes);
    const char *shown = is_cubin ? "cubin" : image;
    free(stand_in.loaded);
    stand_in.loaded = memcpy(allocate(strlen(shown) + 1), shown, strlen(shown) + 1);
    made->number = ++stand_in.loads;
    memcpy(made->image, image, bytes);
    *out = (cu_module)made;
    return RESULT_OK;
}

static cu_result find_symbol(const object *module, const char *name) {
    return memmem(module->image, module->bytes, name, strlen(name)) ? RESULT_OK : NOT_FOUND;
}

static cu_result find_function(cu_function *out, const object *module, const char *name) {
    if (!module->number)
        return find_kernel(out, module->ptx, name);
    *out = new_function(name);
    (*out)->module = module->number;
    (*out)->threads = (unsigned)stand_in.function_threads;
    (*out)->shared_bytes -= (unsigned)stand_in.static_bytes;
    return find_symbol(module, name);
}

static void record(cu_function function, const unsigned sizes[6], unsigned shared_bytes, void **arguments) {
    stand_in.launched.module = function->module;
    memcpy(stand_in.launched.grid, sizes, sizeof stand_in.launched.grid);
    memcpy(stand_in.launched.block, sizes + 3, sizeof stand_in.launched.block);
    stand_in.launched.shared_bytes = shared_bytes;
    memset(stand_in.launched.arguments, 0, sizeof stand_in.launched.arguments);
    for (size_t i = 0; function->module && i < STAND_IN_ARGUMENTS_MAX && stand_in.argument_bytes[i]; i++)
        memcpy(stand_in.launched.arguments[i], arguments[i], stand_in.argument_bytes[i]);
}

static cu_result opt_in(cu_function function, int bytes) {
    if (bytes + (function->module ? stand_in.static_bytes : 0) > stand_in.gpus[current->gpu].shared_bytes)
        return INVALID_VALUE;
    function->shared_bytes = (unsigned)bytes;
    return RESULT_OK;
}

static cu_result launch(cu_function function, unsigned blocks, unsigned threads, unsigned shared_bytes) {
    if (function->context != current || blocks == 0 || blocks > INT32_MAX || threads == 0 ||
        threads > function->threads || shared_bytes > function->shared_bytes)
        return INVALID_VALUE;
    stand_in.launches++;
    if (stand_in.while_launching)
        stand_in.while_launching(function->ptx, function->name);
    size_t used = strlen(stand_in.history);
    snprintf(stand_in.history + used, sizeof stand_in.history - used, "%s.%s ", function->name,
             function->target);
    stand_in.launched.blocks = blocks;
    memcpy(stand_in.launched.name, function->name, sizeof function->name);
    memcpy(stand_in.launched.target, function->target, sizeof function->target);
    return RESULT_OK;
}

/* The limits that the Driver API reference gives for a tiled map. */
static cu_result check_map(const void *map, unsigned type, uint32_t rank, const void *address,
                           const uint64_t *extents, const uint64_t *strides, const uint32_t *box,
                           unsigned swizzle) {
    bool valid = (uintptr_t)map % 64 == 0 && (uintptr_t)address % 16 == 0 &&
                 box[0] * (type == MAP_16_BITS ? 2 : 4) <= (swizzle == MAP_SWIZZLE_128 ? 128U : 64U);
    for (uint32_t i = 0; i < rank; i++)
        valid &= extents[i] > 0 && extents[i] <= UINT64_C(1) << 32 && box[i] > 0 && box[i] <= 256 &&
                 (i == 0 || (strides[i - 1] % 16 == 0 && strides[i - 1] < UINT64_C(1) << 40));
    return valid ? RESULT_OK : INVALID_VALUE;
}

/* The driver's signatures are not ours to trim, and one line for each reads as the table that it is. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */
/* clang-format off */
cu_result cuInit(unsigned flags) { ALONE; return injected(__func__); }
cu_result cuDriverGetVersion(int *out) { ANYWHERE(*out = stand_in.version); }
cu_result cuGetErrorString(cu_result error, const char **out) { *out = "as staged"; return RESULT_OK; }
cu_result cuDeviceGetCount(int *out) { ANYWHERE(*out = stand_in.device_count); }
cu_result cuDeviceGet(int *out, int ordinal) { ANYWHERE(*out = ordinal); }
cu_result cuDeviceGetName(char *out, int size, int gpu) { ANYWHERE(snprintf(out, size, "Stand-in GPU")); }
cu_result cuDeviceGetUuid_v2(cu_uuid *out, int gpu) { ANYWHERE(memset(out, gpu + 1, sizeof *out)); }
cu_result cuDeviceGetAttribute(int *out, unsigned which, int gpu) {
    ANYWHERE(*out = attribute(which, &stand_in.gpus[gpu]));
}
cu_result cuDeviceTotalMem_v2(size_t *out, int gpu) { ANYWHERE(*out = MEMORY_BYTES); }
cu_result cuDevicePrimaryCtxRetain(cu_context *out, int gpu) {
    ANYWHERE(*out = &primaries[gpu]; primaries[gpu].retained++; stand_in.alive++);
}
cu_result cuDevicePrimaryCtxRelease_v2(int gpu) { ALONE; primaries[gpu].retained--; stand_in.alive--; return stand_in.sticky; }
cu_result cuDevicePrimaryCtxGetState(int gpu, unsigned *flags, int *is_active) {
    ANYWHERE(*flags = 0; *is_active = primaries[gpu].retained > 0);
}
cu_result cuCtxGetDevice(int *out) { IN_CONTEXT(NULL, *out = current->gpu); }
cu_result cuCtxGetCurrent(cu_context *out) { *out = current; return RESULT_OK; }
cu_result cuCtxSetCurrent(cu_context context) { ALONE; current = context; stand_in.switches++; return RESULT_OK; }

cu_result cuMemAlloc_v2(cu_address *out, size_t bytes) {
    IN_CONTEXT(NULL, *out = stand_in_map((stand_in_memory){.bytes = bytes, .context = current, .gpu = current->gpu}));
}
cu_result cuMemFree_v2(cu_address address) { ALONE; note_unless_relaxed(); stand_in_unmap(address); return stand_in.sticky; }
cu_result cuMemHostAlloc(void **out, size_t bytes, unsigned flags) {
    IN_CONTEXT(NULL, *out = (void *)stand_in_map((stand_in_memory){.bytes = bytes, .context = current, .is_host = true}));
}
cu_result cuMemFreeHost(void *address) { return cuMemFree_v2((uintptr_t)address); }
cu_result cuMemGetInfo_v2(size_t *free_bytes, size_t *bytes) {
    bool is_full = stand_in.failing_from_bytes && stand_in.held_bytes >= stand_in.failing_from_bytes;
    IN_CONTEXT(NULL, *bytes = MEMORY_BYTES; *free_bytes = is_full ? 0 : MEMORY_BYTES - stand_in.held_bytes);
}
cu_result cuMemGetAddressRange_v2(cu_address *start, size_t *bytes, cu_address address) {
    const stand_in_memory *found = stand_in_find(address);
    IN_CONTEXT(NULL, if (!found) return NOT_FOUND; *start = found->start; *bytes = found->bytes);
}
cu_result cuPointerGetAttribute(void *out, unsigned which, cu_address address) {
    IN_CONTEXT(NULL, result = stand_in_describe(address, which, out) ? RESULT_OK : INVALID_VALUE);
}
cu_result cuPointerGetAttributes(unsigned count, unsigned *which, void **out, cu_address address) {
    IN_CONTEXT(NULL, for (unsigned i = 0; i < count; i++) stand_in_describe(address, which[i], out[i]));
}
cu_result cuMemcpyHtoDAsync_v2(cu_address to, const void *from, size_t bytes, cu_stream stream) {
    IN_CONTEXT(stream, memcpy((void *)to, from, bytes));
}
cu_result cuMemcpyDtoHAsync_v2(void *to, cu_address from, size_t bytes, cu_stream stream) {
    IN_CONTEXT(stream, memcpy(to, (void *)from, bytes));
}
cu_result cuMemcpyDtoDAsync_v2(cu_address to, cu_address from, size_t bytes, cu_stream stream) {
    IN_CONTEXT(stream, memcpy((void *)to, (void *)from, bytes));
}
cu_result cuMemcpy2DAsync_v2(const cu_copy_2d *copy, cu_stream stream) {
    IN_CONTEXT(stream, result = copy_rows(copy));
}
cu_result cuMemsetD8Async(cu_address to, unsigned char value, size_t bytes, cu_stream stream) {
    IN_CONTEXT(stream, memset((void *)to, value, bytes));
}

cu_result cuStreamCreate(cu_stream *out, unsigned flags) { IN_CONTEXT(NULL, *out = make(NULL, 0)); }
cu_result cuStreamDestroy_v2(cu_stream stream) { return destroy(stream); }
cu_result cuStreamGetCtx(cu_stream stream, cu_context *out) { IN_CONTEXT(NULL, *out = context_of(stream)); }
cu_result cuStreamIsCapturing(cu_stream stream, unsigned *out) { IN_CONTEXT(NULL, *out = stream && stream == stand_in.capturing); }
cu_result cuStreamSynchronize(cu_stream stream) { ALONE; return admitted(__func__, stream); }
cu_result cuStreamWaitEvent(cu_stream stream, cu_event event, unsigned flags) { ALONE; return admitted(__func__, stream); }
cu_result cuThreadExchangeStreamCaptureMode(unsigned *mode) {
    unsigned before = capture_mode;
    capture_mode = *mode;
    *mode = before;
    return RESULT_OK;
}
cu_result cuEventCreate(cu_event *out, unsigned flags) { IN_CONTEXT(NULL, *out = make(NULL, 0)); }
cu_result cuEventDestroy_v2(cu_event event) { return destroy(event); }
cu_result cuEventRecord(cu_event event, cu_stream stream) { ALONE; return admitted(__func__, stream); }
cu_result cuEventSynchronize(cu_event event) { ALONE; return admitted(__func__, event); }
cu_result cuEventQuery(cu_event event) { ALONE; return admitted(__func__, event); }
cu_result cuEventElapsedTime(float *out, cu_event start, cu_event end) { IN_CONTEXT(end, *out = 250); }

cu_result cuModuleLoadData(cu_module *out, const void *ptx) { IN_CONTEXT(NULL, *out = make(ptx, 0); stand_in.own_loads++); }
cu_result cuModuleLoadDataEx(cu_module *out, const void *image, unsigned count, unsigned *options, void **values) {
    bool has_log = count == 2 && options[0] == JIT_ERROR_LOG && options[1] == JIT_ERROR_LOG_BYTES;
    IN_CONTEXT(NULL, result = has_log ? load_users(out, image, values[0], (size_t)values[1]) : INVALID_VALUE);
}
cu_result cuModuleUnload(cu_module module) { return destroy(module); }
cu_result cuModuleGetFunction(cu_function *out, cu_module module, const char *name) {
    IN_CONTEXT(module, result = find_function(out, (object *)module, name));
}
cu_result cuModuleGetGlobal_v2(cu_address *out, size_t *bytes, cu_module module, const char *name) {
    IN_CONTEXT(module, *out = STAND_IN_VARIABLE(((object *)module)->number); *bytes = 4;
               result = find_symbol((object *)module, name));
}
cu_result cuFuncGetAttribute(int *out, unsigned which, cu_function function) {
    IN_CONTEXT(NULL, *out = which == FUNCTION_THREADS ? (int)function->threads : stand_in.static_bytes);
}
cu_result cuFuncSetAttribute(cu_function function, unsigned which, int value) {
    IN_CONTEXT(NULL, result = opt_in(function, value));
}
cu_result cuLaunchKernel(cu_function function, unsigned blocks, unsigned y, unsigned z, unsigned threads,
                         unsigned ty, unsigned tz, unsigned shared, cu_stream stream, void **args, void **more) {
    IN_CONTEXT(stream, record(function, (unsigned[]){blocks, y, z, threads, ty, tz}, shared, args);
               result = y > 65535 || z > 65535 || tz > 64 ? INVALID_VALUE
                                                          : launch(function, blocks, threads * ty * tz, shared));
}
cu_result cuLaunchCooperativeKernel(cu_function function, unsigned blocks, unsigned y, unsigned z,
                                    unsigned threads, unsigned ty, unsigned tz, unsigned shared,
                                    cu_stream stream, void **args) {
    IN_CONTEXT(stream, result = blocks > (unsigned)stand_in.units ? RESULT_NOT_RESIDENT : launch(function, blocks, threads, shared));
}
cu_result cuLaunchKernelEx(const cu_launch *grid, cu_function function, void **args, void **more) {
    IN_CONTEXT(grid->stream, result = !function->awaits ? INVALID_VALUE : launch(function, grid->grid[0], grid->block[0], grid->shared_bytes));
}
cu_result cuTensorMapEncodeTiled(cu_tensor_map *map, unsigned type, uint32_t rank, void *address,
                                 const uint64_t *extents, const uint64_t *strides, const uint32_t *box,
                                 const uint32_t *steps, unsigned interleave, unsigned swizzle, unsigned fetch,
                                 unsigned fill) {
    IN_CONTEXT(NULL, result = check_map(map, type, rank, address, extents, strides, box, swizzle));
}
/* clang-format on */
/* NOLINTEND(misc-unused-parameters) */

/* The sample kernel, loaded and launched with the CUDA Driver API. Like the plugin, it needs no toolkit. */
#include "backends/cuda/driver_api.h"
#include "tools/peers/peer.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct CUlinkState_st *cu_link;
enum { LINK_INPUT_PTX = 1 };

#define LINK_FUNCTIONS(X)                                                                                    \
    X(cuLinkCreate_v2, unsigned, unsigned *, void **, cu_link *)                                             \
    X(cuLinkAddData_v2, cu_link, unsigned, void *, size_t, const char *, unsigned, unsigned *, void **)      \
    X(cuLinkComplete, cu_link, void **, size_t *)                                                            \
    X(cuLinkDestroy, cu_link)

#define MEMBER(symbol, ...) cu_result (*symbol)(__VA_ARGS__);
static struct { DRIVER_FUNCTIONS(MEMBER) } driver;
static struct { LINK_FUNCTIONS(MEMBER) } linker;

static struct {
    const weft_device_info *device;
    int gpu;
    cu_context context;
    cu_stream stream;
    cu_module module;
    cu_function function;
    cu_address operands[BENCH_OPERANDS];
} state;

static bench_status check(cu_result result, const char *call) {
    return result == RESULT_OK ? BENCH_OK : bench_fail(BENCH_ERROR, "%s: CUDA error %u", call, result);
}

#define CALL(table, function, ...)                                                                           \
    ((table).function ? check((table).function(__VA_ARGS__), #function)                                      \
                      : bench_fail(BENCH_UNSUPPORTED, "libcuda.so.1 lacks " #function))

/* Weft has started the driver, and its selector ends with the driver's own ordinal. Both use the primary
 * context, so that neither has to switch. */
static bench_status open_peer(const weft_device_info *device, char version[PEER_VERSION_BYTES]) {
    snprintf(version, PEER_VERSION_BYTES, "cuLaunchKernel, cuModuleLoadData");
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return bench_fail(BENCH_UNSUPPORTED, "%s", dlerror());
#define BIND_DRIVER(symbol, ...) *(void **)&driver.symbol = dlsym(library, #symbol);
#define BIND_LINKER(symbol, ...) *(void **)&linker.symbol = dlsym(library, #symbol);
    DRIVER_FUNCTIONS(BIND_DRIVER)
    LINK_FUNCTIONS(BIND_LINKER)

    state.device = device;
    int ordinal = (int)strtol(strchr(device->selector, ':') + 1, NULL, 10);
    bench_status status = CALL(driver, cuDeviceGet, &state.gpu, ordinal);
    if (status == BENCH_OK)
        status = CALL(driver, cuDevicePrimaryCtxRetain, &state.context, state.gpu);
    if (status == BENCH_OK)
        status = CALL(driver, cuCtxSetCurrent, state.context);
    return status != BENCH_OK ? status : CALL(driver, cuStreamCreate, &state.stream, STREAM_NON_BLOCKING);
}

static void unload_module(void) {
    if (state.module)
        driver.cuModuleUnload(state.module);
    state.module = NULL;
}

static void close_peer(void) {
    unload_module();
    if (state.stream)
        driver.cuStreamDestroy_v2(state.stream);
    if (state.context)
        driver.cuDevicePrimaryCtxRelease_v2(state.gpu);
}

static bench_status assemble(const scratch_path *file) {
    char *ptx = NULL;
    void *cubin = NULL; /* the link's */
    size_t bytes = 0;
    cu_link link = NULL;
    bench_status status = scratch_read(file, &ptx, &bytes);
    if (status == BENCH_OK)
        status = CALL(linker, cuLinkCreate_v2, 0, NULL, NULL, &link);
    if (status == BENCH_OK)
        status =
            CALL(linker, cuLinkAddData_v2, link, LINK_INPUT_PTX, ptx, bytes + 1, "sample", 0, NULL, NULL);
    if (status == BENCH_OK)
        status = CALL(linker, cuLinkComplete, link, &cubin, &bytes);
    if (status == BENCH_OK)
        status = scratch_write(file, cubin, bytes);
    if (link)
        linker.cuLinkDestroy(link);
    free(ptx);
    return status;
}

/* Gives what each language's compiler can: PTX from clang, and from NVRTC a cubin, which loads faster. */
static bench_status compile(const sample *source, const scratch_path *folder, const scratch_path *output) {
    if (source->language == WEFT_PTX)
        return scratch_write(output, source->text, strlen(source->text));
    scratch_path input = scratch_join(folder, source->file);
    bench_status status = scratch_write(&input, source->text, strlen(source->text));
    if (status == BENCH_OK)
        status = bench_check(weft_compile(input.text, NULL, NULL, state.device->architecture, output->text));
    return status == BENCH_OK && source->language == WEFT_CUDA_C ? assemble(output) : status;
}

static bench_status load_code(const char *code, size_t bytes) {
    (void)bytes;
    unload_module();
    bench_status status = CALL(driver, cuModuleLoadData, &state.module, code);
    if (status != BENCH_OK)
        return status;
    return CALL(driver, cuModuleGetFunction, &state.function, state.module, SAMPLE_KERNEL);
}

static bench_status finish(const bench_work *work) {
    (void)work;
    return CALL(driver, cuStreamSynchronize, state.stream);
}

static bench_status load(const bench_work *work, const bench_data *data) {
    bench_status status = BENCH_OK;
    for (bench_operand operand = BENCH_A; operand <= BENCH_OUT && status == BENCH_OK; operand++) {
        size_t bytes = bench_work_bytes(work, operand);
        status = CALL(driver, cuMemAlloc_v2, &state.operands[operand], bytes);
        if (status == BENCH_OK && operand != BENCH_OUT)
            status = CALL(driver, cuMemcpyHtoDAsync_v2, state.operands[operand], data->arrays[operand], bytes,
                          state.stream);
    }
    return status != BENCH_OK ? status : finish(work);
}

static bench_status start(const bench_work *work) {
    unsigned count = (unsigned)work->n;
    void *args[] = {&state.operands[BENCH_A], &state.operands[BENCH_B], &state.operands[BENCH_OUT], &count};
    return CALL(driver, cuLaunchKernel, state.function, count / SAMPLE_GROUP, 1, 1, SAMPLE_GROUP, 1, 1, 0,
                state.stream, args, NULL);
}

/* With every bit set, a float is a NaN. */
static bench_status poison(const bench_work *work) {
    return CALL(driver, cuMemsetD8Async, state.operands[BENCH_OUT], 0xff, bench_work_bytes(work, BENCH_OUT),
                state.stream);
}

static bench_status download(const bench_work *work, void *out) {
    bench_status status = CALL(driver, cuMemcpyDtoHAsync_v2, out, state.operands[BENCH_OUT],
                               bench_work_bytes(work, BENCH_OUT), state.stream);
    return status != BENCH_OK ? status : finish(work);
}

static void unload(void) {
    for (size_t i = 0; i < BENCH_OPERANDS; i++) {
        if (state.operands[i])
            driver.cuMemFree_v2(state.operands[i]);
        state.operands[i] = 0;
    }
}

const peer_table peer_module = {
    .open = open_peer,
    .close = close_peer,
    .runner = {load, start, finish, poison, download, unload},
    .compile = compile,
    .load_code = load_code,
    .assemble = assemble,
};

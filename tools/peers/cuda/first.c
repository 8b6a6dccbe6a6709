/* The least that a program does to get a sum from the CUDA Driver API: one small cubin, one allocation, and
 * the default stream. */
#include "backends/cuda/driver_api.h"
#include "tools/peers/first_result.h"
#include "tools/peers/sample.h"

#include <dlfcn.h>
#include <err.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#define POINTER_TYPE(symbol, ...) typedef cu_result (*symbol##_pointer)(__VA_ARGS__);
DRIVER_FUNCTIONS(POINTER_TYPE)
POINTER_TYPE(cuModuleLoad, cu_module *, const char *)

static void *library;

static void (*find(const char *symbol))(void) {
    void (*function)(void) = NULL;
    *(void **)&function = dlsym(library, symbol);
    if (!function)
        errx(EXIT_FAILURE, "libcuda.so.1 lacks %s", symbol);
    return function;
}

static void check(cu_result result, const char *call) {
    if (result != RESULT_OK)
        errx(EXIT_FAILURE, "%s: CUDA error %u", call, result);
}

#define CALL(symbol, ...) check(((symbol##_pointer)find(#symbol))(__VA_ARGS__), #symbol)

int main(int argc, char **argv) {
    static float inputs[2][FIRST_COUNT], sum[FIRST_COUNT];
    if (argc != 3 || recv(STDIN_FILENO, inputs, sizeof inputs, MSG_WAITALL) != sizeof inputs)
        errx(EXIT_FAILURE, "this program is for weft-peers --set calls");
    library = dlopen("libcuda.so.1", RTLD_LAZY);
    if (!library)
        errx(EXIT_FAILURE, "%s", dlerror());

    int gpu = 0;
    cu_context context = NULL;
    cu_module module = NULL;
    cu_function kernel = NULL;
    CALL(cuInit, 0);
    CALL(cuDeviceGet, &gpu, (int)strtol(argv[1], NULL, 10));
    CALL(cuDevicePrimaryCtxRetain, &context, gpu);
    CALL(cuCtxSetCurrent, context);
    CALL(cuModuleLoad, &module, argv[2]);
    CALL(cuModuleGetFunction, &kernel, module, SAMPLE_KERNEL);

    cu_address a = 0;
    CALL(cuMemAlloc_v2, &a, sizeof inputs + sizeof sum);
    cu_address b = a + sizeof sum, out = b + sizeof sum;
    unsigned count = FIRST_COUNT;
    void *args[] = {&a, &b, &out, &count};
    CALL(cuMemcpyHtoDAsync_v2, a, inputs, sizeof inputs, NULL);
    CALL(cuLaunchKernel, kernel, count / SAMPLE_GROUP, 1, 1, SAMPLE_GROUP, 1, 1, 0, NULL, args, NULL);
    CALL(cuMemcpyDtoHAsync_v2, sum, out, sizeof sum, NULL);
    CALL(cuStreamSynchronize, NULL);
    return write(STDIN_FILENO, sum, sizeof sum) == sizeof sum ? EXIT_SUCCESS : EXIT_FAILURE;
}

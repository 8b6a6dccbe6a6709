#include "backends/cuda/driver.h"

struct driver driver;

static bool is_sticky(cu_result result) {
    switch (result) {
    case RESULT_SHUT_DOWN:
    case RESULT_ECC:
    case RESULT_NVLINK:
    case RESULT_ILLEGAL_ADDRESS:
    case RESULT_TIMEOUT:
    case RESULT_CONTEXT_DESTROYED:
    case RESULT_ASSERT:
    case RESULT_EXTERNAL_DEVICE: return true;
    default: return result >= RESULT_FIRST_EXCEPTION && result <= RESULT_LAST_EXCEPTION;
    }
}

weft_status driver_failure(const char *function, cu_result result) {
    const char *text = NULL;
    if (driver.cuGetErrorString(result, &text) != RESULT_OK || !text)
        text = "unknown";
    if (result == RESULT_OUT_OF_MEMORY)
        return host->fail(WEFT_OUT_OF_MEMORY, "%s ran out of memory; release buffers and trim the device",
                          function);
    if (is_sticky(result))
        return host->fail(
            WEFT_DEVICE_LOST,
            "%s gave CUDA error %u (%s), and the GPU is lost; restart the program to use it again", function,
            result, text);
    return host->fail(WEFT_DRIVER_ERROR, "%s gave CUDA error %u (%s); check the driver with nvidia-smi",
                      function, result, text);
}

/* Gives the first required symbol that the library lacks, or NULL. */
static const char *bind_functions(void *library) {
    const char *missing = NULL;
#define DRIVER_BIND(symbol, ...)                                                                             \
    driver.symbol = (cu_result(*)(__VA_ARGS__))host->library_function(library, #symbol);                     \
    missing = missing || driver.symbol ? missing : #symbol;
    DRIVER_HOPPER_FUNCTIONS(DRIVER_BIND)
    driver.has_hopper_functions = !missing;
    missing = NULL;
    DRIVER_FUNCTIONS(DRIVER_BIND)
    return missing;
}

weft_status driver_start(void) {
    /* The bare libcuda.so comes only with the toolkit. */
    void *library = NULL;
    if (host->library_open("libcuda.so.1", &library) != WEFT_OK)
        return host->fail(WEFT_NOT_FOUND,
                          "libcuda.so.1 does not load; for an NVIDIA GPU, install its driver");
    const char *missing = bind_functions(library);
    if (missing)
        return host->fail(WEFT_UNSUPPORTED, "libcuda.so.1 lacks %s; install NVIDIA driver 525 or newer",
                          missing);

    cu_result result = driver.cuInit(0);
    if (result == RESULT_STUB)
        return host->fail(WEFT_NOT_FOUND, "libcuda.so.1 is the toolkit's stub (CUDA error 34), not a driver; "
                                          "take the stubs folder out of LD_LIBRARY_PATH");
    if (result == RESULT_NO_DEVICE)
        return host->fail(WEFT_NOT_FOUND, "the NVIDIA driver sees no GPU; check nvidia-smi and "
                                          "CUDA_VISIBLE_DEVICES");
    TRY(driver_status("cuInit", result));
    int version = 0;
    TRY(DRIVER_QUERY(cuDriverGetVersion, &version));
    driver.major = version / 1000;
    driver.minor = version % 1000 / 10;
    return WEFT_OK;
}

static _Thread_local struct {
    cu_context displaced;
    cu_result refusal;
} thread;

bool context_enter(cu_context context) {
    cu_context current = NULL;
    cu_result result = driver.cuCtxGetCurrent(&current);
    if (result == RESULT_OK && current != context)
        result = driver.cuCtxSetCurrent(context);
    thread.displaced = current == context ? NULL : current;
    thread.refusal = result;
    return result == RESULT_OK;
}

cu_result context_leave(cu_result result) {
    /* If the caller's context has gone meanwhile, that is no failure of the call that was made. */
    if (thread.displaced)
        (void)driver.cuCtxSetCurrent(thread.displaced);
    return result;
}

cu_result context_refusal(void) {
    return thread.refusal;
}

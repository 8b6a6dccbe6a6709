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
    case RESULT_CONTAINED:
    case RESULT_TENSOR_LEAK:
    case RESULT_MPS_TERMINATED:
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
    if (result >= RESULT_FIRST_CAPTURE && result <= RESULT_LAST_CAPTURE)
        return host->fail(WEFT_UNSUPPORTED,
                          "%s gave CUDA error %u (%s), since a CUDA graph is being captured; make this call "
                          "before or after the capture",
                          function, result, text);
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
    weft_status opened = host->library_open("libcuda.so.1", &library);
    if (opened == WEFT_OUT_OF_MEMORY)
        return opened;
    if (opened != WEFT_OK)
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
    if (result == RESULT_NOT_STARTED)
        return host->fail(WEFT_DEVICE_LOST, "cuInit gave CUDA error 3, as it does when the driver started "
                                            "before this process was forked; fork before any use of CUDA");
    TRY(driver_status("cuInit", result));
    int version = 0;
    TRY(DRIVER_QUERY(cuDriverGetVersion, &version));
    driver.major = version / 1000;
    driver.minor = version % 1000 / 10;
    return WEFT_OK;
}

bool context_is_full(const device_context *context) {
    enum { FULL_WITHIN_BYTES = 16 << 20 };
    size_t free_bytes = 0, bytes = 0;
    return CONTEXT_RESULT(context, cuMemGetInfo_v2, &free_bytes, &bytes) == RESULT_OK &&
           free_bytes < FULL_WITHIN_BYTES;
}

weft_status context_failure(const device_context *context, const char *function, cu_result result) {
    bool is_full = result == RESULT_UNKNOWN && context_is_full(context);
    return driver_failure(function, is_full ? RESULT_OUT_OF_MEMORY : result);
}

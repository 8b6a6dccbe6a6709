/* Loading libcuda, calling it in the right context, and turning its results into statuses. */
#ifndef BACKENDS_CUDA_DRIVER_H
#define BACKENDS_CUDA_DRIVER_H

#include <weft/backend.h>

#include "backends/cuda/driver_api.h"

extern const weft_host *host;
extern const weft_backend cuda_backend;

#define DRIVER_MEMBER(symbol, ...) cu_result (*symbol)(__VA_ARGS__);
extern struct driver {
    DRIVER_FUNCTIONS(DRIVER_MEMBER)
    DRIVER_HOPPER_FUNCTIONS(DRIVER_MEMBER)
    bool has_hopper_functions;
    int major, minor; /* the CUDA version that it supports */
} driver;

weft_status driver_start(void);

__attribute__((cold)) weft_status driver_failure(const char *function, cu_result result);

static inline weft_status no_memory(const char *purpose) {
    (void)host->fail(WEFT_OUT_OF_MEMORY, "no host memory for %s; free some", purpose);
    return WEFT_OUT_OF_MEMORY;
}

static inline weft_status driver_status(const char *function, cu_result result) {
    return result == RESULT_OK ? WEFT_OK : driver_failure(function, result);
}

/* The current context belongs to the thread. A caller that had another gets it back; one that had none
 * keeps ours, which spares its next call the switch. These do not nest. */
__attribute__((cold)) bool context_enter(cu_context context);
cu_result context_leave(cu_result result);
cu_result context_refusal(void); /* why context_enter failed */

static inline bool context_is_current(cu_context context) {
    cu_context current = NULL;
    return driver.cuCtxGetCurrent(&current) == RESULT_OK && current == context;
}

/* A driver call in a device's context, giving the driver's result or a status. */
#define DRIVER_RESULT(device, function, ...)                                                                 \
    (context_is_current((device)->context) ? driver.function(__VA_ARGS__)                                    \
     : context_enter((device)->context)    ? context_leave(driver.function(__VA_ARGS__))                     \
                                           : context_refusal())
#define DRIVER_CALL(device, function, ...)                                                                   \
    driver_status(#function, DRIVER_RESULT(device, function, __VA_ARGS__))

/* A driver call that needs no context. */
#define DRIVER_QUERY(function, ...) driver_status(#function, driver.function(__VA_ARGS__))

#define TRY(expression)                                                                                      \
    do {                                                                                                     \
        weft_status tried = (expression);                                                                    \
        if (tried != WEFT_OK)                                                                                \
            return tried;                                                                                    \
    } while (0)

#endif

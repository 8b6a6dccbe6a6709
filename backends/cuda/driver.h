/* Loading libcuda, calling it in the right context, and turning its results into statuses. */
#ifndef BACKENDS_CUDA_DRIVER_H
#define BACKENDS_CUDA_DRIVER_H

#include "backends/cuda/driver_api.h"
#include "common/host.h"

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

static inline weft_status driver_status(const char *function, cu_result result) {
    return result == RESULT_OK ? WEFT_OK : driver_failure(function, result);
}

typedef struct device_context {
    cu_context handle;
    bool is_wrapped; /* or else it is the primary one, which cuBLAS and PyTorch use too */
} device_context;

typedef struct context_visit {
    cu_context displaced;
    cu_result result;
    bool restores;
} context_visit;

/* The current context belongs to the thread. A caller that had another gets it back. One that had none
 * keeps a primary one, which spares its next call the switch, but not one that its owner may destroy. */
static inline context_visit context_enter(const device_context *context) {
    context_visit visit = {0};
    visit.result = driver.cuCtxGetCurrent(&visit.displaced);
    if (visit.result == RESULT_OK && visit.displaced != context->handle) {
        visit.result = driver.cuCtxSetCurrent(context->handle);
        visit.restores = visit.result == RESULT_OK && (visit.displaced || context->is_wrapped);
    }
    return visit;
}

/* If the caller's context has gone meanwhile, that is no failure of the call that was made. */
static inline cu_result context_leave(const context_visit *visit, cu_result result) {
    if (visit->restores)
        (void)driver.cuCtxSetCurrent(visit->displaced);
    return result;
}

/* Whether too little memory is left for the driver's own needs. */
bool context_is_full(const device_context *context);

/* As driver_failure and driver_status, for a call that was made in that context. */
__attribute__((cold)) weft_status context_failure(const device_context *context, const char *function,
                                                  cu_result result);

static inline weft_status context_status(const device_context *context, const char *function,
                                         cu_result result) {
    return result == RESULT_OK ? WEFT_OK : context_failure(context, function, result);
}

/* The visit is on the stack: a plugin's thread-local variables end the process if there is no memory for
 * them. */
#define CONTEXT_RESULT(context, function, ...)                                                               \
    __extension__({                                                                                          \
        context_visit visit = context_enter(context);                                                        \
        context_leave(&visit, visit.result == RESULT_OK ? driver.function(__VA_ARGS__) : visit.result);      \
    })

/* A driver call in a device's context, giving the driver's result or a status. To allocate, free or wait
 * would spoil any graph that another library is capturing, unless the thread has declared that it is no part
 * of one. */
#define DRIVER_RESULT(device, function, ...)                                                                 \
    __extension__({                                                                                          \
        unsigned mode = CAPTURE_MODE_RELAXED;                                                                \
        bool is_relaxed = driver.cuThreadExchangeStreamCaptureMode(&mode) == RESULT_OK;                      \
        cu_result relaxed_result = CONTEXT_RESULT(&(device)->context, function, __VA_ARGS__);                \
        if (is_relaxed)                                                                                      \
            (void)driver.cuThreadExchangeStreamCaptureMode(&mode);                                           \
        relaxed_result;                                                                                      \
    })
#define DRIVER_CALL(device, function, ...)                                                                   \
    context_status(&(device)->context, #function, DRIVER_RESULT(device, function, __VA_ARGS__))

/* A quicker DRIVER_CALL, for one that only puts work into a stream. */
#define DRIVER_ENQUEUE(device, function, ...)                                                                \
    context_status(&(device)->context, #function, CONTEXT_RESULT(&(device)->context, function, __VA_ARGS__))

/* A driver call that needs no context. */
#define DRIVER_QUERY(function, ...) driver_status(#function, driver.function(__VA_ARGS__))

#endif

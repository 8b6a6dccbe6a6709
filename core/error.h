/* A failure is first only pending, since the call may yet recover. It reaches weft_last_error when a
 * public function returns it through error_publish. */
#ifndef CORE_ERROR_H
#define CORE_ERROR_H

#include <weft/status.h>

#include "common/try.h"

#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))

/* The arguments may include error_pending(). Being cold moves the callers' failures out of their way. */
__attribute__((cold)) void error_set(const char *format, ...) PRINTF_LIKE(1);
__attribute__((cold)) void error_append(const char *format, ...) PRINTF_LIKE(1);
weft_status error_fail(weft_status status, const char *format, ...) PRINTF_LIKE(2);
const char *error_pending(void);
void error_clear(void);

enum { ERROR_BYTES = 8192 /* room for the start of a compiler's log */ };

/* Around work whose own failures are not reported, and must not replace the pending one. */
typedef struct error_kept {
    char text[ERROR_BYTES];
} error_kept;
void error_set_aside(error_kept *out);
void error_bring_back(const error_kept *kept);

/* For what only makes a call faster: forgets any failure but the loss of the device. */
static inline weft_status error_do_without(weft_status status) {
    if (status == WEFT_DEVICE_LOST)
        return status;
    error_clear();
    return WEFT_OK;
}

/* Ends every public function that can fail. `call` prefixes the message. */
weft_status error_publish(const char *call, weft_status status);

/* error_fail, in a form whose value static analysis can see. */
#define FAIL(status, ...) (error_set(__VA_ARGS__), (status))

#define FAIL_NULL(what) FAIL(WEFT_INVALID_ARGUMENT, "%s is NULL; pass a valid one", what)
#define FAIL_HOST_MEMORY(bytes)                                                                              \
    FAIL(WEFT_OUT_OF_MEMORY, "no room for %zu bytes of host memory; free some", (size_t)(bytes))

#endif

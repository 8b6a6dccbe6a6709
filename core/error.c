#include "error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { PREFIX_BYTES = 32 };

static _Thread_local char pending[ERROR_BYTES];
static _Thread_local char published[PREFIX_BYTES + ERROR_BYTES];

__attribute__((format(printf, 2, 0))) static void write_at(size_t at, const char *format, va_list values) {
    char text[ERROR_BYTES];
    vsnprintf(text, sizeof text - at, format, values);
    memcpy(pending + at, text, strlen(text) + 1);
}

void error_set(const char *format, ...) {
    va_list values;
    va_start(values, format);
    write_at(0, format, values);
    va_end(values);
}

void error_append(const char *format, ...) {
    va_list values;
    va_start(values, format);
    write_at(strlen(pending), format, values);
    va_end(values);
}

weft_status error_fail(weft_status status, const char *format, ...) {
    va_list values;
    va_start(values, format);
    write_at(0, format, values);
    va_end(values);
    return status;
}

const char *error_pending(void) {
    return pending[0] ? pending : "the backend failed and gave no reason";
}

void error_clear(void) {
    pending[0] = '\0';
}

void error_set_aside(error_kept *out) {
    memcpy(out->text, pending, strlen(pending) + 1);
    error_clear();
}

void error_bring_back(const error_kept *kept) {
    memcpy(pending, kept->text, strlen(kept->text) + 1);
}

weft_status error_publish(const char *call, weft_status status) {
    if (status != WEFT_OK)
        snprintf(published, sizeof published, "%s: %s", call, error_pending());
    error_clear();
    return status;
}

const char *weft_last_error(void) {
    return published;
}

const char *weft_status_name(weft_status status) {
    switch (status) {
    case WEFT_OK: return "WEFT_OK";
    case WEFT_INVALID_ARGUMENT: return "WEFT_INVALID_ARGUMENT";
    case WEFT_NOT_FOUND: return "WEFT_NOT_FOUND";
    case WEFT_UNSUPPORTED: return "WEFT_UNSUPPORTED";
    case WEFT_OUT_OF_MEMORY: return "WEFT_OUT_OF_MEMORY";
    case WEFT_COMPILE_FAILED: return "WEFT_COMPILE_FAILED";
    case WEFT_DEVICE_LOST: return "WEFT_DEVICE_LOST";
    case WEFT_DRIVER_ERROR: return "WEFT_DRIVER_ERROR";
    }
    return "unknown status";
}

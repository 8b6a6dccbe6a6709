#include "tools/bench/status.h"

#include <stdarg.h>
#include <stdio.h>

static char message[BENCH_MESSAGE_BYTES];

const char *bench_status_name(bench_status status) {
    static const char *const names[] = {"ok", "unsupported", "wrong", "error"};
    return names[status];
}

bench_status bench_fail(bench_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return status;
}

const char *bench_message(void) {
    return message;
}

bench_status bench_check(weft_status status) {
    if (status == WEFT_OK)
        return BENCH_OK;
    return bench_fail(status == WEFT_UNSUPPORTED ? BENCH_UNSUPPORTED : BENCH_ERROR, "%s", weft_last_error());
}

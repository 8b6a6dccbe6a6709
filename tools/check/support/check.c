#include "check.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local char context[2048];

void check_context(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);
}

void check_skip(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    printf("skipped: ");
    vprintf(format, arguments);
    printf("\n");
    va_end(arguments);
    check_abandon(CHECK_SKIPPED);
}

void check_fail(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    printf("%s:%d: ", file, line);
    vprintf(format, arguments);
    printf("\n");
    va_end(arguments);
    if (context[0])
        printf("  during %s\n", context);
    check_abandon(CHECK_FAILED);
}

void *check_calloc(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    CHECK_THAT(memory, "the test has no memory for %zu items of %zu bytes", count, size);
    return memory;
}

void check_equal(const char *file, int line, const char *what, int64_t got, int64_t want) {
    if (got != want)
        check_fail(file, line, "%s is %" PRId64 ", not %" PRId64, what, got, want);
}

void check_text(const char *file, int line, const char *what, const char *got, const char *want) {
    if (!got || strcmp(got, want) != 0)
        check_fail(file, line, "%s is \"%s\", not \"%s\"", what, got ? got : "(null)", want);
}

void check_ok(const char *file, int line, const char *call, weft_status got) {
    if (got != WEFT_OK)
        check_fail(file, line, "%s gave %s: %s", call, weft_status_name(got), weft_last_error());
}

void check_fails(const char *file, int line, const char *call, weft_status got, weft_status want,
                 const char *const *words) {
    if (got != want)
        check_fail(file, line, "%s gave %s, not %s: %s", call, weft_status_name(got), weft_status_name(want),
                   got == WEFT_OK ? "no message" : weft_last_error());
    for (; *words; words++)
        if (!strstr(weft_last_error(), *words))
            check_fail(file, line, "%s does not mention \"%s\" in: %s", call, *words, weft_last_error());
}

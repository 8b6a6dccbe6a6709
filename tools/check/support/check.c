#include "check.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct check_hooks check_hooks;

static _Thread_local char context[2048];

static FILE *log_file(void) {
    return check_hooks.log ? check_hooks.log : stdout;
}

void check_context(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(context, sizeof context, format, arguments);
    va_end(arguments);
    if (check_hooks.progress)
        check_hooks.progress(context);
}

void check_say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(log_file(), format, arguments);
    va_end(arguments);
}

void check_say_at(const char *file, int line, const char *format, va_list arguments) {
    check_say("%s:%d: ", file + strspn(file, "./"), line);
    vfprintf(log_file(), format, arguments);
    check_say("\n");
}

void check_skip(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    check_say("%s", check_hooks.log ? "" : "skipped: ");
    vfprintf(log_file(), format, arguments);
    check_say("\n");
    va_end(arguments);
    check_abandon(CHECK_SKIPPED);
}

void check_fail(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    check_say_at(file, line, format, arguments);
    va_end(arguments);
    if (context[0])
        check_say("  during %s\n", context);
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

static void note_return(weft_status got, bool is_expected) {
    if (check_hooks.progress)
        check_hooks.progress(NULL);
    if (!is_expected && check_hooks.surprise)
        check_hooks.surprise(got);
}

void check_ok(const char *file, int line, const char *call, weft_status got) {
    note_return(got, got == WEFT_OK);
    if (got != WEFT_OK)
        check_fail(file, line, "%s gave %s: %s", call, weft_status_name(got), weft_last_error());
}

void check_fails(const char *file, int line, const char *call, weft_status got, weft_status want,
                 const char *const *words) {
    while (*words && strstr(weft_last_error(), *words))
        words++;
    note_return(got, got == want && !*words);
    if (got != want)
        check_fail(file, line, "%s gave %s, not %s: %s", call, weft_status_name(got), weft_status_name(want),
                   got == WEFT_OK ? "no message" : weft_last_error());
    if (*words)
        check_fail(file, line, "%s does not mention \"%s\" in: %s", call, *words, weft_last_error());
}

#include "expect.h"

#include <string.h>

static size_t failures;

void expect_fail(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    check_say_at(file, line, format, arguments);
    va_end(arguments);
    failures++;
}

void expect_fails(const char *file, int line, const char *call, weft_status got, weft_status want,
                  const char *const *words) {
    if (got != want) {
        expect_fail(file, line, "%s gave %s, not %s: %s", call, weft_status_name(got), weft_status_name(want),
                    got == WEFT_OK ? "no message" : weft_last_error());
        return;
    }
    for (; *words; words++)
        if (!strstr(weft_last_error(), *words))
            expect_fail(file, line, "%s does not mention \"%s\" in: %s", call, *words, weft_last_error());
}

size_t expect_take_failures(void) {
    size_t count = failures;
    failures = 0;
    return count;
}

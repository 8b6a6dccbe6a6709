#include "log.h"

#include "os.h"
#include "text.h"

bool log_is_on(void) {
    const char *value = os_variable("WEFT_LOG");
    if (text_is_blank(value))
        return false;
    value += strspn(value, TEXT_SPACES);
    return value[0] != '0' || !text_is_blank(value + 1);
}

void log_pending(void) {
    fprintf(stderr, "weft: %s\n", error_pending());
    error_clear();
}

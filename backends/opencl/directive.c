#include "backends/opencl/directive.h"

#include <string.h>

#define QUERY "__has_include"

static const char *line_find(const char *at, const char *part) {
    return memmem(at, strcspn(at, "\r\n"), part, strlen(part));
}

/* Blanks include a comment that ends on its line, and a line break after a backslash. */
static const char *blanks_skip(const char *at) {
    for (;;) {
        at += strspn(at, " \t");
        const char *end = strncmp(at, "/*", 2) == 0 ? line_find(at + 2, "*/") : NULL;
        if (end)
            at = end + 2;
        else if (at[0] == '\\' && (at[1] == '\n' || at[1] == '\r'))
            at += at[1] == '\r' && at[2] == '\n' ? 3 : 2;
        else
            return at;
    }
}

const char *directive_operand(const char *line, const char *keyword) {
    line = blanks_skip(line);
    if (*line != '#')
        return NULL;
    line = blanks_skip(line + 1);
    return strncmp(line, keyword, strlen(keyword)) == 0 ? blanks_skip(line + strlen(keyword)) : NULL;
}

const char *directive_query(const char *at) {
    while ((at = line_find(at, QUERY))) {
        at = blanks_skip(at + strlen(QUERY));
        if (*at == '(')
            return blanks_skip(at + 1);
    }
    return NULL;
}

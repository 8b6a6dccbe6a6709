/* Reads a line of source as far as is needed to find the files that it names. */
#ifndef COMMON_DIRECTIVE_H
#define COMMON_DIRECTIVE_H

#include <string.h>

static inline const char *directive_find(const char *at, const char *part) {
    return memmem(at, strcspn(at, "\r\n"), part, strlen(part));
}

/* Blanks include a comment that ends on its line, and a line break after a backslash. */
static inline const char *directive_skip_blanks(const char *at) {
    for (;;) {
        at += strspn(at, " \t");
        const char *end = strncmp(at, "/*", 2) == 0 ? directive_find(at + 2, "*/") : NULL;
        if (end)
            at = end + 2;
        else if (at[0] == '\\' && (at[1] == '\n' || at[1] == '\r'))
            at += at[1] == '\r' && at[2] == '\n' ? 3 : 2;
        else
            return at;
    }
}

/* What follows #KEYWORD and its blanks, if the line is that directive; else NULL. */
static inline const char *directive_operand(const char *line, const char *keyword) {
    line = directive_skip_blanks(line);
    if (*line != '#')
        return NULL;
    line = directive_skip_blanks(line + 1);
    return strncmp(line, keyword, strlen(keyword)) == 0 ? directive_skip_blanks(line + strlen(keyword))
                                                        : NULL;
}

/* What follows the next "__has_include(" and its blanks on the line, or NULL. */
static inline const char *directive_query(const char *at) {
    static const char query[] = "__has_include";
    while ((at = directive_find(at, query))) {
        at = directive_skip_blanks(at + strlen(query));
        if (*at == '(')
            return directive_skip_blanks(at + 1);
    }
    return NULL;
}

/* The mark that closes the "name" or <name> at `operand`; NULL if no name is spelt out there. */
static inline const char *directive_name_end(const char *operand) {
    if (*operand != '"' && *operand != '<')
        return NULL;
    return memchr(operand + 1, *operand == '<' ? '>' : '"', strcspn(operand + 1, "\r\n"));
}

#endif

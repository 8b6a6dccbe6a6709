/* Puts the user's own paths and lines in a compiler's log. Not every driver heeds #line. */
#include "backends/opencl/headers.h"
#include "common/text.h"

#include <string.h>

/* What Oclgrind and NVIDIA call the text that they are given. */
static const char *const text_names[] = {"input.cl", "<kernel>"};

static const char *after(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0 ? text + strlen(start) : NULL;
}

/* Prints the contents of a string literal, from just after its opening quote. */
static void literal_print(const char *at, FILE *out) {
    while (*at && *at != '"' && *at != '\n') {
        char octal[4] = "";
        if (*at == '\\' && strspn(++at, "01234567") >= 3)
            memcpy(octal, at, 3);
        fputc(*octal ? (int)strtol(octal, NULL, 8) : *at, out);
        at += *octal ? 3 : *at != '\0';
    }
}

/* Prints "NAME:LINE" for that line of the text, by the last #line with a name before it. False if none is. */
static bool place_print(const char *text, long line, FILE *out) {
    const char *name = NULL;
    long shift = 0;
    for (long number = 1; number < line && *text; number++) {
        const char *digits = after(text, "#line ");
        char *end = NULL;
        long next = digits ? strtol(digits, &end, 10) : 0;
        if (next > 0 && next <= INT32_MAX && after(end, " \"")) {
            name = end + 2;
            shift = next - number - 1;
        }
        text += strcspn(text, "\n");
        text += *text != '\0';
    }
    if (name) {
        literal_print(name, out);
        fprintf(out, ":%ld", line + shift);
    }
    return name != NULL;
}

/* Reads ":LINE", or gives 0. */
static long line_read(const char *at, char **end) {
    long line = *at == ':' ? strtol(at + 1, end, 10) : 0;
    return line > 0 && line <= INT32_MAX ? line : 0;
}

/* Each of these mends one kind of place at `at`, and returns where the log goes on; NULL if none is there. */

static const char *text_place_mend(const char *at, const header_set *set, size_t lines_before, FILE *out) {
    for (size_t i = 0; i < sizeof text_names / sizeof *text_names; i++) {
        const char *rest = after(at, text_names[i]);
        char *end = NULL;
        long line = rest ? line_read(rest, &end) : 0;
        /* Where the user's file has such a name, the place is most likely right already. */
        if (line && !strstr(set->source->name, text_names[i]) &&
            place_print(set->text, line - (long)lines_before, out))
            return end;
    }
    return NULL;
}

static const char *path_mend(const char *at, const header_set *set, FILE *out) {
    const char *digits = after(at, OPEN_FILES);
    if (!digits || after(at, NO_FOLDER))
        return after(at, NO_FOLDER);
    char *rest = NULL, *end = NULL;
    long descriptor = strtol(digits, &rest, 10);
    const header *file = set->files;
    while (file && file->descriptor != descriptor)
        file = file->next;
    if (!file)
        return NULL;
    long line = line_read(rest, &end);
    fputs(file->path, out);
    if (line)
        fprintf(out, ":%ld", line - 1);
    return line ? end : rest;
}

char *log_mend(const char *log, const header_set *set, size_t lines_before) {
    text_writer out;
    if (!text_writer_open(&out))
        return NULL;
    for (const char *at = log; *at;) {
        const char *next = path_mend(at, set, out.file);
        if (!next && set->text && (at == log || at[-1] == ' ' || at[-1] == '\n'))
            next = text_place_mend(at, set, lines_before, out.file);
        if (next)
            at = next;
        else
            fputc(*at++, out.file);
    }
    return text_writer_close(&out);
}

/* For the core and the shipped plugins, each of which compiles its own copy. */
#ifndef COMMON_TEXT_STREAM_H
#define COMMON_TEXT_STREAM_H

#include <stdio.h>
#include <stdlib.h>
#include <sys/types.h>

static inline ssize_t text_stream_write(void *inner, const char *bytes, size_t count) {
    return fwrite(bytes, 1, count, inner) == count ? (ssize_t)count : 0;
}

static inline int text_stream_close(void *inner) {
    return fclose(inner);
}

/* As open_memstream, whose own stream in glibc drops what it has no memory for, and reports no error. The
 * text is there once the stream is closed. */
static inline FILE *text_stream_open(char **text, size_t *length) {
    FILE *inner = open_memstream(text, length);
    if (!inner)
        return NULL;
    FILE *outer = fopencookie(
        inner, "w", (cookie_io_functions_t){.write = text_stream_write, .close = text_stream_close});
    if (!outer) {
        fclose(inner);
        free(*text);
        *text = NULL;
    }
    return outer;
}

#endif

/* Writing and reading texts of any length. */
#ifndef COMMON_TEXT_H
#define COMMON_TEXT_H

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/types.h>

static inline ssize_t text_stream_write(void *inner, const char *bytes, size_t count) {
    return fwrite(bytes, 1, count, inner) == count ? (ssize_t)count : 0;
}

static inline int text_stream_close(void *inner) {
    return fclose(inner);
}

/* As open_memstream, whose own stream in glibc drops what it has no memory for, and reports no error. */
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

/* Closes the stream, after which *text is the caller's to free. False, with *text NULL, if memory ran out. */
static inline bool text_stream_finish(FILE *stream, char **text) {
    bool failed = ferror(stream);
    if (fclose(stream) != 0 || failed) {
        free(*text);
        *text = NULL;
    }
    return *text != NULL;
}

/* A text that is written through `file`. It must not move while it is open. */
typedef struct text_writer {
    FILE *file;
    char *text;
    size_t length; /* once closed */
} text_writer;

static inline bool text_writer_open(text_writer *self) {
    *self = (text_writer){0};
    self->file = text_stream_open(&self->text, &self->length);
    return self->file != NULL;
}

/* What was written, for the caller to free, or NULL if memory ran out. */
static inline char *text_writer_close(text_writer *self) {
    return text_stream_finish(self->file, &self->text) ? self->text : NULL;
}

/* Without its UTF-8 byte-order mark. */
static inline const char *text_skip_mark(const char *text) {
    return strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? text + 3 : text;
}

/* A file's text up to its first NUL, for the caller to free; NULL if it cannot be read. */
static inline char *text_stream_read(FILE *file) {
    char *text = NULL;
    size_t room = 0;
    if (getdelim(&text, &room, '\0', file) >= 0)
        return text;
    free(text);
    return feof(file) ? strdup("") : NULL;
}

#endif

/* Texts of any length, built with stdio. */
#ifndef BACKENDS_CUDA_WRITER_H
#define BACKENDS_CUDA_WRITER_H

#include <stdio.h>
#include <weft/backend.h>

/* It must not move while it is open. */
typedef struct writer {
    FILE *file;
    char *text;
    size_t bytes; /* once closed */
} writer;

weft_status writer_open(writer *self);

/* The caller frees *out, which is NULL after a failure, in both of these. */
weft_status writer_close(writer *self, char **out);
weft_status writer_format(char **out, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif

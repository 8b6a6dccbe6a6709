/* A text that is printed piece by piece. */
#ifndef BACKENDS_OPENCL_PRINTER_H
#define BACKENDS_OPENCL_PRINTER_H

#include "common/text_stream.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct printer {
    FILE *stream;
    char *bytes;
    size_t length;
} printer;

static inline bool printer_open(printer *out) {
    *out = (printer){0};
    out->stream = text_stream_open(&out->bytes, &out->length);
    return out->stream != NULL;
}

/* What was printed, for the caller to free, or NULL if memory ran out. */
static inline char *printer_close(printer *printed) {
    return text_stream_finish(printed->stream, &printed->bytes) ? printed->bytes : NULL;
}

#endif

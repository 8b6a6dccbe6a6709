/* Texts of any length, built with stdio. */
#ifndef BACKENDS_CUDA_WRITER_H
#define BACKENDS_CUDA_WRITER_H

#include <weft/backend.h>

#include "common/text.h"

weft_status writer_open(text_writer *self);

/* The caller frees *out, which is NULL after a failure, in both of these. */
weft_status writer_close(text_writer *self, char **out);
weft_status writer_format(char **out, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif

/* The headers that NVRTC is handed in memory. */
#ifndef BACKENDS_CUDA_CUDA_C_HEADERS_H
#define BACKENDS_CUDA_CUDA_C_HEADERS_H

#include <weft/backend.h>

#define CUDA_C_PRELUDE "weft_prelude.h"

typedef struct cuda_c_headers {
    size_t count;
    char **names, **texts;
} cuda_c_headers;

/* Adds the prelude, and stand-ins for the C and C++ headers that NVRTC lacks and the source's folders do not
 * have. */
weft_status cuda_c_headers_add_standard(cuda_c_headers *self, const weft_source *source, bool has_toolkit);

/* NVRTC stops at a byte-order mark in a file that it opens itself. This adds the files that the source
 * includes, without their marks, and gives a text that includes those instead. The caller frees *text. */
weft_status cuda_c_headers_add_included(cuda_c_headers *self, const weft_source *source, char **text);

void cuda_c_headers_destroy(cuda_c_headers *self);

#endif

/* The headers that NVRTC is handed in memory. */
#ifndef BACKENDS_CUDA_CUDA_C_HEADERS_H
#define BACKENDS_CUDA_CUDA_C_HEADERS_H

#include <weft/backend.h>

#define CUDA_C_PRELUDE "weft_prelude.h"

typedef struct cuda_c_headers {
    size_t count;
    char **names, **texts;
    char **paths; /* by which each was first found, or NULL for a stand-in */
    bool has_mended;
} cuda_c_headers;

/* Adds the prelude, and stand-ins for the C and C++ headers that NVRTC lacks and the source's folders do not
 * have. */
weft_status cuda_c_headers_add_standard(cuda_c_headers *self, const weft_source *source, bool has_toolkit);

/* In a file that it opens itself, NVRTC stops at a byte-order mark, and does not end a line at a bare \r. If
 * a file that the source includes has either, this adds them all, mended, and gives a text that includes
 * those instead, which the caller frees. Otherwise *text is NULL. */
weft_status cuda_c_headers_add_included(cuda_c_headers *self, const weft_source *source, char **text);

void cuda_c_headers_destroy(cuda_c_headers *self);

#endif

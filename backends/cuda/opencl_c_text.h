/* Reading the text that clang writes, a line or a list at a time, and writing more. */
#ifndef BACKENDS_CUDA_OPENCL_C_TEXT_H
#define BACKENDS_CUDA_OPENCL_C_TEXT_H

#include <stdio.h>
#include <weft/backend.h>

#include "backends/cuda/driver.h"
#include "common/text.h"

typedef struct text_lines {
    char **line; /* each without its \n */
    size_t count;
} text_lines;

/* Cuts `text` in place. The caller frees out->line. */
weft_status text_split(char *text, text_lines *out);

/* Part of a line. TEXT_SPAN gives printf's two arguments for %.*s. */
typedef struct text_span {
    const char *at;
    size_t length;
} text_span;

#define TEXT_SPAN(span) (int)(span).length, (span).at

/* What follows the prefix, or NULL if the text is NULL or starts otherwise. */
const char *text_after(const char *text, const char *prefix);
/* What follows the first `part`, or NULL if the text is NULL or has none. */
const char *text_past(const char *text, const char *part);
/* The identifier, of LLVM or PTX, that starts here; it may be empty. */
text_span text_name(const char *text);
bool text_equals(text_span span, const char *text);

/* Takes the next item of a list with commas, whose items may hold brackets and strings. Gives false, and
 * stays there, at the bracket that closes the list or at the end of the text. */
bool text_item(const char **list, text_span *item);

static inline weft_status text_out_of_memory(void) {
    return no_memory("compiling OpenCL C");
}

/* Closes a stream from text_stream_open. Unless that and `status` are both good, frees and clears *text. */
weft_status text_close(FILE *stream, weft_status status, char **text);
/* The failure for a line in a form that Weft does not know. */
weft_status text_unexpected(const char *line);

#endif

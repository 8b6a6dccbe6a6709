#include "backends/cuda/opencl_c_text.h"

#include <stdlib.h>
#include <string.h>

#include "backends/cuda/driver.h"

weft_status text_split(char *text, text_lines *out) {
    size_t most = 1;
    for (const char *at = text; (at = strchr(at, '\n')); at++)
        most++;
    *out = (text_lines){calloc(most, sizeof *out->line), 0};
    if (!out->line)
        return text_out_of_memory();
    while (text && *text)
        out->line[out->count++] = strsep(&text, "\n");
    return WEFT_OK;
}

const char *text_after(const char *text, const char *prefix) {
    size_t length = strlen(prefix);
    return text && strncmp(text, prefix, length) == 0 ? text + length : NULL;
}

const char *text_past(const char *text, const char *part) {
    const char *at = text ? strstr(text, part) : NULL;
    return at ? at + strlen(part) : NULL;
}

text_span text_name(const char *text) {
    return (text_span){text,
                       strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$.")};
}

bool text_equals(text_span span, const char *text) {
    return strlen(text) == span.length && memcmp(span.at, text, span.length) == 0;
}

/* LLVM writes a quotation mark within a string as \22, so the next one always ends it. */
bool text_item(const char **list, text_span *item) {
    const char *start = *list + strspn(*list, " "), *at = start;
    bool quoted = false;
    for (size_t depth = 0; *at; at++) {
        quoted ^= *at == '"';
        if (quoted)
            continue;
        if (depth == 0 && strchr(",)]}>", *at))
            break;
        depth += strchr("([{<", *at) != NULL;
        depth -= strchr(")]}>", *at) != NULL;
    }
    *item = (text_span){start, (size_t)(at - start)};
    *list = at + (*at == ',');
    return at > start;
}

weft_status text_close(FILE *stream, weft_status status, char **text) {
    if (!text_stream_finish(stream, text) && status == WEFT_OK)
        status = text_out_of_memory();
    if (status != WEFT_OK) {
        free(*text);
        *text = NULL;
    }
    return status;
}

weft_status text_unexpected(const char *line) {
    return host->fail(
        WEFT_UNSUPPORTED,
        "clang wrote a line that Weft cannot read; name a clang from 14 to 22 in $WEFT_CLANG, or "
        "use opencl:\n%.300s",
        line);
}

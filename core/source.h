/* A user's text and options, in the one form that every plugin gets. */
#ifndef CORE_SOURCE_H
#define CORE_SOURCE_H

#include "hash.h"
#include "options.h"

enum { SOURCE_BYTES_MAX = 16 << 20 };

typedef struct source {
    weft_source shown; /* first, so that a plugin's pointer to it leads back here */
    char *name, *text;
    options options;
    text_list included; /* the files that it may include, as far as they are known */
    char digest[HASH_HEX_BYTES];
    bool is_traced; /* the digest covers all that a compiler could read, so a build may be cached */
} source;

weft_status source_from_text(weft_language language, const char *name, const char *text,
                             const char *const *option_list, source **out);
weft_status source_from_file(const char *path, const char *const *option_list, source **out);
void source_free(source *self);

/* False if an included file has been edited since the source was made: during its build, say. */
bool source_is_unchanged(const source *self);

/* Starts a new line that the compiler will call line 1 of `name`. */
void source_write_origin(FILE *out, const char *name);

static inline const source *source_of(const weft_source *shown) {
    return (const source *)shown;
}

#endif

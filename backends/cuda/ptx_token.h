/* PTX as a run of tokens. Nothing here depends on the locale. */
#ifndef BACKENDS_CUDA_PTX_TOKEN_H
#define BACKENDS_CUDA_PTX_TOKEN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A directive with its dot, a name, a number, a string or one other character. Empty at the text's end. */
typedef struct ptx_token {
    const char *start;
    size_t length;
} ptx_token;

/* Turns comments into spaces and other bytes past ASCII in strings into '?', since the driver's assembler
 * refuses them anywhere. Every line keeps its number. False if a comment never ends. */
bool ptx_blank_comments(char *text);

/* These read a text that has no comments. */
ptx_token ptx_token_at(const char *text);

static inline ptx_token ptx_token_after(ptx_token token) {
    return ptx_token_at(token.start + token.length);
}

bool ptx_token_is(ptx_token token, const char *text);
bool ptx_token_equals(ptx_token token, ptx_token other);
bool ptx_token_is_name(ptx_token token);

/* False unless it is an integer of at most 32 bits. */
bool ptx_token_number(ptx_token token, size_t *out);

/* How often the name occurs as a token from `start` to `end`. */
size_t ptx_token_count(const char *start, const char *end, ptx_token name);

#endif

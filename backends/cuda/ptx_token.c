#include "backends/cuda/ptx_token.h"

#include <stdlib.h>
#include <string.h>

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_word(char c) {
    return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$';
}

/* With its quotes. One that is not closed ends with its line. */
static size_t string_length(const char *text) {
    size_t length = 1;
    while (text[length] && text[length] != '"' && text[length] != '\n')
        length += text[length] == '\\' && text[length + 1] ? 2 : 1;
    return length + (text[length] == '"');
}

bool ptx_blank_comments(char *text) {
    for (char *at = text; *(at += strcspn(at, "/\""));) {
        if (*at == '"') {
            for (const char *end = at + string_length(at); at < end; at++)
                if ((unsigned char)*at > '~')
                    *at = '?';
        } else if (at[1] == '/' || at[1] == '*') {
            const char *end = at[1] == '/' ? strchrnul(at, '\n') : strstr(at + 2, "*/");
            if (!end)
                return false;
            for (end += *end == '*' ? 2 : 0; at < end; at++)
                if (*at != '\n')
                    *at = ' ';
        } else {
            at++;
        }
    }
    return true;
}

ptx_token ptx_token_at(const char *text) {
    while (*text == ' ' || (*text >= '\t' && *text <= '\r'))
        text++;
    if (*text == '"')
        return (ptx_token){text, string_length(text)};
    size_t length = *text ? 1 : 0;
    if (is_word(*text) || *text == '.' || *text == '%')
        while (is_word(text[length]) ||
               (is_digit(*text) && text[length] == '.' && is_digit(text[length + 1])))
            length++;
    return (ptx_token){text, length};
}

bool ptx_token_is(ptx_token token, const char *text) {
    return *token.start == *text && ptx_token_equals(token, (ptx_token){text, strlen(text)});
}

bool ptx_token_equals(ptx_token token, ptx_token other) {
    return token.length == other.length && memcmp(token.start, other.start, token.length) == 0;
}

bool ptx_token_is_name(ptx_token token) {
    return (is_word(*token.start) && !is_digit(*token.start)) || *token.start == '%';
}

bool ptx_token_number(ptx_token token, size_t *out) {
    if (!is_digit(*token.start))
        return false;
    bool binary = token.length > 2 && token.start[0] == '0' && (token.start[1] | ' ') == 'b';
    char *end = NULL;
    unsigned long long value = strtoull(token.start + (binary ? 2 : 0), &end, binary ? 2 : 0);
    *out = (size_t)value;
    return end + (*end == 'U') == token.start + token.length && value <= UINT32_MAX;
}

size_t ptx_token_count(const char *start, const char *end, ptx_token name) {
    size_t count = 0;
    for (const char *at = start; (at = memmem(at, (size_t)(end - at), name.start, name.length));) {
        bool starts = at == start || !(is_word(at[-1]) || at[-1] == '.' || at[-1] == '%');
        at += name.length;
        count += starts && !is_word(*at);
    }
    return count;
}

#include "dialect.h"

#include "text.h"

static bool is_taken(const char *word, size_t length) {
    static const char taken[] =
        " alignas alignof and and_eq bitand bitor catch class compl concept const_cast constant constexpr "
        "decltype"
        " delete dynamic_cast explicit export friend global mutable namespace new noexcept not not_eq nullptr"
        " operator or or_eq private protected public reinterpret_cast requires static_assert static_cast "
        "template"
        " this thread_local throw try typeid typename using virtual wchar_t xor xor_eq ";
    for (const char *at = taken; (at = memmem(at, strlen(at), word, length)); at++)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

static size_t quoted_span(const char *text) {
    size_t at = 1;
    while (text[at] && text[at] != text[0] && text[at] != '\n')
        at += text[at] == '\\' && text[at + 1] ? 2 : 1;
    return at + (text[at] == text[0]);
}

/* The length of what must be left as it is: a literal, a comment, or a condition of the preprocessor's. */
static size_t verbatim_span(const char *text) {
    if (*text == '"' || *text == '\'')
        return quoted_span(text);
    if (strncmp(text, "/*", 2) == 0) {
        const char *end = strstr(text + 2, "*/");
        return end ? (size_t)(end + 2 - text) : strlen(text);
    }
    const char *directive = *text == '#' ? text + 1 + strspn(text + 1, " \t") : "";
    size_t word = text_identifier_span(directive);
    bool is_condition = (word == 2 && strncmp(directive, "if", 2) == 0) || strncmp(directive, "elif", 4) == 0;
    return is_condition || strncmp(text, "//", 2) == 0 ? strcspn(text, "\r\n") : 0;
}

void dialect_write(FILE *out, const char *text, size_t length) {
    for (const char *end = text + length; text < end;) {
        size_t span = verbatim_span(text);
        if (span == 0 && (span = text_identifier_span(text)) > 0 && is_taken(text, span))
            fputs("weft_word_", out);
        if (span == 0 && (strncmp(text, "<<", 2) == 0 || strncmp(text, ">>", 2) == 0)) {
            bool assigns = text[2] == '=';
            fprintf(out, "%.*s weft_shift() %.*s", 2 + assigns, text, 2 - assigns, assigns ? "=" : text);
            text += 2 + assigns;
            continue;
        }
        span += span == 0;
        fwrite(text, 1, span, out);
        text += span;
    }
}

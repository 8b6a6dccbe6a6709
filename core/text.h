/* Texts and lists of texts on the heap. */
#ifndef CORE_TEXT_H
#define CORE_TEXT_H

#include <stdio.h>
#include <string.h>

#include "common/text.h"
#include "error.h"

#define TEXT_SPACES " \t\r\n\v\f"

/* The caller frees *out. */
weft_status text_format(char **out, const char *format, ...) PRINTF_LIKE(2);

weft_status text_begin(text_writer *self);
/* `status` is that of the writing. If it is WEFT_OK and nothing was lost, the caller gets the text. */
weft_status text_end(text_writer *self, weft_status status, char **out);

/* Starts as zeros. `items` ends with a NULL once there is one. */
typedef struct text_list {
    char **items;
    size_t count;
} text_list;

weft_status text_list_add(text_list *self, const char *text);
bool text_list_has(const text_list *self, const char *text);
void text_list_free(text_list *self);

/* The length of the C identifier that `text` starts with. */
size_t text_identifier_span(const char *text);

/* Not tolower, because the program's locale may map 'I' to a dotless i. */
static inline char text_lower(char letter) {
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

static inline bool text_is_blank(const char *text) {
    return !text || text[strspn(text, TEXT_SPACES)] == '\0';
}

#endif

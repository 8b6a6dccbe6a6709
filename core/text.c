#include "text.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define FAIL_TEXT() FAIL(WEFT_OUT_OF_MEMORY, "no host memory for a text; free some")

weft_status text_format(char **out, const char *format, ...) {
    va_list values;
    va_start(values, format);
    int length = vasprintf(out, format, values);
    va_end(values);
    if (length >= 0)
        return WEFT_OK;
    *out = NULL;
    return FAIL_TEXT();
}

weft_status text_begin(text_writer *self) {
    return text_writer_open(self) ? WEFT_OK : FAIL_TEXT();
}

weft_status text_end(text_writer *self, weft_status status, char **out) {
    if (!text_writer_close(self) && status == WEFT_OK)
        status = FAIL_TEXT();
    if (status == WEFT_OK)
        *out = self->text;
    else
        free(self->text);
    return status;
}

weft_status text_list_add(text_list *self, const char *text) {
    char **items = reallocarray(self->items, self->count + 2, sizeof *items);
    if (!items)
        return FAIL_TEXT();
    self->items = items;
    TRY(text_format(&items[self->count], "%s", text));
    items[++self->count] = NULL;
    return WEFT_OK;
}

bool text_list_has(const text_list *self, const char *text) {
    for (size_t i = 0; i < self->count; i++)
        if (strcmp(self->items[i], text) == 0)
            return true;
    return false;
}

void text_list_free(text_list *self) {
    for (size_t i = 0; i < self->count; i++)
        free(self->items[i]);
    free(self->items);
    *self = (text_list){0};
}

size_t text_identifier_span(const char *text) {
    if (*text >= '0' && *text <= '9')
        return 0;
    return strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
}

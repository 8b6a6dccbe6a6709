#include "trace_label.h"

#include "buffer.h"
#include "common/json_quote.h"
#include "layout.h"
#include "text.h"
#include "view.h"

static void write_numbers(FILE *out, const size_t *numbers, size_t count) {
    fputc('[', out);
    for (size_t i = 0; i < count; i++)
        fprintf(out, i ? ", %zu" : "%zu", numbers[i]);
    fputc(']', out);
}

/* "f32[8, 6] strided on cuda:0". Backends' names need no escapes. */
static void write_view(FILE *out, const weft_view *view) {
    fprintf(out, "\"%s", weft_dtype_name(view->dtype));
    write_numbers(out, view->shape, (size_t)view->rank);
    if (view_count(view) > 0 && !layout_is_dense(view))
        fputs(" strided", out);
    if (!view->buffer)
        fputs(" on the host\"", out);
    else
        fprintf(out, " %s %s\"", view->buffer->kind == POOL_PINNED ? "pinned for" : "on",
                view->buffer->device->info.selector);
}

static void write_args(FILE *out, const arg *args, size_t count) {
    fputc('[', out);
    for (const arg *each = args; each < args + count; each++) {
        fputs(each == args ? "" : ", ", out);
        if (arg_is_view(each))
            write_view(out, &each->view);
        else if (each->kind == ARG_VALUE)
            fprintf(out, "\"%s\"", weft_dtype_name(each->dtype));
        else
            fprintf(out, "\"%zu %sbytes\"", each->bytes, each->kind == ARG_LOCAL ? "local " : "");
    }
    fputc(']', out);
}

static void write_field(FILE *out, const trace_field *field) {
    if (!field->view && !field->text && !field->numbers && !field->args)
        return;
    fprintf(out, "\"%s\": ", field->key);
    if (field->view)
        write_view(out, field->view);
    else if (field->text)
        json_quote(out, field->text);
    else if (field->numbers)
        write_numbers(out, field->numbers, field->count);
    else
        write_args(out, field->args, field->count);
    fputs(", ", out);
}

char *trace_label(const char *name, const char *category, const trace_field *fields) {
    text_writer label;
    char *text = NULL;
    if (text_begin(&label) != WEFT_OK)
        return NULL;
    fputs("\"name\": ", label.file);
    json_quote(label.file, name);
    fprintf(label.file, ", \"cat\": \"%s\", \"args\": {", category);
    for (; fields->key; fields++)
        write_field(label.file, fields);
    return text_end(&label, WEFT_OK, &text) == WEFT_OK ? text : NULL;
}

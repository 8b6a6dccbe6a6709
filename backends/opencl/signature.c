/* The text is the number of kernels; then for each its name and number of parameters; then for each of those
 * its kind, flags, bytes, name and type. Every field has a line to itself. */
#include "backends/opencl/signature.h"
#include "common/text.h"

#include <string.h>

enum { MAX_DIGITS = 9 };

char *signatures_print(const signature_list *list) {
    text_writer out;
    if (!text_writer_open(&out))
        return NULL;
    fprintf(out.file, "%zu\n", list->count);
    for (size_t k = 0; k < list->count; k++) {
        const signature *kernel = &list->kernels[k];
        fprintf(out.file, "%s\n%zu\n", kernel->name, kernel->parameter_count);
        for (size_t i = 0; i < kernel->parameter_count; i++) {
            const weft_parameter *parameter = &kernel->parameters[i];
            fprintf(out.file, "%u\n%u\n%zu\n%s\n%s\n", (unsigned)parameter->kind, (unsigned)parameter->flags,
                    parameter->bytes, parameter->name, parameter->type);
        }
    }
    return text_writer_close(&out);
}

/* After a failure every field reads as 0 or NULL, so that a run of fields needs one check. */
typedef struct reader {
    const char *next, *end;
    bool failed;
} reader;

static size_t number_read(reader *from, size_t most) {
    size_t digits = strspn(from->next, "0123456789"), value = strtoul(from->next, NULL, 10);
    from->failed |= digits == 0 || digits > MAX_DIGITS || from->next[digits] != '\n' || value > most;
    if (from->failed)
        return 0;
    from->next += digits + 1;
    return value;
}

static char *line_read(reader *from) {
    size_t length = strcspn(from->next, "\n");
    char *line = !from->failed && from->next[length] ? strndup(from->next, length) : NULL;
    from->failed = !line;
    if (line)
        from->next += length + 1;
    return line;
}

/* Reads a count, and makes room for that many items, each of which takes some of the text. */
static void *array_read(reader *from, size_t item_bytes, size_t *count) {
    size_t wanted = number_read(from, (size_t)(from->end - from->next));
    void *items = calloc(wanted + 1, item_bytes);
    from->failed |= !items;
    *count = items ? wanted : 0;
    return items;
}

bool signatures_parse(const char *printed, signature_list *out) {
    reader from = {printed, printed + strlen(printed), false};
    out->kernels = array_read(&from, sizeof *out->kernels, &out->count);
    for (size_t k = 0; k < out->count && !from.failed; k++) {
        signature *kernel = &out->kernels[k];
        kernel->name = line_read(&from);
        kernel->parameters = array_read(&from, sizeof *kernel->parameters, &kernel->parameter_count);
        for (size_t i = 0; i < kernel->parameter_count && !from.failed; i++) {
            weft_parameter *parameter = &kernel->parameters[i];
            parameter->kind = (weft_parameter_kind)number_read(&from, WEFT_PARAMETER_LOCAL);
            parameter->flags = (uint32_t)number_read(&from, WEFT_PARAMETER_POINTS_TO_CONST);
            parameter->bytes = number_read(&from, SIZE_MAX);
            parameter->name = line_read(&from);
            parameter->type = line_read(&from);
        }
    }
    if (!from.failed && from.next == from.end)
        return true;
    signatures_release(out);
    return false;
}

void signature_drop_parameters(signature *kernel) {
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        free((char *)kernel->parameters[i].name);
        free((char *)kernel->parameters[i].type);
    }
    kernel->parameter_count = 0;
}

void signatures_release(signature_list *list) {
    for (size_t k = 0; k < list->count; k++) {
        signature_drop_parameters(&list->kernels[k]);
        free(list->kernels[k].parameters);
        free(list->kernels[k].name);
    }
    free(list->kernels);
    *list = (signature_list){0};
}

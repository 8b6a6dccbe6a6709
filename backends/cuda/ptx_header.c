#include "backends/cuda/ptx_header.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backends/cuda/driver.h"
#include "backends/cuda/writer.h"

#define MAGIC "// weft-ptx "
#define PREFIX "// weft "

static const char *const kinds[] = {
    [WEFT_PARAMETER_EITHER] = "either", [WEFT_PARAMETER_VALUE] = "value",
    [WEFT_PARAMETER_GLOBAL] = "global", [WEFT_PARAMETER_CONSTANT] = "constant",
    [WEFT_PARAMETER_LOCAL] = "local",
};

typedef struct reader {
    ptx *out;
    const char *rest;
    size_t line_number;
    char *line; /* what is left of a copy of this line, or NULL */
} reader;

static bool has_header(const char *text) {
    return strncmp(text, MAGIC, strlen(MAGIC)) == 0;
}

weft_status ptx_header_check(const char *text, const char *origin) {
    if (!has_header(text))
        return WEFT_OK;
    const char *format = text + strlen(MAGIC);
    size_t length = strcspn(format, "\n");
    if (length == 0 || (length == 1 && *format == '1'))
        return WEFT_OK;
    return host->fail(WEFT_UNSUPPORTED,
                      "%s is in format %.*s of `weft compile`, and this release reads format 1; update Weft, "
                      "or compile the source again with this release",
                      origin, length < 16 ? (int)length : 16, format);
}

static weft_status damaged(const reader *self, const char *fault, const char *symbol) {
    return host->fail(WEFT_COMPILE_FAILED,
                      "%s:%zu: the header %s%.200s; the file was edited or cut short, so run `weft compile` "
                      "again",
                      self->out->origin, self->line_number, fault, symbol);
}

static weft_status next_line(reader *self) {
    self->line_number++;
    self->rest = strchrnul(self->rest, '\n');
    self->rest += *self->rest == '\n';
    if (strncmp(self->rest, PREFIX, strlen(PREFIX)) != 0)
        return damaged(self, "has no end", "");
    self->rest += strlen(PREFIX);
    self->line = ptx_copy(self->out, self->rest, strcspn(self->rest, "\n"));
    return self->line ? WEFT_OK : WEFT_OUT_OF_MEMORY;
}

static const char *next_field(reader *self) {
    return self->line ? strsep(&self->line, " ") : "";
}

static const char *unless_dash(const char *field) {
    return strcmp(field, "-") == 0 ? NULL : field;
}

static weft_status read_parameter(reader *self, const char *symbol, weft_parameter *out) {
    TRY(next_line(self));
    if (strcmp(next_field(self), "parameter") != 0)
        return damaged(self, "has too few parameters for ", symbol);
    const char *word = next_field(self), *constness = next_field(self), *name = next_field(self);
    size_t kind = 0;
    while (kind < sizeof kinds / sizeof *kinds && strcmp(word, kinds[kind]) != 0)
        kind++;
    bool is_const = strcmp(constness, "const") == 0;
    if (kind == sizeof kinds / sizeof *kinds || !self->line || (!is_const && unless_dash(constness)))
        return damaged(self, "has an unreadable parameter for ", symbol);
    bool fits = kind == WEFT_PARAMETER_VALUE || (out->bytes == 8 && out->kind != WEFT_PARAMETER_VALUE);
    if (!fits || (kind == WEFT_PARAMETER_LOCAL && self->out->language != WEFT_OPENCL_C))
        return damaged(self, "disagrees with the code about a parameter of ", symbol);
    *out = (weft_parameter){.kind = (weft_parameter_kind)kind,
                            .flags = is_const ? WEFT_PARAMETER_POINTS_TO_CONST : 0,
                            .bytes = out->bytes,
                            .name = unless_dash(name),
                            .type = unless_dash(self->line)};
    return WEFT_OK;
}

/* Until the header has named an entry, its name is the very string that its symbol is. */
static bool is_named(const ptx_entry *entry) {
    return entry->name != entry->symbol;
}

static weft_status read_kernel(reader *self) {
    const char *symbol = next_field(self);
    ptx_entry *entry = ptx_find_symbol(self->out, symbol);
    if (!entry)
        return damaged(self, "lists a kernel that the code lacks, ", symbol);
    if (is_named(entry))
        TRY(ptx_add_name(self->out, entry, &entry));
    size_t sizes[3];
    for (int axis = 0; axis < 3; axis++) {
        const char *field = next_field(self);
        if (!ptx_token_number((ptx_token){field, strlen(field)}, &sizes[axis]) || !sizes[axis] != !sizes[0] ||
            !self->line)
            return damaged(self, "has an unreadable line for ", symbol);
    }
    if (entry->required[0] && sizes[0] && memcmp(sizes, entry->required, sizeof sizes) != 0)
        return damaged(self, "disagrees with the code about the group size of ", symbol);
    if (sizes[0])
        memcpy(entry->required, sizes, sizeof sizes);
    entry->name = self->line;
    for (size_t i = 0; i < entry->parameter_count; i++)
        TRY(read_parameter(self, symbol, &entry->parameters[i]));
    return WEFT_OK;
}

weft_status ptx_header_apply(const char *text, ptx *self) {
    if (!has_header(text))
        return WEFT_OK;
    reader header = {.out = self, .rest = text, .line_number = 1};
    TRY(next_line(&header));
    const char *language = strcmp(next_field(&header), "language") == 0 ? next_field(&header) : "";
    if (strcmp(language, "opencl-c") == 0)
        self->language = WEFT_OPENCL_C;
    else if (strcmp(language, "cuda-c") == 0)
        self->language = WEFT_CUDA_C;
    else
        return damaged(&header, "names an unknown language, ", language);
    for (;;) {
        TRY(next_line(&header));
        const char *word = next_field(&header);
        if (strcmp(word, "end") == 0)
            break;
        if (strcmp(word, "kernel") != 0)
            return damaged(&header, "has a line too many: ", word);
        TRY(read_kernel(&header));
    }
    for (const ptx_entry *entry = self->entries; entry; entry = entry->next)
        if (!is_named(entry))
            return damaged(&header, "leaves out the kernel ", entry->symbol);
    return WEFT_OK;
}

void ptx_header_begin(weft_language language, FILE *out) {
    fprintf(out, MAGIC "1\n" PREFIX "language %s\n", language == WEFT_OPENCL_C ? "opencl-c" : "cuda-c");
}

void ptx_header_add_kernel(ptx_token symbol, const size_t required[3], ptx_token name, FILE *out) {
    fprintf(out, PREFIX "kernel %.*s %zu %zu %zu %.*s\n", (int)symbol.length, symbol.start, required[0],
            required[1], required[2], (int)name.length, name.start);
}

static ptx_token or_dash(ptx_token field) {
    return field.length ? field : (ptx_token){"-", 1};
}

void ptx_header_add_parameter(weft_parameter_kind kind, bool is_const, ptx_token name, ptx_token type,
                              FILE *out) {
    name = or_dash(name);
    type = or_dash(type);
    fprintf(out, PREFIX "parameter %s %s %.*s %.*s\n", kinds[kind], is_const ? "const" : "-",
            (int)name.length, name.start, (int)type.length, type.start);
}

void ptx_header_end(FILE *out) {
    fputs(PREFIX "end\n", out);
}

static ptx_token whole(const char *text) {
    return (ptx_token){text, text ? strlen(text) : 0};
}

weft_status ptx_header_write(const ptx *self, const char *text, char **out) {
    text_writer stream;
    TRY(writer_open(&stream));
    ptx_header_begin(WEFT_CUDA_C, stream.file);
    for (const ptx_entry *entry = self->entries; entry; entry = entry->next) {
        ptx_header_add_kernel(whole(entry->symbol), entry->required, whole(entry->name), stream.file);
        for (size_t i = 0; i < entry->parameter_count; i++) {
            const weft_parameter *each = &entry->parameters[i];
            ptx_header_add_parameter(each->kind, each->flags & WEFT_PARAMETER_POINTS_TO_CONST, whole(NULL),
                                     whole(each->type), stream.file);
        }
    }
    ptx_header_end(stream.file);
    fputs(text, stream.file);
    return writer_close(&stream, out);
}

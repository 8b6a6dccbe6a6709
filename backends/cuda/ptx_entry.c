#include "backends/cuda/ptx_entry.h"

#include "backends/cuda/driver.h"

/* The untyped ones tell nothing, and 64 bits of integer are also how a pointer is declared. */
static const struct {
    const char *directive;
    weft_parameter parameter;
} types[] = {
#define VALUE(size, name)                                                                                    \
    { .kind = WEFT_PARAMETER_VALUE, .bytes = (size), .type = (name) }
#define EITHER                                                                                               \
    { .kind = WEFT_PARAMETER_EITHER, .bytes = 8 }
    {".b8", VALUE(1, NULL)},
    {".u8", VALUE(1, "uchar")},
    {".s8", VALUE(1, "char")},
    {".b16", VALUE(2, NULL)},
    {".u16", VALUE(2, "ushort")},
    {".s16", VALUE(2, "short")},
    {".b32", VALUE(4, NULL)},
    {".u32", VALUE(4, "uint")},
    {".s32", VALUE(4, "int")},
    {".b64", EITHER},
    {".u64", EITHER},
    {".s64", EITHER},
    {".f16", VALUE(2, "half")},
    {".f32", VALUE(4, "float")},
    {".f64", VALUE(8, "double")},
    {".f16x2", VALUE(4, NULL)},
    {".b128", VALUE(16, NULL)},
    {".texref", EITHER},
    {".samplerref", EITHER},
    {".surfref", EITHER},
};

weft_status ptx_expected(const ptx *self, ptx_token found, const char *what) {
    size_t line = 1;
    for (const char *at = self->text; at < found.start; at++)
        line += *at == '\n' && at[1];
    if (!found.length)
        return host->fail(WEFT_COMPILE_FAILED, "%s:%zu: the PTX ends where %s should be; is it cut short?",
                          self->origin, line, what);
    return host->fail(WEFT_COMPILE_FAILED, "%s:%zu: the PTX has \"%.*s\" where %s should be", self->origin,
                      line, found.length < 64 ? (int)found.length : 64, found.start, what);
}

static bool take(ptx_token *at, const char *text) {
    bool found = ptx_token_is(*at, text);
    if (found)
        *at = ptx_token_after(*at);
    return found;
}

static weft_status take_number(const ptx *self, ptx_token *at, size_t *out) {
    if (!ptx_token_number(*at, out))
        return ptx_expected(self, *at, "a size");
    *at = ptx_token_after(*at);
    return WEFT_OK;
}

static weft_status take_type(const ptx *self, ptx_token *at, weft_parameter *out) {
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        if (take(at, types[i].directive)) {
            *out = types[i].parameter;
            return WEFT_OK;
        }
    }
    return ptx_expected(self, *at, "a parameter's type");
}

static weft_status multiply(const ptx *self, ptx_token at, size_t count, weft_parameter *parameter) {
    if (count == 0 || count > UINT32_MAX / parameter->bytes)
        return ptx_expected(self, at, "a smaller parameter that is not empty");
    *parameter = (weft_parameter){.kind = WEFT_PARAMETER_VALUE, .bytes = parameter->bytes * count};
    return WEFT_OK;
}

static weft_status read_parameter(const ptx *self, ptx_token *at, ptx_entry *entry, weft_parameter *out) {
    if (!take(at, ".param"))
        return ptx_expected(self, *at, ".param");
    bool is_pointer = false;
    size_t number = 0;
    while (*at->start == '.') {
        entry->needs_opencl |=
            ptx_token_is(*at, ".texref") || ptx_token_is(*at, ".samplerref") || ptx_token_is(*at, ".surfref");
        if (take(at, ".align"))
            TRY(take_number(self, at, &number));
        else if (take(at, ".ptr"))
            is_pointer = true;
        else if (take(at, ".shared") || take(at, ".const") || take(at, ".local"))
            entry->needs_opencl = true;
        else if (!take(at, ".global"))
            TRY(take_type(self, at, out));
    }
    if (!out->bytes || !ptx_token_is_name(*at))
        return ptx_expected(self, *at, "a parameter's type and name");
    if (is_pointer && out->kind == WEFT_PARAMETER_EITHER)
        out->kind = WEFT_PARAMETER_GLOBAL;
    for (*at = ptx_token_after(*at); take(at, "[");) {
        ptx_token size = *at;
        TRY(take_number(self, at, &number));
        TRY(multiply(self, size, number, out));
        if (!take(at, "]"))
            return ptx_expected(self, *at, "]");
    }
    return WEFT_OK;
}

static weft_status read_parameters(ptx *self, ptx_token *at, ptx_entry *out) {
    size_t room = 1;
    for (ptx_token each = *at; each.length && !ptx_token_is(each, ")"); each = ptx_token_after(each))
        room += ptx_token_is(each, ",");
    out->parameters = ptx_allocate(self, room * sizeof *out->parameters);
    if (!out->parameters)
        return WEFT_OUT_OF_MEMORY;
    if (take(at, ")"))
        return WEFT_OK;
    do
        TRY(read_parameter(self, at, out, &out->parameters[out->parameter_count++]));
    while (take(at, ","));
    return take(at, ")") ? WEFT_OK : ptx_expected(self, *at, "a comma or )");
}

/* One to three sizes. Those left out are 1. */
static weft_status read_sizes(const ptx *self, ptx_token *at, size_t sizes[3]) {
    sizes[1] = sizes[2] = 1;
    for (int axis = 0; axis == 0 || (axis < 3 && take(at, ",")); axis++) {
        ptx_token size = *at;
        TRY(take_number(self, at, &sizes[axis]));
        if (sizes[axis] == 0 || sizes[axis] > UINT16_MAX)
            return ptx_expected(self, size, "a number of threads");
    }
    return WEFT_OK;
}

weft_status ptx_entry_read(ptx *self, ptx_token *at, ptx_entry *out) {
    if (!ptx_token_is_name(*at))
        return ptx_expected(self, *at, "a kernel's name");
    out->name = out->symbol = ptx_copy(self, at->start, at->length);
    if (!out->symbol)
        return WEFT_OUT_OF_MEMORY;
    *at = ptx_token_after(*at);
    if (take(at, "("))
        TRY(read_parameters(self, at, out));
    while (!ptx_token_is(*at, "{") && !ptx_token_is(*at, ";")) {
        size_t most[3] = {0};
        if (take(at, ".reqntid")) {
            TRY(read_sizes(self, at, out->required));
        } else if (take(at, ".maxntid")) {
            TRY(read_sizes(self, at, most));
            out->max_threads = most[0] * most[1] * most[2];
        } else if (take(at, ".pragma")) {
            while (at->length && !take(at, ";"))
                *at = ptx_token_after(*at);
        } else if (at->length) {
            *at = ptx_token_after(*at);
        } else {
            return ptx_expected(self, *at, "a kernel's body");
        }
    }
    return WEFT_OK;
}

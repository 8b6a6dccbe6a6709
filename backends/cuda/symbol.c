#include "backends/cuda/symbol.h"

#include <stdlib.h>
#include <string.h>

#include "backends/cuda/driver.h"
#include "backends/cuda/writer.h"

#define ANONYMOUS "(anonymous namespace)::"
#define SPACES " \t\r\n"

/* The demangler recurses, and its output can double with each few bytes of a symbol. */
enum { SYMBOL_BYTES_MAX = 1024 };

enum { DEMANGLER_OUT_OF_MEMORY = -1 };

/* Leaves *out NULL if the symbol is not C++'s, or there is no demangler. */
static weft_status demangle(const char *symbol, char **out) {
    if (strncmp(symbol, "_Z", 2) != 0 || strlen(symbol) > SYMBOL_BYTES_MAX)
        return WEFT_OK;
    void *library = NULL;
    weft_status opened = host->library_open("libstdc++.so.6", &library);
    if (opened != WEFT_OK)
        return opened == WEFT_NOT_FOUND ? WEFT_OK : opened;
    typedef char *demangler(const char *, char *, size_t *, int *);
    demangler *function = (demangler *)host->library_function(library, "__cxa_demangle");
    int status = 0;
    *out = function ? function(symbol, NULL, NULL, &status) : NULL;
    return status == DEMANGLER_OUT_OF_MEMORY ? no_memory("a kernel's name") : WEFT_OK;
}

/* Gives an entry its signature alone, where that can be had. */
static weft_status symbol_sign(ptx *self, ptx_entry *entry) {
    char *text = NULL;
    if (!entry->signature)
        TRY(demangle(entry->symbol, &text));
    if (!text)
        return WEFT_OK;
    /* A source spells neither an unnamed namespace nor a template's result. */
    for (char *at = text; (at = strstr(at, ANONYMOUS));)
        memmove(at, at + strlen(ANONYMOUS), strlen(at + strlen(ANONYMOUS)) + 1);
    const char *start = strncmp(text, "void ", 5) == 0 ? text + 5 : text;
    entry->signature = ptx_copy(self, start, strlen(start));
    free(text);
    return entry->signature ? WEFT_OK : WEFT_OUT_OF_MEMORY;
}

/* The parenthesis that the last one closes, or NULL. */
static char *parameter_list(char *signature) {
    size_t length = strlen(signature), depth = 0;
    if (length == 0 || signature[length - 1] != ')')
        return NULL;
    while (length-- > 0) {
        depth += signature[length] == ')';
        if (signature[length] == '(' && --depth == 0)
            return signature + length;
    }
    return NULL;
}

static size_t type_length(const char *types) {
    size_t length = 0;
    for (int depth = 0; types[length] && (depth != 0 || types[length] != ','); length++)
        depth += (strchr("<([", types[length]) != NULL) - (strchr(">)]", types[length]) != NULL);
    return length;
}

static bool cut_suffix(char *text, const char *suffix) {
    size_t length = strlen(text), cut = strlen(suffix);
    bool found = length > cut && strcmp(text + length - cut, suffix) == 0;
    if (found)
        text[length - cut] = 0;
    return found;
}

static bool is_long(const char *type) {
    type += strncmp(type, "unsigned ", 9) == 0 ? 9 : 0;
    return strcmp(type, "long") == 0 || strcmp(type, "long long") == 0;
}

static void describe_parameter(char *type, weft_parameter *out) {
    cut_suffix(type, " restrict");
    cut_suffix(type, " const");
    if (out->kind == WEFT_PARAMETER_VALUE) {
        /* A scalar's slot says more than the name of an enum or of a trait's member does. */
        if (!out->type || type[strspn(type, "abcdefghijklmnopqrstuvwxyz ")] == 0)
            out->type = type;
    } else if (cut_suffix(type, "*") || cut_suffix(type, "&")) {
        cut_suffix(type, " restrict");
        cut_suffix(type, " volatile");
        out->flags = cut_suffix(type, " const") ? WEFT_PARAMETER_POINTS_TO_CONST : 0;
        out->kind = WEFT_PARAMETER_GLOBAL;
        out->type = type;
    } else if (is_long(type) || strcmp(type, "double") == 0) {
        out->kind = WEFT_PARAMETER_VALUE;
        out->type = type;
    }
}

static weft_status describe_entry(ptx *self, ptx_entry *entry) {
    TRY(symbol_sign(self, entry));
    if (!entry->signature)
        return WEFT_OK;
    char *name = ptx_copy(self, entry->signature, strlen(entry->signature));
    if (!name)
        return WEFT_OUT_OF_MEMORY;
    char *types = parameter_list(name);
    if (!types)
        return WEFT_OK;
    *types++ = 0;
    types[strlen(types) - 1] = 0;
    entry->name = name;

    size_t count = 1;
    for (const char *at = types; *(at += type_length(at)); at++)
        count++;
    for (size_t i = 0; count == entry->parameter_count && i < count; i++) {
        char *type = types + strspn(types, " ");
        types += type_length(types);
        *types++ = 0;
        if (*type)
            describe_parameter(type, &entry->parameters[i]);
    }
    return WEFT_OK;
}

weft_status symbol_describe(ptx *self) {
    for (ptx_entry *entry = self->entries; entry; entry = entry->next)
        TRY(describe_entry(self, entry));
    return WEFT_OK;
}

bool symbol_same_name(const char *name, const char *other) {
    ptx_token a = ptx_token_at(name + strspn(name, SPACES "&:"));
    ptx_token b = ptx_token_at(other + strspn(other, SPACES "&:"));
    for (; a.length && ptx_token_equals(a, b); a = ptx_token_after(a))
        b = ptx_token_after(b);
    return !a.length && !b.length;
}

static weft_status refuse_overloads(ptx *self, const char *name) {
    for (ptx_entry *entry = self->entries; entry; entry = entry->next)
        TRY(symbol_sign(self, entry));
    text_writer list;
    TRY(writer_open(&list));
    for (const ptx_entry *entry = self->entries; entry; entry = entry->next)
        if (symbol_same_name(name, entry->name))
            fprintf(list.file, "\n  %s, which is %s", entry->signature ? entry->signature : entry->name,
                    entry->symbol);
    char *text = NULL;
    TRY(writer_close(&list, &text));
    weft_status status = host->fail(WEFT_INVALID_ARGUMENT,
                                    "\"%.200s\" is ambiguous in %s, which has several overloads of it; ask "
                                    "for one by its signature or its symbol:%s",
                                    name, self->origin, text);
    free(text);
    return status;
}

weft_status symbol_find(ptx *self, const char *name, ptx_entry **out) {
    *out = ptx_find_symbol(self, name);
    if (*out)
        return WEFT_OK;
    bool has_types = strchr(name, '(');
    for (ptx_entry *entry = self->entries; entry; entry = entry->next) {
        if (has_types)
            TRY(symbol_sign(self, entry));
        if (!symbol_same_name(name, entry->name) &&
            !(entry->signature && symbol_same_name(name, entry->signature)))
            continue;
        if (*out && strcmp((*out)->symbol, entry->symbol) != 0)
            return refuse_overloads(self, name);
        *out = entry;
    }
    return WEFT_OK;
}

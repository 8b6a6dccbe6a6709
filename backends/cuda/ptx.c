#include "backends/cuda/ptx.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "backends/cuda/driver.h"
#include "backends/cuda/ptx_entry.h"
#include "backends/cuda/ptx_header.h"

typedef struct ptx_block {
    struct ptx_block *next;
    max_align_t data[];
} ptx_block;

typedef struct parser {
    ptx *out;
    ptx_token at;
    ptx_entry **next_entry;
    ptx_variable **next_variable;
    ptx_body **next_body;
} parser;

void *ptx_allocate(ptx *self, size_t bytes) {
    ptx_block *block = calloc(1, sizeof *block + bytes);
    if (!block) {
        (void)no_memory("reading PTX");
        return NULL;
    }
    block->next = self->blocks;
    self->blocks = block;
    return block->data;
}

char *ptx_copy(ptx *self, const char *text, size_t length) {
    char *copy = ptx_allocate(self, length + 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

void ptx_destroy(ptx *self) {
    for (ptx_block *block = self->blocks, *rest = NULL; block; block = rest) {
        rest = block->next;
        free(block);
    }
    *self = (ptx){0};
}

ptx_entry *ptx_find_symbol(const ptx *self, const char *symbol) {
    ptx_entry *entry = self->entries;
    while (entry && strcmp(entry->symbol, symbol) != 0)
        entry = entry->next;
    return entry;
}

weft_status ptx_add_name(ptx *self, ptx_entry *entry, ptx_entry **copy) {
    *copy = ptx_allocate(self, sizeof **copy);
    if (!*copy)
        return WEFT_OUT_OF_MEMORY;
    **copy = *entry;
    entry->next = *copy;
    return WEFT_OK;
}

bool ptx_read_target(const char *text, size_t length, ptx_target *out) {
    if (length < 5 || strncasecmp(text, "sm_", 3) != 0)
        return false;
    size_t digits = strspn(text + 3, "0123456789"), rest = length - 3 - digits;
    *out = (ptx_target){(int)strtol(text + 3, NULL, 10), (char)(rest ? text[length - 1] | ' ' : 0)};
    return digits >= 2 && digits <= 3 && (!rest || (rest == 1 && (out->suffix == 'a' || out->suffix == 'f')));
}

static void advance(parser *self) {
    self->at = ptx_token_after(self->at);
}

/* From an opening bracket to the one that closes it. */
static weft_status skip_to_close(parser *self, char open, char close) {
    for (size_t depth = 0; self->at.length; advance(self)) {
        depth += *self->at.start == open;
        if (*self->at.start == close && --depth == 0)
            return WEFT_OK;
    }
    return ptx_expected(self->out, self->at, (char[]){close, 0});
}

static weft_status read_body(parser *self, ptx_token name) {
    ptx_body *body = *self->next_body = ptx_allocate(self->out, sizeof *body);
    if (!body)
        return WEFT_OUT_OF_MEMORY;
    self->next_body = &body->next;
    *body = (ptx_body){.name = name, .start = self->at.start + 1};
    TRY(skip_to_close(self, '{', '}'));
    body->end = self->at.start;
    return WEFT_OK;
}

static weft_status read_entry(parser *self) {
    ptx_entry *entry = ptx_allocate(self->out, sizeof *entry);
    if (!entry)
        return WEFT_OUT_OF_MEMORY;
    advance(self);
    ptx_token name = self->at;
    TRY(ptx_entry_read(self->out, &self->at, entry));
    if (ptx_token_is(self->at, ";"))
        return WEFT_OK;
    *self->next_entry = entry;
    self->next_entry = &entry->next;
    return read_body(self, name);
}

/* Moves to the name that a directive declares, past its attributes and a function's results. */
static weft_status skip_to_name(parser *self) {
    for (; self->at.length && !ptx_token_is_name(self->at); advance(self))
        if (ptx_token_is(self->at, "("))
            TRY(skip_to_close(self, '(', ')'));
    return self->at.length ? WEFT_OK : ptx_expected(self->out, self->at, "a name");
}

static weft_status read_function(parser *self) {
    TRY(skip_to_name(self));
    ptx_token name = self->at;
    for (; !ptx_token_is(self->at, "{"); advance(self)) {
        if (ptx_token_is(self->at, ";"))
            return WEFT_OK;
        if (!self->at.length)
            return ptx_expected(self->out, self->at, "a function's body");
    }
    return read_body(self, name);
}

static weft_status read_variable(parser *self, const char *start) {
    ptx_variable *variable = *self->next_variable = ptx_allocate(self->out, sizeof *variable);
    if (!variable)
        return WEFT_OUT_OF_MEMORY;
    self->next_variable = &variable->next;
    *variable = (ptx_variable){.start = start, .is_global = ptx_token_is(self->at, ".global")};
    TRY(skip_to_name(self));
    variable->name = self->at;
    const char *semicolon = strchrnul(self->at.start, ';');
    const char *equals = memchr(self->at.start, '=', (size_t)(semicolon - self->at.start));
    self->at = ptx_token_at(semicolon);
    if (!*semicolon)
        return ptx_expected(self->out, self->at, "a semicolon");
    variable->end = semicolon + 1;
    variable->initialiser = equals ? equals : variable->end;
    return WEFT_OK;
}

/* Leaves the parser on the directive's last token. `start` is where its linkage is, if it has one. */
static weft_status read_directive(parser *self, const char *start) {
    ptx_token at = self->at, next = ptx_token_after(at);
    if (ptx_token_is(at, ".entry"))
        return read_entry(self);
    if (ptx_token_is(at, ".func"))
        return read_function(self);
    if (ptx_token_is(at, ".global") || ptx_token_is(at, ".const"))
        return read_variable(self, start);
    if (ptx_token_is(at, "{"))
        return skip_to_close(self, '{', '}');
    if (ptx_token_is(at, ".version"))
        self->out->version = next;
    ptx_target target;
    if (ptx_read_target(at.start, at.length, &target) && !self->out->target.architecture)
        self->out->target = target;
    return WEFT_OK;
}

weft_status ptx_parse(const char *text, const char *origin, ptx *out) {
    *out = (ptx){.origin = origin, .language = WEFT_PTX};
    /* First, since a later format need not be PTX at all. */
    TRY(ptx_header_check(text, origin));
    char *blanked = ptx_copy(out, text, strlen(text));
    if (!blanked)
        return WEFT_OUT_OF_MEMORY;
    out->text = blanked;
    if (!ptx_blank_comments(blanked))
        return ptx_expected(out, ptx_token_at(strchr(blanked, 0)), "the end of a comment");

    parser self = {out, ptx_token_at(blanked), &out->entries, &out->variables, &out->bodies};
    if (!ptx_token_is(self.at, ".version"))
        return ptx_expected(out, self.at, ".version");
    for (; self.at.length; advance(&self)) {
        const char *start = self.at.start;
        if (ptx_token_is(self.at, ".visible") || ptx_token_is(self.at, ".weak") ||
            ptx_token_is(self.at, ".common") || ptx_token_is(self.at, ".extern"))
            advance(&self);
        TRY(read_directive(&self, start));
    }
    if (!out->target.architecture)
        return ptx_expected(out, self.at, "a .target such as sm_80");
    return ptx_header_apply(text, out);
}

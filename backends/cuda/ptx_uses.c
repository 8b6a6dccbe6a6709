/* Which variables a module uses. One that includes CUB declares thousands, and uses few or none. */
#include <stdlib.h>
#include <string.h>

#include "backends/cuda/driver.h"
#include "backends/cuda/ptx.h"

typedef struct item {
    ptx_token name;
    ptx_variable *variable;
} item;

static int compare(const void *first, const void *second) {
    ptx_token a = ((const item *)first)->name, b = ((const item *)second)->name;
    return a.length == b.length ? memcmp(a.start, b.start, a.length) : a.length < b.length ? -1 : 1;
}

static void mark(const item *items, size_t count, const char *start, const char *end) {
    for (ptx_token at = ptx_token_at(start); at.length && at.start < end; at = ptx_token_after(at)) {
        const item *found =
            ptx_token_is_name(at) ? bsearch(&(item){at, NULL}, items, count, sizeof *items, compare) : NULL;
        if (found)
            found->variable->is_used = true;
    }
}

weft_status ptx_mark_used(ptx *self) {
    size_t count = 0;
    for (const ptx_variable *each = self->variables; each; each = each->next)
        count++;
    if (count == 0)
        return WEFT_OK;
    item *items = calloc(count, sizeof *items), *next = items;
    if (!items)
        return no_memory("reading PTX");
    for (ptx_variable *each = self->variables; each; each = each->next)
        *next++ = (item){each->name, each};
    qsort(items, count, sizeof *items, compare);
    for (const ptx_body *body = self->bodies; body; body = body->next)
        mark(items, count, body->start, body->end);
    for (const ptx_variable *each = self->variables; each; each = each->next)
        mark(items, count, each->initialiser, each->end);
    free(items);
    return WEFT_OK;
}

#include "expression.h"

#include <stdlib.h>

#include "template.h"

enum { KEPT_MAX = 256, GROUP_MAX = 256 };

/* Enough loads in flight to fill a GPU's bus, and enough totals to fill a CPU's vectors. */
enum { GPU_FOR_ITEMS = 4, GPU_FOLD_ITEMS = 16, SERIAL_FOLD_ITEMS = 32 };

typedef struct kept_expression {
    struct kept_expression *next; /* used less recently */
    expression built;
    text_list texts;
    weft_dtype result;
    bool has_twins;
    size_t count;
    uint8_t forms[EXPRESSION_ARGS_MAX];
} kept_expression;

/* What the template makes of an argument. */
static uint8_t form_of(const arg *given) {
    return (uint8_t)(given->dtype << 2 | arg_is_view(given) << 1 | arg_is_written(given));
}

static bool matches(const kept_expression *kept, const expression_key *key) {
    const binding_list *arguments = key->arguments;
    bool same = kept->result == key->result && kept->count == arguments->count &&
                kept->has_twins == arguments->has_twins;
    for (size_t i = 0; same && i < kept->count; i++)
        same = kept->forms[i] == form_of(&arguments->args[i]);
    for (size_t i = 0; same && i < TEXTS; i++)
        same = strcmp(kept->texts.items[i], key->texts[i]) == 0;
    return same;
}

static void share(const kept_expression *kept, expression *out) {
    *out = kept->built;
    weft_kernel_retain(out->first);
    weft_kernel_retain(out->next);
}

static bool find(weft_device *device, const expression_key *key, expression *out) {
    os_lock_take(&device->expressions_lock);
    kept_expression **at = &device->expressions;
    while (*at && !matches(*at, key))
        at = &(*at)->next;
    kept_expression *found = *at;
    if (found) {
        *at = found->next;
        found->next = device->expressions;
        device->expressions = found;
        share(found, out);
    }
    os_lock_drop(&device->expressions_lock);
    return found;
}

void expression_release(const expression *self) {
    weft_kernel_release(self->first);
    weft_kernel_release(self->next);
}

static void forget(kept_expression *list) {
    for (kept_expression *rest = NULL; list; list = rest) {
        rest = list->next;
        expression_release(&list->built);
        text_list_free(&list->texts);
        free(list);
    }
}

void expression_forget_all(weft_device *device) {
    forget(device->expressions);
    device->expressions = NULL;
}

static void keep(weft_device *device, kept_expression *added) {
    os_lock_take(&device->expressions_lock);
    added->next = device->expressions;
    device->expressions = added;
    kept_expression *last = added;
    for (size_t count = 1; last->next && count < KEPT_MAX; count++)
        last = last->next;
    kept_expression *oldest = last->next;
    last->next = NULL;
    os_lock_drop(&device->expressions_lock);
    forget(oldest);
}

static expression_shape choose_shape(const weft_device *device, const expression_key *key,
                                     size_t group_limit) {
    if (device_has(device, WEFT_OFFER_SERIAL_GROUPS))
        return (expression_shape){1, key->result ? SERIAL_FOLD_ITEMS : 1};
    size_t group = GROUP_MAX;
    while (group > 1 &&
           (group > group_limit || group * weft_dtype_size(key->result) > device->info.local_memory_bytes))
        group /= 2;
    return (expression_shape){group, key->result ? GPU_FOLD_ITEMS : GPU_FOR_ITEMS};
}

static weft_status build_shape(weft_device *device, const expression_key *key, expression *out) {
    source *from = NULL;
    weft_program *program = NULL;
    TRY(template_fill(device, key, out->shape, &from));
    TRY(program_create(device, from, false, &program));
    weft_status status = kernel_create(program, key->result ? "weft_fold_terms" : "weft_for", &out->first);
    if (status == WEFT_OK && key->result)
        status = kernel_create(program, "weft_fold_parts", &out->next);
    weft_program_release(program);
    return status;
}

/* A kernel may turn out to need so many registers that its groups must be smaller. */
static weft_status build(weft_device *device, const expression_key *key, expression *out) {
    for (size_t limit = device->info.max_group_size;;) {
        *out = (expression){.shape = choose_shape(device, key, limit)};
        TRY(build_shape(device, key, out));
        limit = out->first->facts.max_group_size;
        if (out->next && out->next->facts.max_group_size < limit)
            limit = out->next->facts.max_group_size;
        if (out->shape.group <= limit)
            return WEFT_OK;
        expression_release(out);
    }
}

static weft_status add(weft_device *device, const expression_key *key, expression *out) {
    kept_expression *kept = calloc(1, sizeof *kept);
    if (!kept)
        return FAIL_HOST_MEMORY(sizeof *kept);
    kept->result = key->result;
    kept->has_twins = key->arguments->has_twins;
    kept->count = key->arguments->count;
    for (size_t i = 0; i < kept->count; i++)
        kept->forms[i] = form_of(&key->arguments->args[i]);
    weft_status status = build(device, key, &kept->built);
    for (size_t i = 0; i < TEXTS && status == WEFT_OK; i++)
        status = text_list_add(&kept->texts, key->texts[i]);
    if (status != WEFT_OK) {
        forget(kept);
        return status;
    }
    share(kept, out);
    keep(device, kept);
    return WEFT_OK;
}

weft_status expression_get(weft_device *device, const expression_key *key, expression *out) {
    if (find(device, key, out))
        return WEFT_OK;
    /* Threads that meet a new text together compile it once. None may be cancelled with the lock. */
    bool could_cancel = os_thread_allow_cancel(false);
    os_lock_take(&device->building_lock);
    weft_status status = find(device, key, out) ? WEFT_OK : add(device, key, out);
    os_lock_drop(&device->building_lock);
    os_thread_allow_cancel(could_cancel);
    return status;
}

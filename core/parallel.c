/* weft_for and weft_aggregate: checking a call. */
#include <weft/expression.h>

#include "check.h"
#include "names.h"
#include "passes.h"
#include "view.h"

#define COUNT_MAX ((size_t)1 << 60)

static weft_status check_dtype(const weft_device *device, weft_dtype dtype) {
    if (dtype == WEFT_F64 && !(device->info.features & WEFT_FEATURE_F64))
        return FAIL(WEFT_UNSUPPORTED, "f64 is not supported on %s; use f32", device->info.selector);
    return WEFT_OK;
}

static weft_status check_argument(const weft_device *device, const arg *given) {
    TRY(arg_check(given));
    if (given->kind == ARG_BYTES || given->kind == ARG_LOCAL)
        return FAIL(WEFT_INVALID_ARGUMENT, "it is a %s, which has no type; pass a view or a weft_value",
                    arg_maker(given));
    return check_dtype(device, given->dtype);
}

static weft_status fail_argument(const char *names, size_t count, size_t index, weft_status status) {
    name parsed[EXPRESSION_ARGS_MAX];
    TRY(names_parse(names, count, parsed));
    return FAIL(status, "args[%zu] (%.*s): %s", index, parsed[index].length, parsed[index].start,
                error_pending());
}

static weft_status check_arguments(const weft_device *device, const char *names, binding_list *list) {
    if (list->count > EXPRESSION_ARGS_MAX)
        return FAIL(WEFT_INVALID_ARGUMENT, "%zu arguments are over an expression's limit of %d; pass fewer",
                    list->count, EXPRESSION_ARGS_MAX);
    TRY(arg_check_list((const weft_arg *)list->args, list->count));
    for (size_t i = 0; i < list->count; i++) {
        weft_status status = check_argument(device, &list->args[i]);
        if (status != WEFT_OK)
            return fail_argument(names, list->count, i, status);
        list->bindings[i].alignment = 1;
    }
    weft_status status = binding_plan(list, device);
    return status == WEFT_OK ? WEFT_OK : fail_argument(names, list->count, list->refused, status);
}

/* A weft_for has no `out`. */
static weft_status run(weft_queue *queue, size_t count, expression_key key, const weft_arg *args,
                       size_t arg_count, const weft_view *out) {
    if (count > COUNT_MAX)
        return FAIL(WEFT_INVALID_ARGUMENT,
                    "the count %zu is over the limit of 2^60; check that it is not negative", count);
    binding bindings[EXPRESSION_ARGS_MAX];
    binding_list list = {.args = (const arg *)args, .bindings = bindings, .count = arg_count};
    key.arguments = &list;
    key.texts[TEXT_NAMES] = key.texts[TEXT_NAMES] ? key.texts[TEXT_NAMES] : "";
    TRY(check_arguments(queue->device, key.texts[TEXT_NAMES], &list));
    expression built;
    TRY(expression_get(queue->device, &key, &built));
    weft_status status = WEFT_OK;
    if (out || count > 0) {
        queue_begin(queue);
        TRACE(queue, out ? "aggregate" : "for", "call", {.key = "count", .numbers = &count, .count = 1},
              TRACE_TEXT("names", key.texts[TEXT_NAMES]),
              TRACE_TEXT(out ? "term" : "body", key.texts[TEXT_TERM]),
              {.key = "args", .args = list.args, .count = arg_count}, TRACE_VIEW("out", out));
        status = queue_end(queue, out ? passes_aggregate(queue, &built, count, &list, out)
                                      : passes_for(queue, &built, count, &list));
    }
    expression_release(&built);
    return status;
}

weft_status weft_for(weft_queue *queue, size_t count, const char *names, const char *body,
                     const weft_arg *args, size_t arg_count) {
    weft_status status = queue_check(queue);
    if (status == WEFT_OK)
        status =
            body ? run(queue, count, (expression_key){.texts = {names, body, "", ""}}, args, arg_count, NULL)
                 : FAIL_NULL("body");
    return error_publish("for", status);
}

static weft_status aggregate(weft_queue *queue, size_t count, expression_key key, const weft_arg *args,
                             size_t arg_count, weft_view out) {
    static const char *const labels[] = {[TEXT_TERM] = "term", "combine", "identity"};
    TRY(queue_check(queue));
    for (int i = TEXT_TERM; i < TEXTS; i++)
        if (text_is_blank(key.texts[i]))
            return FAIL(WEFT_INVALID_ARGUMENT, "%s is %s; pass an expression", labels[i],
                        key.texts[i] ? "empty" : "NULL");
    TRY(check_output("out", &out));
    if (view_count(&out) != 1)
        return FAIL(WEFT_INVALID_ARGUMENT, "out has %zu elements; it must have one (see weft_index)",
                    view_count(&out));
    if (out.dtype == WEFT_F16 || out.dtype == WEFT_BF16)
        return FAIL(WEFT_UNSUPPORTED, "out is %s, which has no arithmetic; use f32",
                    weft_dtype_name(out.dtype));
    TRY(check_dtype(queue->device, out.dtype));
    key.result = out.dtype;
    out = view_squeeze(out);
    return run(queue, count, key, args, arg_count, &out);
}

weft_status weft_aggregate(weft_queue *queue, size_t count, const char *names, const char *term,
                           const char *combine, const char *identity, const weft_arg *args, size_t arg_count,
                           weft_view out) {
    expression_key key = {.texts = {names, term, combine, identity}};
    return error_publish("aggregate", aggregate(queue, count, key, args, arg_count, out));
}

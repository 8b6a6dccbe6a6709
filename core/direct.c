#include "direct.h"

static bool bind_view(const weft_kernel *kernel, const parameter_rule *rule, const weft_view *view,
                      weft_argument *out) {
    const weft_buffer *buffer = view->buffer;
    size_t count = direct_count(kernel->program->device, rule->view_dtypes, view);
    size_t size = dtype_size(view->dtype), start = view->offset * size;
    if (count == 0 || (((uintptr_t)buffer->host + start) & (rule->alignment - 1)) != 0)
        return false;
    *out = (weft_argument){.kind = WEFT_ARGUMENT_MEMORY,
                           .bytes = count * size,
                           .memory = buffer->host ? buffer->memory + start : buffer->memory,
                           .offset_bytes = buffer->host ? 0 : start};
    return true;
}

static bool are_apart(const weft_argument *a, const weft_argument *b) {
    uintptr_t a_start = a->memory + a->offset_bytes, b_start = b->memory + b->offset_bytes;
    return a_start + a->bytes <= b_start || b_start + b->bytes <= a_start;
}

static bool meets_no_earlier_view(const arg *args, const weft_argument *bound, size_t i) {
    for (size_t j = 0; j < i; j++)
        if (arg_is_view(&args[j]) && args[j].view.buffer == args[i].view.buffer &&
            (arg_is_written(&args[j]) || arg_is_written(&args[i])) && !are_apart(&bound[i], &bound[j]))
            return false;
    return true;
}

static bool bind_value(const parameter_rule *rule, const arg *given, weft_argument *out) {
    *out = (weft_argument){.kind = WEFT_ARGUMENT_VALUE, .bytes = given->bytes, .value = arg_value(given)};
    return given->address && given->bytes != 0 && (given->bytes == rule->value_bytes || !rule->value_bytes) &&
           (given->kind == ARG_BYTES || dtype_is_in(given->dtype, rule->value_dtypes));
}

bool direct_bind(const weft_kernel *kernel, const arg *args, weft_argument *out) {
    for (size_t i = 0; i < kernel->facts.parameter_count; i++) {
        const arg *given = &args[i];
        const parameter_rule *rule = &kernel->rules[i];
        if (given->kind < ARG_IN || given->kind > ARG_LOCAL || !(rule->direct_kinds & ARG_BIT(given->kind)))
            return false;
        if (given->kind == ARG_LOCAL)
            out[i] = (weft_argument){.kind = WEFT_ARGUMENT_LOCAL, .bytes = given->bytes};
        else if (arg_is_view(given)
                     ? !bind_view(kernel, rule, &given->view, &out[i]) || !meets_no_earlier_view(args, out, i)
                     : !bind_value(rule, given, &out[i]))
            return false;
    }
    return true;
}

#include "direct.h"

#include "buffer.h"
#include "dtype.h"

static bool bind_view(const weft_kernel *kernel, const parameter_rule *rule, const weft_view *view,
                      weft_argument *out) {
    const weft_buffer *buffer = view->buffer;
    if (!buffer || buffer->device != kernel->program->device || buffer->kind != POOL_DEVICE ||
        !dtype_is_in(view->dtype, rule->view_dtypes) || (uint32_t)view->rank > WEFT_MAX_RANK)
        return false;
    size_t count = 1, size = dtype_size(view->dtype), start = 0, bytes = 0;
    for (int axis = view->rank - 1; axis >= 0; axis--)
        if ((size_t)view->strides[axis] != count || __builtin_mul_overflow(count, view->shape[axis], &count))
            return false;
    if (count == 0 || __builtin_mul_overflow(count, size, &bytes) ||
        __builtin_mul_overflow(view->offset, size, &start) || start > buffer->bytes ||
        bytes > buffer->bytes - start || (((uintptr_t)buffer->host + start) & (rule->alignment - 1)) != 0)
        return false;
    *out = (weft_argument){.kind = WEFT_ARGUMENT_MEMORY,
                           .bytes = bytes,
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

#include "parameter.h"

#include <stdlib.h>
#include <string.h>

#include "dtype.h"
#include "error.h"

#define BOTH(first, second) (WEFT_DTYPE_BIT(WEFT_##first) | WEFT_DTYPE_BIT(WEFT_##second))
#define ANY UINT64_MAX

/* No load needs more, whatever a struct holds. */
enum { STRUCT_ALIGNMENT = 16 };

/* Kernels without a 16-bit float type hold those in shorts. */
static const struct scalar_type {
    const char *name; /* without its sign */
    size_t bytes;
    uint64_t dtypes;
} scalar_types[] = {
    {"char", 1, BOTH(I8, U8)},
    {"short", 2, BOTH(I16, U16) | BOTH(F16, BF16)},
    {"int", 4, BOTH(I32, U32)},
    {"long", 8, BOTH(I64, U64)},
    {"long long", 8, BOTH(I64, U64)},
    {"longlong", 8, BOTH(I64, U64)},
    {"half", 2, BOTH(F16, U16)},
    {"__half", 2, BOTH(F16, U16)},
    {"__nv_bfloat16", 2, BOTH(BF16, U16)},
    {"float", 4, WEFT_DTYPE_BIT(WEFT_F32)},
    {"double", 8, WEFT_DTYPE_BIT(WEFT_F64)},
};

static const char *skip(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : text;
}

/* Reads "unsigned int" or "uchar4". NULL for a type that the user made. */
static const struct scalar_type *find_scalar(const char *type, size_t *lanes) {
    static const char *const widths[] = {"", "2", "3", "4", "8", "16"};
    static const size_t stored[] = {1, 2, 4, 4, 8, 16};
    const char *name = skip(skip(type, "signed "), "unsigned ");
    for (size_t i = 0; i < sizeof scalar_types / sizeof *scalar_types; i++) {
        const struct scalar_type *scalar = &scalar_types[i];
        const char *start = scalar->dtypes & (BOTH(I8, I16) | BOTH(I32, I64)) ? skip(name, "u") : name;
        const char *width = skip(start, scalar->name);
        for (size_t w = 0; width != start && w < sizeof widths / sizeof *widths; w++) {
            if (strcmp(width, widths[w]) == 0) {
                *lanes = stored[w];
                return scalar;
            }
        }
    }
    return NULL;
}

static unsigned direct_kinds_of(const weft_parameter *parameter) {
    unsigned read = ARG_BIT(ARG_IN) | ARG_BIT(ARG_INOUT), values = ARG_BIT(ARG_VALUE) | ARG_BIT(ARG_BYTES);
    switch (parameter->kind) {
    case WEFT_PARAMETER_VALUE: return values;
    case WEFT_PARAMETER_GLOBAL:
        return parameter->flags & WEFT_PARAMETER_POINTS_TO_CONST ? read : read | ARG_BIT(ARG_OUT);
    case WEFT_PARAMETER_LOCAL: return ARG_BIT(ARG_LOCAL);
    case WEFT_PARAMETER_EITHER: return read | ARG_BIT(ARG_OUT) | values;
    default: return 0;
    }
}

parameter_rule parameter_rule_for(const weft_parameter *parameter, size_t least_alignment) {
    parameter_rule rule = {ANY, ANY, parameter->bytes, 1, direct_kinds_of(parameter)};
    size_t lanes = 0;
    const struct scalar_type *scalar = parameter->type ? find_scalar(parameter->type, &lanes) : NULL;
    /* The type of a parameter that may be either is the value's. */
    bool is_pointer = parameter->kind != WEFT_PARAMETER_EITHER && parameter->kind != WEFT_PARAMETER_VALUE;
    if (scalar && is_pointer) {
        rule.view_dtypes = scalar->bytes == 1 ? ANY : scalar->dtypes | BOTH(I8, U8);
        rule.alignment = scalar->bytes * lanes;
    } else if (scalar) {
        rule.value_dtypes = lanes == 1 ? scalar->dtypes : 0;
        rule.value_bytes = parameter->bytes ? parameter->bytes : scalar->bytes * lanes;
    } else if (is_pointer && parameter->type && strcmp(parameter->type, "void") != 0) {
        rule.alignment = STRUCT_ALIGNMENT;
    }
    rule.alignment = rule.alignment > least_alignment ? rule.alignment : least_alignment;
    return rule;
}

static weft_status fail_kind(const arg *given, const char *remedy) {
    return FAIL(WEFT_INVALID_ARGUMENT, "it is a %s, which is the wrong kind; pass %s", arg_maker(given),
                remedy);
}

static weft_status fail_type(const arg *given, uint64_t dtypes) {
    error_set("it is a %s of %s, which is the wrong type; pass ", arg_maker(given),
              weft_dtype_name(given->dtype));
    if (dtypes == 0)
        error_append("a vector with weft_bytes");
    dtype_list(dtypes);
    return WEFT_INVALID_ARGUMENT;
}

static weft_status check_value(const parameter_rule *rule, const arg *given) {
    if (given->kind != ARG_VALUE && given->kind != ARG_BYTES)
        return fail_kind(given, "a weft_value or weft_bytes");
    if (rule->value_bytes ? given->bytes != rule->value_bytes : given->bytes == 0)
        return FAIL(WEFT_INVALID_ARGUMENT,
                    "it has a size of %zu bytes, but the parameter has %zu; use the same type", given->bytes,
                    rule->value_bytes);
    if (given->kind == ARG_VALUE && !(rule->value_dtypes & WEFT_DTYPE_BIT(given->dtype)))
        return fail_type(given, rule->value_dtypes);
    return WEFT_OK;
}

static weft_status check_view(const weft_parameter *parameter, const parameter_rule *rule, const arg *given) {
    if (!arg_is_view(given))
        return fail_kind(given, "a view with weft_in, weft_inout or weft_out");
    if (given->kind == ARG_OUT &&
        (parameter->kind == WEFT_PARAMETER_CONSTANT || (parameter->flags & WEFT_PARAMETER_POINTS_TO_CONST)))
        return fail_kind(given, "a weft_in, since the kernel cannot write there");
    if (!(rule->view_dtypes & WEFT_DTYPE_BIT(given->dtype)))
        return fail_type(given, rule->view_dtypes & ~BOTH(I8, U8));
    return WEFT_OK;
}

weft_status parameter_check(const weft_parameter *parameter, const parameter_rule *rule, const arg *given) {
    switch (parameter->kind) {
    case WEFT_PARAMETER_VALUE: return check_value(rule, given);
    case WEFT_PARAMETER_GLOBAL:
    case WEFT_PARAMETER_CONSTANT: return check_view(parameter, rule, given);
    case WEFT_PARAMETER_LOCAL: return given->kind == ARG_LOCAL ? WEFT_OK : fail_kind(given, "a weft_local");
    default: return arg_is_view(given) ? WEFT_OK : check_value(rule, given);
    }
}

void parameter_append(const weft_parameter *parameter) {
    const char *name = parameter->name ? parameter->name : "", *type = parameter->type;
    const char *qualifier = parameter->kind == WEFT_PARAMETER_LOCAL             ? "__local "
                            : parameter->kind == WEFT_PARAMETER_CONSTANT        ? "__constant "
                            : parameter->flags & WEFT_PARAMETER_POINTS_TO_CONST ? "const "
                                                                                : "";
    if (parameter->kind == WEFT_PARAMETER_EITHER)
        error_append("%s", name[0] ? name : "a pointer or an integer");
    else if (parameter->kind != WEFT_PARAMETER_VALUE)
        error_append("%s%s *%s", qualifier, type ? type : "void", name);
    else if (type || name[0])
        error_append("%s%s%s", type ? type : "", type && name[0] ? " " : "", name);
    else
        error_append("%zu bytes", parameter->bytes);
}

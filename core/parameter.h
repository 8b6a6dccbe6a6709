/* Whether an argument fits a kernel's parameter. */
#ifndef CORE_PARAMETER_H
#define CORE_PARAMETER_H

#include <weft/backend.h>

#include "arg.h"

/* What follows from a parameter's type, worked out once for each kernel. */
typedef struct parameter_rule {
    uint64_t view_dtypes, value_dtypes; /* of WEFT_DTYPE_BITs */
    size_t value_bytes;                 /* 0 if unknown */
    size_t alignment;                   /* of a view's first byte */
    unsigned direct_kinds;              /* ARG_BITs of those that fit, with no limit to check */
} parameter_rule;

parameter_rule parameter_rule_for(const weft_parameter *parameter, size_t least_alignment);

/* The argument has passed arg_check, and a failure's message goes on in the same way. */
weft_status parameter_check(const weft_parameter *parameter, const parameter_rule *rule, const arg *given);

/* Appends "const float *x", or as much of that as is known, to the pending error. */
void parameter_append(const weft_parameter *parameter);

#endif

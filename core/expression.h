/* The kernels behind weft_for and weft_aggregate. A device keeps the latest, so that a repeated call compiles
 * and allocates nothing. */
#ifndef CORE_EXPRESSION_H
#define CORE_EXPRESSION_H

#include "binding.h"
#include "kernel.h"

/* Each view takes 16 bytes of the 1024 that OpenCL promises for parameters. */
enum { EXPRESSION_ARGS_MAX = 60 };

/* A weft_for has "" for the last two. */
enum { TEXT_NAMES, TEXT_BODY, TEXT_TERM = TEXT_BODY, TEXT_COMBINE, TEXT_IDENTITY, TEXTS };

/* All that an expression's kernels depend on, besides the device. */
typedef struct expression_key {
    const char *texts[TEXTS];
    weft_dtype result; /* of an aggregate; 0 for a weft_for */
    const binding_list *arguments;
} expression_key;

/* Each work-item of a group takes `items` values of i at a time. Both are powers of two. */
typedef struct expression_shape {
    size_t group, items;
} expression_shape;

typedef struct expression {
    expression_shape shape;
    weft_kernel *first; /* runs the user's body or term */
    weft_kernel *next;  /* combines an aggregate's partial results */
} expression;

/* The caller releases *out. */
weft_status expression_get(weft_device *device, const expression_key *key, expression *out);
void expression_release(const expression *self);

/* As the device closes. */
void expression_forget_all(weft_device *device);

#endif

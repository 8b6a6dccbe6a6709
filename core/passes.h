/* Deals an expression's values of i to groups, and launches its kernels, within an operation of `queue`. */
#ifndef CORE_PASSES_H
#define CORE_PASSES_H

#include "expression.h"

/* `count` is not 0. */
weft_status passes_for(weft_queue *queue, const expression *built, size_t count, const binding_list *list);

/* `out` has rank 0. */
weft_status passes_aggregate(weft_queue *queue, const expression *built, size_t count,
                             const binding_list *list, const weft_view *out);

#endif

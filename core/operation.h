/* Turns a built-in's checked, non-empty views into ones that its backend takes: on the device, dense if
 * need be, and clear of the output. Views that already are pass through, with no allocation. */
#ifndef CORE_OPERATION_H
#define CORE_OPERATION_H

#include "queue.h"

enum { OPERATION_INPUTS_MAX = 2 };

typedef struct operation {
    weft_view *inputs[OPERATION_INPUTS_MAX]; /* NULL past the last */
    weft_view *out;
    bool strided;   /* the backend takes any strides */
    bool in_place;  /* an input may be exactly the output */
    bool reads_out; /* the output is an input too */

    /* Describes the views, as they now are, and calls the slot. */
    weft_status (*submit)(weft_queue *queue, const struct operation *self);
    void *task;
} operation;

/* Between queue_begin and queue_end. Overwrites the views that it has to replace. */
weft_status operation_run(weft_queue *queue, const operation *self);

/* A whole operation that sets every element of `out` to a constant that lives until exit. */
weft_status operation_fill(weft_queue *queue, const void *value, const weft_view *out);

#endif

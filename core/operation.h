/* Turns a built-in's checked, non-empty views into ones that its backend takes: on the device, dense if
 * need be, and clear of the output. Views that already are pass through, with no allocation. Where the
 * built-in allows it, long host views go one chunk at a time (pipeline.h). */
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
    bool divisible; /* each element of the output, or each row, needs only its own part of the inputs */

    /* For a divisible operation along the last axis: runs it where only `extent` of a row fits in a chunk. */
    weft_status (*run_long_rows)(weft_queue *queue, const struct operation *self, size_t extent);
    struct ring *ring; /* set where the views are chunks, and then moves them */

    /* Describes the views, as they now are, and calls the slot. */
    weft_status (*submit)(weft_queue *queue, const struct operation *self);
    void *task;
} operation;

/* Between queue_begin and queue_end. Overwrites the views that it has to replace. */
weft_status operation_run(weft_queue *queue, const operation *self);

/* Whether the backend takes the view as it is, overlap apart. */
bool operation_takes(const weft_queue *queue, const operation *self, const weft_view *view);

/* Runs the operation on other views, and releases the temporaries that this needs. */
weft_status operation_run_on(weft_queue *queue, operation self, const weft_view *inputs, weft_view out);

/* In an operation: sets every element of `out` to a constant that lives until exit. */
weft_status operation_fill(weft_queue *queue, const void *value, const weft_view *out);

#endif

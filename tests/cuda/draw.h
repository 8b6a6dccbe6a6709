/* Calls of the built-ins, each drawn from its number alone. reach.c finds the smallest that reach every
 * kernel, and gpu/replay.c runs those under a sanitizer, which is too slow for the suite's large shapes. */
#ifndef TESTS_CUDA_DRAW_H
#define TESTS_CUDA_DRAW_H

#include <weft/weft.h>

typedef enum draw_kind { DRAW_COPY, DRAW_CONVERT, DRAW_ADD, DRAW_SCAN, DRAW_REDUCE, DRAW_MATMUL } draw_kind;

typedef struct draw {
    draw_kind kind;
    weft_view views[3]; /* with no memory yet: the output, and one input or two */
    int view_count;
    weft_op op;
    weft_precision precision;
    double beta;
    double cost;
    bool is_deep; /* it goes round its kernel's ring of stages */
} draw;

draw draw_call(uint64_t number);
weft_status draw_submit(weft_queue *queue, const draw *self);

#endif

/* The table of scalar OpenCL C in functions.inc: its operands, its text and its right answers. */
#ifndef WEFT_SUITE_FUNCTIONS_H
#define WEFT_SUITE_FUNCTIONS_H

#include "user.h"

typedef struct functions_run {
    size_t count, lines; /* sets of operands; results for each */
    weft_view whole, real, results;
} functions_run;

/* Adds the views to the scene. */
functions_run functions_prepare(void);

/* functions.cl's kernel as a body for weft_for, with the same names. */
const char *functions_body(void);

/* Reports every line that gave a wrong result, and empties the scene. */
void functions_verify(const functions_run *run);

/* Fills a vector of f32 with numbers on, beside and between the ties of a 16-bit type, over all its range. */
void functions_draw_near_ties(weft_view view, weft_dtype narrow);

/* Replaces the NaNs in a vector of a 16-bit type with one that no conversion turns into poison. */
void functions_quieten(weft_view view);

#endif

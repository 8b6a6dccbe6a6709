/* The inputs that scan and reduce have in common. Each function hands many of them to a rows_check. */
#ifndef WEFT_SUITE_ROWS_H
#define WEFT_SUITE_ROWS_H

#include "verify.h"

/* Adds an output for `in`, which is in the scene and has its values, and verifies one call. */
typedef void rows_check(weft_op op, weft_view in);

typedef struct rows_variant {
    weft_dtype dtype;
    weft_op op;
} rows_variant;

/* Every type with every operator, round and round. */
rows_variant rows_variant_at(size_t index);
size_t rows_variant_count(void);

void rows_around_powers_of_two(rows_check *check);
void rows_of_random_lengths(rows_check *check);
void rows_many_and_short(rows_check *check);
void rows_end_to_end(rows_check *check);
void rows_of_millions(rows_check *check);
void rows_few_and_long(rows_check *check);
void rows_that_are_columns(rows_check *check);
void rows_with_extremes(rows_check *check);
void rows_of_subnormals(rows_check *check);

/* A shape of rank 1 or more, mostly small. */
weft_view rows_random_shape(weft_dtype dtype);

#endif

/* Values for the views of a scene. */
#ifndef WEFT_SUITE_INPUT_H
#define WEFT_SUITE_INPUT_H

#include "scene.h"

/* Every bit pattern, signalling NaNs too. */
void input_bits(weft_view view);

/* Integers of the full range. Floats are whole numbers up to 3, whose sums and products are exact in any
 * order at the suite's sizes. */
void input_exact(weft_view view);

/* Floats from low to high that use all their bits, and integers of the full range. */
void input_uniform(weft_view view, double low, double high);

/* Rows on which a scan by that operator is exact and keeps changing. */
void input_rows(weft_view view, weft_op op);

void input_constant(weft_view view, uint64_t bits);

/* index: in row-major order. */
void input_set(weft_view view, size_t index, uint64_t bits);

/* Values at the edges of a 32- or 64-bit type, round and round. */
#define INPUT_EXTREME_COUNT 6
uint64_t input_extreme(weft_dtype dtype, size_t index);

#endif

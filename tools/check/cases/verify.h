/* Each of these uploads the scene, makes one call on its views, compares the whole scene with a plain
 * reference, and empties it. Results must be exact, so the inputs must not depend on the order of sums. */
#ifndef WEFT_SUITE_VERIFY_H
#define WEFT_SUITE_VERIFY_H

#include "input.h"

void verify_copy(weft_view from, weft_view to);
void verify_fill(weft_view value, weft_view to);
void verify_convert(weft_view from, weft_view to);
void verify_add(weft_view a, weft_view b, weft_view out);
void verify_scan(weft_op op, weft_scan_kind kind, weft_view in, weft_view out);
void verify_reduce(weft_op op, weft_view in, weft_view out);

/* Calls weft_matmul where that means the same. */
void verify_gemm(double alpha, weft_view a, weft_view b, double beta, weft_view c, weft_precision precision);

#endif

/* The operators of scan and reduce, and a running total that does not drift. */
#ifndef KERNELS_CPU_COMBINE_H
#define KERNELS_CPU_COMBINE_H

#include "kernels/cpu/vector.h"

/* Rows up to this long are quicker one element at a time. */
enum { SHORT_ROW = 6 };

/* Calls function(op, ...) with op as a constant. */
#define WITH_OP(op, function, ...)                                                                           \
    ((op) == WEFT_SUM   ? function(WEFT_SUM, __VA_ARGS__)                                                    \
     : (op) == WEFT_MIN ? function(WEFT_MIN, __VA_ARGS__)                                                    \
                        : function(WEFT_MAX, __VA_ARGS__))

/* What an empty row gives. */
INLINE element element_identity(weft_op op) {
    if (op == WEFT_SUM)
        return 0;
#if ELEMENT_IS_FLOAT
    return op == WEFT_MIN ? (element)INFINITY : (element)-INFINITY;
#else
    element_bits largest = (element)-1 > 0 ? ~(element_bits)0 : ~(element_bits)0 >> 1;
    return (element)(op == WEFT_MIN ? largest : ~largest);
#endif
}

/* What changes no bit of anything that it is combined with. For a float sum that is -0, not 0. */
INLINE vector vector_neutral(weft_op op) {
    return vector_splat(op == WEFT_SUM ? (element)-0.0 : element_identity(op));
}

/* A NaN in `a` survives because it fails the comparison, and one in `b` by the test for it. */
INLINE element element_combine(weft_op op, element a, element b) {
    element best = (op == WEFT_MIN ? b < a : b > a) ? b : a;
#if ELEMENT_IS_FLOAT
    return op == WEFT_SUM ? a + b : isnan(b) ? b : best;
#else
    return op == WEFT_SUM ? (element)((element_bits)a + (element_bits)b) : best;
#endif
}

INLINE vector vector_combine(weft_op op, vector a, vector b) {
    vector best = op == WEFT_MIN ? vector_min(b, a) : vector_max(b, a);
#if ELEMENT_IS_FLOAT
    /* NOLINTNEXTLINE(misc-redundant-expression): isnan takes no vectors */
    return op == WEFT_SUM ? a + b : vector_select((vector_bits)(b != b), b, best);
#else
    return op == WEFT_SUM ? (vector)((vector_bits)a + (vector_bits)b) : best;
#endif
}

#define LANE_ACROSS(lane, distance) (((lane) ^ (distance)) % LANES)
INLINE element vector_total(weft_op op, vector value) {
    if (LANES > 8)
        value = vector_combine(op, value, VECTOR_SHUFFLE(value, value, LANE_ACROSS, 8));
    if (LANES > 4)
        value = vector_combine(op, value, VECTOR_SHUFFLE(value, value, LANE_ACROSS, 4));
    if (LANES > 2)
        value = vector_combine(op, value, VECTOR_SHUFFLE(value, value, LANE_ACROSS, 2));
    return vector_combine(op, value, VECTOR_SHUFFLE(value, value, LANE_ACROSS, 1))[0];
}

/* One total in each lane. New terms go into `low`. For a float sum, tally_settle must follow every
 * TALLY_TERMS of them: it moves `low` into `high` and leaves behind exactly what that rounded off. So each
 * term meets a bounded number of roundings, however long the row. Other totals never use `high`. */
typedef struct tally {
    vector high, low;
} tally;

enum { TALLY_TERMS = 8 };

INLINE bool op_rounds(weft_op op) {
    return ELEMENT_IS_FLOAT && op == WEFT_SUM;
}

INLINE tally tally_start(weft_op op, vector first) {
    return (tally){vector_neutral(op), first};
}

/* The total if `low` were the tally's. */
INLINE vector tally_read(weft_op op, tally total, vector low) {
    return op_rounds(op) ? vector_combine(op, total.high, low) : low;
}

INLINE tally tally_settle(weft_op op, tally total) {
    if (!op_rounds(op))
        return total;
    /* Knuth's two-sum. Its error is NaN when the sum is not finite, and is then dropped, so that Inf stays.
     */
    vector sum = total.high + total.low;
    vector low_part = sum - total.high;
    vector error = (total.high - (sum - low_part)) + (total.low - low_part);
    return (tally){sum, vector_select((vector_bits)((error < 0) | (error > 0)), error, vector_neutral(op))};
}

#endif

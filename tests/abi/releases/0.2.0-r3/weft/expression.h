/* Parallel-for and parallel aggregation, with size_t i running over 0..count-1:
 *
 *   weft_for(q, n, "y, s, x", "y[i] += s * x[i];", args, 3);
 *   weft_aggregate(q, n, "x, y", "x[i] * y[i]", "a + b", "0", args, 2, weft_host_scalar(&dot, WEFT_F32));
 *
 * `names` gives each argument its name in the text. A view is a pointer to its elements, as in launch.h, and
 * const if it is a weft_in; a weft_value is a scalar, and a float if its type has 16 bits. weft_bytes and
 * weft_local have no type, and are refused. There are at most 60 arguments.
 *
 * The text is scalar OpenCL C with its math functions, and means the same on every backend: a * b + c is
 * rounded twice, unless it is written with fma or mad. These are provided too:
 *
 *   old = weft_atomic_add(&x[j], v), _min, _max      32- and 64-bit integers, f32, f64; NaN propagates
 *   v = weft_load_f16(x, j), weft_store_f16(x, j, v)  v is a float, rounded to nearest even; likewise _bf16
 *
 * A text is compiled at its first use with those types of argument, and kept. */
#ifndef WEFT_EXPRESSION_H
#define WEFT_EXPRESSION_H

#include <weft/launch.h>

WEFT_BEGIN_DECLS

/* Runs `body` once for each i, in no order; `return` ends one i. */
WEFT_API weft_status weft_for(weft_queue *queue, size_t count, const char *names, const char *body,
                              const weft_arg *args, size_t arg_count);

/* Evaluates `term` once for each i, and combines the results into the one element of `out`. a and b have
 * out's type, which is not f16 or bf16; combine is associative and commutative, and `identity` leaves any
 * value as it is (a real one is clamped to an integer type's range, so INFINITY suits any minimum). A count
 * of 0 gives the identity. Repeating a call gives the same bits. */
WEFT_API weft_status weft_aggregate(weft_queue *queue, size_t count, const char *names, const char *term,
                                    const char *combine, const char *identity, const weft_arg *args,
                                    size_t arg_count, weft_view out);

WEFT_END_DECLS

#endif

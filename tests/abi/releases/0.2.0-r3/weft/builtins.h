/* Built-in kernels. Counts are 64-bit. Repeating a call gives the same bits (same layout, device and
 * versions), except that a product with no room for its workspace takes another way. add, scan and reduce
 * take 32- and 64-bit integers (which wrap), f32 and f64, with all views of one type. f64 needs
 * WEFT_FEATURE_F64. */
#ifndef WEFT_BUILTINS_H
#define WEFT_BUILTINS_H

#include <weft/status.h>
#include <weft/view.h>

WEFT_BEGIN_DECLS

/* out = a + b. All three have one shape; weft_broadcast stretches a smaller input to it. */
WEFT_API weft_status weft_add(weft_queue *queue, weft_view a, weft_view b, weft_view out);

typedef enum weft_op { WEFT_SUM, WEFT_MIN, WEFT_MAX } weft_op;
typedef enum weft_scan_kind { WEFT_INCLUSIVE, WEFT_EXCLUSIVE } weft_scan_kind;

/* Along the last axis. MIN and MAX propagate NaN. An empty row, like the start of an exclusive scan,
 * gives the identity: 0, or the type's largest (MIN) or smallest (MAX) value, infinities for floats. A
 * float sum's error grows as log n, not as n. scan's output has the input's shape; reduce's drops the
 * last axis, or keeps it with length 1. */
WEFT_API weft_status weft_scan(weft_queue *queue, weft_op op, weft_scan_kind kind, weft_view in,
                               weft_view out);
WEFT_API weft_status weft_reduce(weft_queue *queue, weft_op op, weft_view in, weft_view out);

/* What an f32 product may trade for speed. On cuda, DEFAULT uses tensor cores where that is a gain, with
 * each input split into three bf16 parts, and makes some short sums in f64. opencl and cpu use plain fused
 * multiply-adds for all three. Where the hardware has none (cpu's portable tier on x86, an OpenCL device
 * without CL_FP_FMA), they multiply and add unfused unless asked for IEEE. */
typedef enum weft_precision {
    WEFT_PRECISION_DEFAULT, /* IEEE's accuracy, range, Infs and NaNs, by the fastest means */
    WEFT_PRECISION_IEEE,    /* f32 by plain fused multiply-adds only */
    WEFT_PRECISION_TF32     /* f32 inputs may be rounded to 10 mantissa bits */
} weft_precision;

/* c = alpha a b + beta c, with BLAS's rules: where beta is 0, c is not read, and where alpha or k is 0,
 * a and b are not. Leading axes are batches, and vectors and missing axes are taken as by NumPy's matmul.
 * f32, f64, and f16 or bf16 inputs summed in f32 and stored as f32, or rounded once to their own type.
 * Except for f64, alpha and beta are first rounded to f32. */
WEFT_API weft_status weft_gemm(weft_queue *queue, double alpha, weft_view a, weft_view b, double beta,
                               weft_view c, weft_precision precision);

/* c = a b, at WEFT_PRECISION_DEFAULT. */
WEFT_API weft_status weft_matmul(weft_queue *queue, weft_view a, weft_view b, weft_view c);

WEFT_END_DECLS

#endif

/* Moving data, of any type. */
#ifndef WEFT_COPY_H
#define WEFT_COPY_H

#include <weft/status.h>
#include <weft/view.h>

WEFT_BEGIN_DECLS

/* The one transfer verb: host, device and other devices, whole, partial or strided. The views have the
 * same type, and the same shape apart from axes of length 1. */
WEFT_API weft_status weft_copy(weft_queue *queue, weft_view from, weft_view to);

/* value: one element of to's type, wherever it lives. */
WEFT_API weft_status weft_fill(weft_queue *queue, weft_view value, weft_view to);

/* As weft_copy, from any of f16, bf16, f32 and f64 to any other, or the same. Rounds once, to nearest even.
 * Subnormals are kept, what is too large becomes an infinity, and a NaN stays a NaN, though its sign and
 * payload may change. f64 needs WEFT_FEATURE_F64. */
WEFT_API weft_status weft_convert(weft_queue *queue, weft_view from, weft_view to);

WEFT_END_DECLS

#endif

/* The slots that compute. Each is done when it returns, since this backend has no events. */
#ifndef EXAMPLE_BUILTINS_H
#define EXAMPLE_BUILTINS_H

#include <weft/backend.h>

#define EXAMPLE_REALS (WEFT_DTYPE_BIT(WEFT_F32) | WEFT_DTYPE_BIT(WEFT_F64))
#define EXAMPLE_NUMBERS                                                                                      \
    (EXAMPLE_REALS | WEFT_DTYPE_BIT(WEFT_I32) | WEFT_DTYPE_BIT(WEFT_U32) | WEFT_DTYPE_BIT(WEFT_I64) |        \
     WEFT_DTYPE_BIT(WEFT_U64))

/* These three take EXAMPLE_NUMBERS, with any strides. */
weft_status example_add(const weft_call *call, const weft_add_task *task);
weft_status example_scan(const weft_call *call, const weft_scan_task *task);
weft_status example_reduce(const weft_call *call, const weft_reduce_task *task);

/* This one takes EXAMPLE_REALS, dense and row-major; the core packs any other layout. */
weft_status example_matmul(const weft_call *call, const weft_matmul_task *task);

#endif

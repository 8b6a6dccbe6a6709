#ifndef CORE_DTYPE_H
#define CORE_DTYPE_H

#include <weft/backend.h>

/* The types of add, scan and reduce. */
#define DTYPES_ARITHMETIC                                                                                    \
    (WEFT_DTYPE_BIT(WEFT_I32) | WEFT_DTYPE_BIT(WEFT_U32) | WEFT_DTYPE_BIT(WEFT_I64) |                        \
     WEFT_DTYPE_BIT(WEFT_U64) | WEFT_DTYPE_BIT(WEFT_F32) | WEFT_DTYPE_BIT(WEFT_F64))

/* The types of convert and matmul. */
#define DTYPES_FLOAT                                                                                         \
    (WEFT_DTYPE_BIT(WEFT_F16) | WEFT_DTYPE_BIT(WEFT_BF16) | WEFT_DTYPE_BIT(WEFT_F32) |                       \
     WEFT_DTYPE_BIT(WEFT_F64))

/* A constant that lives until exit. SUM has one for every type, MIN and MAX for DTYPES_ARITHMETIC. */
const void *dtype_identity(weft_dtype dtype, weft_op op);

/* Appends the names of a set of WEFT_DTYPE_BITs to the pending error. */
void dtype_list(uint64_t dtypes);

#endif

/* The sets of types that the built-ins may take. */
#ifndef COMMON_DTYPES_H
#define COMMON_DTYPES_H

#include <weft/backend.h>

/* The types of add, scan and reduce. */
#define DTYPES_ARITHMETIC                                                                                    \
    (WEFT_DTYPE_BIT(WEFT_I32) | WEFT_DTYPE_BIT(WEFT_U32) | WEFT_DTYPE_BIT(WEFT_I64) |                        \
     WEFT_DTYPE_BIT(WEFT_U64) | WEFT_DTYPE_BIT(WEFT_F32) | WEFT_DTYPE_BIT(WEFT_F64))

/* The types of convert and matmul. */
#define DTYPES_FLOAT                                                                                         \
    (WEFT_DTYPE_BIT(WEFT_F16) | WEFT_DTYPE_BIT(WEFT_BF16) | WEFT_DTYPE_BIT(WEFT_F32) |                       \
     WEFT_DTYPE_BIT(WEFT_F64))

#endif

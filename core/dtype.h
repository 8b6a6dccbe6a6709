#ifndef CORE_DTYPE_H
#define CORE_DTYPE_H

#include "common/dtypes.h"

static inline bool dtype_is_in(weft_dtype dtype, uint64_t dtypes) {
    return dtype >= WEFT_I8 && dtype <= WEFT_F64 && (dtypes & WEFT_DTYPE_BIT(dtype));
}

/* 0 for a value that is no type. */
static inline size_t dtype_size(weft_dtype dtype) {
    static const uint8_t sizes[] = {
        [WEFT_I8] = 1,  [WEFT_U8] = 1,  [WEFT_I16] = 2, [WEFT_U16] = 2,  [WEFT_I32] = 4, [WEFT_U32] = 4,
        [WEFT_I64] = 8, [WEFT_U64] = 8, [WEFT_F16] = 2, [WEFT_BF16] = 2, [WEFT_F32] = 4, [WEFT_F64] = 8};
    return (unsigned)dtype <= WEFT_F64 ? sizes[dtype] : 0;
}

/* A constant that lives until exit. SUM has one for every type, MIN and MAX for DTYPES_ARITHMETIC. */
const void *dtype_identity(weft_dtype dtype, weft_op op);

/* Appends the names of a set of WEFT_DTYPE_BITs to the pending error. */
void dtype_list(uint64_t dtypes);

#endif

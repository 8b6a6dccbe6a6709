#include "dtype.h"

#include <math.h>

#include "error.h"

typedef union number {
    uint64_t u64;
    int64_t i64;
    uint32_t u32;
    int32_t i32;
    float f32;
    double f64;
} number;

static const struct dtype_facts {
    const char *name;
    number largest, smallest;
} facts[] = {
    {.name = "no type"},
    [WEFT_I8] = {.name = "i8"},
    [WEFT_U8] = {.name = "u8"},
    [WEFT_I16] = {.name = "i16"},
    [WEFT_U16] = {.name = "u16"},
    [WEFT_I32] = {"i32", {.i32 = INT32_MAX}, {.i32 = INT32_MIN}},
    [WEFT_U32] = {"u32", {.u32 = UINT32_MAX}, {.u32 = 0}},
    [WEFT_I64] = {"i64", {.i64 = INT64_MAX}, {.i64 = INT64_MIN}},
    [WEFT_U64] = {"u64", {.u64 = UINT64_MAX}, {.u64 = 0}},
    [WEFT_F16] = {.name = "f16"},
    [WEFT_BF16] = {.name = "bf16"},
    [WEFT_F32] = {"f32", {.f32 = INFINITY}, {.f32 = -INFINITY}},
    [WEFT_F64] = {"f64", {.f64 = INFINITY}, {.f64 = -INFINITY}},
};

static const struct dtype_facts *facts_of(weft_dtype dtype) {
    return &facts[(unsigned)dtype <= WEFT_F64 ? dtype : 0];
}

size_t weft_dtype_size(weft_dtype dtype) {
    return dtype_size(dtype);
}

const char *weft_dtype_name(weft_dtype dtype) {
    return facts_of(dtype)->name;
}

const void *dtype_identity(weft_dtype dtype, weft_op op) {
    static const number zero = {0};
    if (op == WEFT_SUM)
        return &zero;
    return op == WEFT_MIN ? &facts_of(dtype)->largest : &facts_of(dtype)->smallest;
}

void dtype_list(uint64_t dtypes) {
    const char *separator = "";
    for (weft_dtype dtype = WEFT_I8; dtype <= WEFT_F64; dtype++) {
        if (dtypes & WEFT_DTYPE_BIT(dtype)) {
            error_append("%s%s", separator, weft_dtype_name(dtype));
            separator = ", ";
        }
    }
}

/* The types that work is measured in, and their elements on the host. */
#ifndef BENCH_TYPE_H
#define BENCH_TYPE_H

#include <weft/builtins.h>

WEFT_BEGIN_DECLS

/* The first three are f32, at each weft_precision. The result has the inputs' type. */
typedef enum bench_type {
    BENCH_F32,
    BENCH_IEEE,
    BENCH_TF32,
    BENCH_BF16,
    BENCH_F16,
    BENCH_F64,
    BENCH_I32,
    BENCH_I64,
    BENCH_U8
} bench_type;
enum { BENCH_FLOAT_TYPES = BENCH_F64 + 1, BENCH_TYPES = BENCH_U8 + 1 };

static inline bool bench_type_is_float(bench_type type) {
    return type <= BENCH_F64;
}

const char *bench_type_name(bench_type type);
weft_dtype bench_type_dtype(bench_type type);
weft_precision bench_type_precision(bench_type type);
size_t bench_type_bytes(bench_type type);

/* Reads `count` elements of a float type, from index `first` on. */
void bench_type_read(bench_type type, const void *array, size_t first, size_t count, double *out);

/* Rounds to the nearest float, or toward zero for an integer. The value must be in the type's range. */
void bench_type_write(bench_type type, void *array, size_t index, double value);

WEFT_END_DECLS

#endif

/* The types that a product is measured in, and their elements on the host. */
#ifndef BENCH_TYPE_H
#define BENCH_TYPE_H

#include <weft/builtins.h>

WEFT_BEGIN_DECLS

/* The first three are f32, at each weft_precision. The result has the inputs' type. */
typedef enum bench_type { BENCH_F32, BENCH_IEEE, BENCH_TF32, BENCH_BF16, BENCH_F16, BENCH_F64 } bench_type;
enum { BENCH_TYPES = BENCH_F64 + 1 };

const char *bench_type_name(bench_type type);
weft_dtype bench_type_dtype(bench_type type);
weft_precision bench_type_precision(bench_type type);
size_t bench_type_bytes(bench_type type);

/* Reads `count` elements, from index `first` on. */
void bench_type_read(bench_type type, const void *array, size_t first, size_t count, double *out);

/* Rounds to nearest. The value must be in the type's range. */
void bench_type_write(bench_type type, void *array, size_t index, double value);

WEFT_END_DECLS

#endif

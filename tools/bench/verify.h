/* Checks a result against a reference computed in f64, or in integers that wrap. */
#ifndef BENCH_VERIFY_H
#define BENCH_VERIFY_H

#include "tools/bench/data.h"

/* Gives BENCH_WRONG, and says where, unless data's output is the work's result for the inputs that
 * bench_data_generate made. Every element counts, and NaN never passes. A product may be off by its
 * type's rounding; everything else must be exact. */
bench_status bench_verify(const bench_work *work, const bench_data *data);

/* bench_verify, for a product. */
bench_status bench_verify_product(const bench_work *work, const bench_data *data);

#endif

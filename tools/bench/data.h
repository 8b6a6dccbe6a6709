/* The host's copy of a row's operands: random inputs, and room to read a result back. */
#ifndef BENCH_DATA_H
#define BENCH_DATA_H

#include "tools/bench/status.h"
#include "tools/bench/work.h"

WEFT_BEGIN_DECLS

/* Starts zeroed. The arrays only grow, so that later rows reuse their pages. */
typedef struct bench_data {
    void *arrays[BENCH_OPERANDS];
    size_t capacities[BENCH_OPERANDS];
} bench_data;

/* Makes room for the work's operands. An array that has to grow loses its contents. */
bench_status bench_data_reserve(bench_data *data, const bench_work *work);

/* Inputs lie in [-1, 1] and are the same on every run. Those of a scan or a reduction are non-zero
 * multiples of 1/64, whose partial sums stay exact in f32 in any order (they would have to pass 2^18, and
 * 2^28 of them reach about 2^14). One lost element therefore shows, however long the array is. */
bench_status bench_data_generate(bench_data *data, const bench_work *work);

/* Fills the output array with NaN. */
void bench_data_poison(bench_data *data, const bench_work *work);

void bench_data_free(bench_data *data);

WEFT_END_DECLS

#endif

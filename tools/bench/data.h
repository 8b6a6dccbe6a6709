/* The host's copy of a row's operands: random inputs, and room to read a result back. */
#ifndef BENCH_DATA_H
#define BENCH_DATA_H

#include "tools/bench/status.h"
#include "tools/bench/work.h"

WEFT_BEGIN_DECLS

/* Starts zeroed, but for its choice of memory. The arrays only grow, so that later rows reuse their pages. */
typedef struct bench_data {
    bool plain;          /* from malloc, like a user's arrays, rather than on huge pages */
    weft_device *pinner; /* if not NULL, pinned by this device, which makes large rows quick to load */
    void *arrays[BENCH_OPERANDS];
    size_t capacities[BENCH_OPERANDS];
    weft_buffer *pinned[BENCH_OPERANDS];
} bench_data;

/* Make room in one array, or for all the work's operands. An array that has to grow loses its contents. */
bench_status bench_data_grow(bench_data *data, bench_operand operand, size_t bytes);
bench_status bench_data_reserve(bench_data *data, const bench_work *work);

/* Inputs are the same on every run. Integers take their whole range, and floats lie in [-1, 1], but:
 *   The terms of a float sum are non-zero multiples of 1/64, whose partial sums stay exact in f32 in any
 * order (they would have to pass 2^18, and 2^28 of them reach about 2^14). One lost element therefore shows,
 *   however long the array is.
 *   For MIN and MAX the range widens along each row, so that new extremes keep coming to its end. */
bench_status bench_data_generate(bench_data *data, const bench_work *work);

/* The same, but with terms whose float sums do round, so that the order of the additions shows. */
bench_status bench_data_generate_rounding(bench_data *data, const bench_work *work);

/* Makes room in `to`, and copies the inputs there. */
bench_status bench_data_copy_inputs(bench_data *to, const bench_data *from, const bench_work *work);

/* Sets every bit of the output array, which makes a float a NaN. */
void bench_data_poison(bench_data *data, const bench_work *work);

/* A hash of the output array, which changes if any one element does. */
uint64_t bench_data_fingerprint(const bench_data *data, const bench_work *work);

/* Keeps the choice of memory. */
void bench_data_free(bench_data *data);

WEFT_END_DECLS

#endif

/* One way of doing a row's work: Weft's, or a peer's. A runner holds one row's operands at a time. */
#ifndef BENCH_RUNNER_H
#define BENCH_RUNNER_H

#include "tools/bench/data.h"

typedef struct bench_runner {
    /* Allocates all that the work needs and uploads the inputs. */
    bench_status (*load)(const bench_work *work, const bench_data *data);
    /* Starts the work once, leaving the result on the device. */
    bench_status (*start)(const bench_work *work);
    /* Waits for all that was started. */
    bench_status (*finish)(const bench_work *work);
    /* Sets every bit of the device's output, which makes a float a NaN. */
    bench_status (*poison)(const bench_work *work);
    bench_status (*download)(const bench_work *work, void *out);
    /* Follows every load, even one that failed. */
    void (*unload)(void);
} bench_runner;

#endif

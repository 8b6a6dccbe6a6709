/* Does the work through Weft's public calls. */
#ifndef BENCH_WEFT_RUNNER_H
#define BENCH_WEFT_RUNNER_H

#include "tools/bench/runner.h"

typedef struct bench_weft_operands {
    weft_device *device;
    weft_queue *queue;
    weft_view views[BENCH_OPERANDS];
} bench_weft_operands;

/* There is one such runner, and this points it at a device, which must outlive its use. */
const bench_runner *bench_weft_runner(weft_device *device);

/* What that runner has loaded, for doing the same work by other calls. */
const bench_weft_operands *bench_weft_loaded(void);

#endif

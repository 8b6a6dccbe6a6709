/* Does the work through Weft's public calls. */
#ifndef BENCH_WEFT_RUNNER_H
#define BENCH_WEFT_RUNNER_H

#include "tools/bench/runner.h"

/* There is one such runner, and this points it at a device, which must outlive its use. */
const bench_runner *bench_weft_runner(weft_device *device);

#endif

/* Weft's side of the kernels set. These runners use the queue and operands of bench_weft_runner. */
#ifndef PEERS_KERNEL_RUNNERS_H
#define PEERS_KERNEL_RUNNERS_H

#include "tools/bench/runner.h"
#include "tools/peers/sample.h"

/* Launches the kernel that launch_build made last, until launch_release. */
const bench_runner *launch_runner(weft_device *device);
bench_status launch_build(weft_device *device, const sample *source);
void launch_release(void);

/* Adds with weft_for and sums with weft_aggregate. It loads nothing: it works on what a trial of
 * bench_weft_runner has loaded, so that both use the same memory, and must end before that trial does. */
const bench_runner *expression_runner(weft_device *device);

#endif

/* How much memory Weft takes for a call, beyond its operands. */
#ifndef PEERS_MEMORY_H
#define PEERS_MEMORY_H

#include "tools/bench/trial.h"

/* The growth in bytes from an empty pool to the end of one call. Workspace stays in the pool after the
 * call, so that this is its peak. NaN where the device's memory cannot be watched. */
double memory_extra_bytes(weft_device *device, bench_trial *trial);

#endif

/* How much memory Weft takes for a call, beyond its operands. */
#ifndef PEERS_MEMORY_H
#define PEERS_MEMORY_H

#include "tools/bench/trial.h"

/* The growth in bytes from an empty pool to the end of one call. Workspace stays in the pool after the
 * call, so that this is its peak. NaN where the device's memory cannot be watched. */
double memory_extra_bytes(weft_device *device, bench_trial *trial);

/* The process's pinned memory once the pool is empty. NaN unless a pinned buffer is seen to count. */
double memory_pinned_baseline(weft_device *device);

typedef struct memory_peak {
    double resident_bytes; /* over what was resident with an empty pool, just before the call */
    double pinned_bytes;   /* over the baseline, so that what Weft keeps between calls counts too */
} memory_peak;

/* The host's memory at its most, in a look every millisecond during one call and another after it. */
memory_peak memory_peak_of_call(weft_device *device, bench_trial *trial, double pinned_baseline);

#endif

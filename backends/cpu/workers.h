/* The worker threads. They start when first needed and end when long idle. Any number of threads may call at
 * once, and so may a forked child. Work runs in the default floating-point mode. */
#ifndef BACKENDS_CPU_WORKERS_H
#define BACKENDS_CPU_WORKERS_H

#include <stddef.h>

#include "common/thread.h"

/* Calls `work` on this thread with seat 0, and on up to threads - 1 workers with seats 1, 2 and so on.
 * Returns when all those calls have. Workers may come late or never, so the calls must share out the work
 * among themselves, and any one of them must be able to finish it. */
void workers_run(size_t threads, void (*work)(void *context, size_t seat), void *context);

/* Calls `work` once for each index below `count`. A thread takes `grain` neighbouring indices at a time.
 * Calls that overlap in time have different seats, all below `threads`. */
void workers_for(size_t threads, size_t count, size_t grain,
                 void (*work)(const void *context, size_t index, size_t seat), const void *context);

#endif

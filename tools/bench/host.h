/* What the benchmarks need of the operating system: memory, threads and clocks. */
#ifndef BENCH_HOST_H
#define BENCH_HOST_H

#include <weft/base.h>

WEFT_BEGIN_DECLS

uint64_t bench_host_memory_bytes(void);

/* On huge pages where the system has them. NULL on failure; release with free. */
void *bench_host_alloc(size_t bytes);

/* The number of cores that this process may use. */
size_t bench_host_threads(void);

/* One of `parts` nearly equal ranges of [0, count). */
typedef struct bench_part {
    size_t index, begin, end;
} bench_part;

enum { BENCH_MAX_PARTS = 1024 };

/* Calls `body` once for each of bench_host_threads() parts, all at once, and waits. A count is always
 * split in the same way, at multiples of a cache line of floats. */
void bench_host_parallel(size_t count, void (*body)(bench_part part, void *context), void *context);

/* The same, for a body that takes nanoseconds an element: a small count is not worth starting threads for. */
void bench_host_sweep(size_t count, void (*body)(bench_part part, void *context), void *context);

/* memcpy and memset on every core, which also spreads new pages over the memory controllers. */
void bench_host_copy(void *to, const void *from, size_t bytes);
void bench_host_set(void *to, int byte, size_t bytes);

/* A monotonic clock. */
double bench_host_seconds(void);

/* Waits, for a second at most, until the process's other threads have stopped spinning. */
void bench_host_settle(void);

WEFT_END_DECLS

#endif

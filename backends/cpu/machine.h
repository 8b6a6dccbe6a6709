/* What the operating system says about the machine. Where it says nothing, these give a modest guess. */
#ifndef BACKENDS_CPU_MACHINE_H
#define BACKENDS_CPU_MACHINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* How many cores the process can keep busy, by its affinity and its CPU quota. At least 1. */
size_t machine_cores(void);

/* Moves this thread to another of its cores, if it has at least `least`, and leaves its affinity as it was.
 */
void machine_leave_core(size_t least);

bool machine_is_amd(void);
size_t machine_core_cache_bytes(void);
size_t machine_shared_cache_bytes(void);
uint64_t machine_memory_bytes(void);
void machine_name(char *name, size_t capacity);

#endif

/* A new process whose standard input is a socket to this one. What it prints goes to stderr, out of the
 * report's way. */
#ifndef PEERS_CHILD_H
#define PEERS_CHILD_H

#include "tools/bench/status.h"

#include <sys/types.h>

typedef struct child_process {
    pid_t id; /* 0 unless it started */
    int socket;
} child_process;

/* Call before any driver starts. Khronos's OpenCL loader cuts $OCL_ICD_FILENAMES short in place, which would
 * hide devices from the new processes. */
void child_keep_environment(void);

bench_status child_start(child_process *self, const char *program, char *const *arguments);
bench_status child_tell(const child_process *self, const void *message, size_t bytes);
bench_status child_hear(const child_process *self, void *message, size_t bytes);

/* These do nothing for a process that did not start. The second waits, and fails unless it ended with 0. */
void child_hang_up(const child_process *self);
bench_status child_reap(const child_process *self);

#endif

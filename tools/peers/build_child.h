/* A new process of this program, which times one build. Its standard input is a socket, on which:
 *   it is sent a build_job, opens the device, and answers with a build_report;
 *   it is sent a byte, builds, runs and verifies the kernel, and answers with another;
 *   it ends when the socket is closed, so that its exit disturbs no other's build. */
#ifndef PEERS_BUILD_CHILD_H
#define PEERS_BUILD_CHILD_H

#include "tools/peers/scratch.h"

/* The program's only argument in such a process. */
#define BUILD_CHILD_OPTION "--build-child"

typedef struct build_job {
    char selector[NAME_MAX];
    size_t sample;
    scratch_path code;   /* for the driver to load; "" for a build by Weft */
    scratch_path caches; /* a folder for Weft's cache and the driver's own */
} build_job;

typedef struct build_report {
    bench_status status;
    double seconds;
    char message[BENCH_MESSAGE_BYTES];
} build_report;

/* Returns the exit code. */
int build_child_main(void);

#endif

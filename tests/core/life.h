/* A program's whole life, from finding its devices to its last release, for a test to disturb. */
#ifndef WEFT_TESTS_LIFE_H
#define WEFT_TESTS_LIFE_H

#include "sweep.h"

typedef struct life life;

/* Starts from nothing, so that it can be run again, and checks its own results. */
typedef weft_status life_work(life *self);

life_work life_built_ins, life_host_arrays, life_programs, life_interop;

typedef struct life_plan {
    const char *near, *far; /* selectors; the queues are on the first */
    size_t count;           /* of each vector's u32, at least 64 */
    life_work *work;
} life_plan;

struct life {
    life_plan plan;
    weft_device *device, *other;
    weft_queue *queue, *second;
    weft_buffer *near, *far, *pinned;
    weft_event *start, *end;
    weft_program *program;
    weft_kernel *kernel;
    uint32_t *host;
};

/* Puts the test plugins and cpu in the path, writes the source files, and gives the async devices programs
 * and chunks of that many bytes. The cache is in ./cache. */
void life_prepare(size_t chunk_bytes);

/* Turns on the trace, into ./trace.json. */
void life_trace(void);

/* Adds the backend "native", which is async with native handles. A process can use only one of the two. */
void life_load_native(void);

/* Gives the first failure. Where that has passed, the same handles must then do the work. */
weft_status life_run(life_plan plan);

/* Skips the case in a build with no cpu backend. */
void life_require_cpu(void);

#endif

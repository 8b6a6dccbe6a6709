/* The kernel that the kernels set builds and launches, in each language: out = a + b, for `count` floats. */
#ifndef PEERS_SAMPLE_H
#define PEERS_SAMPLE_H

#include "tools/bench/work.h"

#include <weft/program.h>

WEFT_BEGIN_DECLS

#define SAMPLE_KERNEL "vector_add"

enum { SAMPLES = 3 };

/* So little work that the device keeps up with the host. */
enum { SAMPLE_COUNT = 4096, SAMPLE_GROUP = 256 };

typedef struct sample {
    weft_language language;
    const char *name, *file, *text;
} sample;

extern const sample samples[SAMPLES];
extern const bench_work sample_work;

WEFT_END_DECLS

#endif

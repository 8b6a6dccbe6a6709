/* The inputs on which an f32 product's error is measured. */
#ifndef PEERS_DISTRIBUTION_H
#define PEERS_DISTRIBUTION_H

#include "tools/bench/data.h"

typedef enum distribution {
    DATA_UNIFORM,  /* in [-1, 1] */
    DATA_NORMAL,   /* standard */
    DATA_POSITIVE, /* in [0, 1], where rounding toward zero does not average out */
    DATA_WIDE,     /* uniform, each element times its own scale from 2^-16 to 2^15 */
    DATA_OPPOSED,  /* uniform, a's columns times scales from 2^-32 to 2^31 and b's rows over them */
    DATA_IDENTITY  /* a is wide, and b the identity */
} distribution;

const char *distribution_name(distribution kind);

/* As bench_data_generate, for an f32 product. */
bench_status distribution_generate(distribution kind, bench_data *data, const bench_work *work);

#endif

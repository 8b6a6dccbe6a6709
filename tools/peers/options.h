/* The command line of weft-peers. */
#ifndef PEERS_OPTIONS_H
#define PEERS_OPTIONS_H

#include "tools/peers/catalog.h"
#include "tools/peers/values.h"

enum {
    SET_BUILTINS,
    SET_SIZES,
    SET_ROWS,
    SET_HOST,
    SET_GROWTH,
    SET_CALLS,
    SET_MATMUL,
    SET_ACCURACY,
    SET_KERNELS,
    SETS
};

/* These have a bit for each set. */
enum {
    OFFSET_SETS = 1 << SET_SIZES | 1 << SET_ROWS,
    SERIES_SETS = OFFSET_SETS | 1 << SET_HOST | 1 << SET_GROWTH,
    TABLE_SETS = SERIES_SETS | 1 << SET_BUILTINS,
    PRODUCT_SETS = 1 << SET_MATMUL | 1 << SET_ACCURACY,
    DRIVER_SETS = 1 << SET_CALLS | 1 << SET_KERNELS
};

/* These have a bit for each bench_type. */
enum {
    PRODUCT_TYPES = (1 << BENCH_FLOAT_TYPES) - 1,
    VECTOR_TYPES = 1 << BENCH_F32 | 1 << BENCH_F64 | 1 << BENCH_I32 | 1 << BENCH_I64,
    COPIED_TYPES = VECTOR_TYPES | 1 << BENCH_BF16 | 1 << BENCH_F16 | 1 << BENCH_U8
};

typedef struct options {
    const char *selector;
    unsigned sets;              /* a bit for each */
    unsigned kinds, types, ops; /* a bit for each; 0 for the usual ones */
    size_t within[2];           /* the least and the most elements in a row's first input */

    bool own_rows;                                               /* whether any of the next four was given */
    size_t lengths[MAX_SHAPES + 1], row_lengths[MAX_SHAPES + 1]; /* each list ends with a 0 */
    matrix_shape matrices[MAX_SHAPES + 1];
    size_t offsets[2]; /* of the inputs, and of the output */

    bench_work shapes[MAX_SHAPES];
    size_t shape_count; /* 0 for the usual ones */
    size_t seed, draws;

    peer *peer; /* NULL for the usual ones */
    bool quick, json, help;
} options;

extern const char OPTIONS_HELP[];

const char *options_set_name(unsigned set);

/* Returns EXIT_SUCCESS, or says what is wrong and returns EXIT_USAGE. */
int options_parse(int argc, char **argv, options *chosen);

/* The user's peer, or else the usual one for this kind of work. */
peer *options_peer(const options *chosen, const weft_device_info *device, bench_kind kind);

#endif

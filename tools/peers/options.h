/* The command line of weft-peers. */
#ifndef PEERS_OPTIONS_H
#define PEERS_OPTIONS_H

#include "tools/peers/catalog.h"

enum { SET_BUILTINS, SET_MATMUL, SET_ACCURACY, SET_KERNELS, SETS };
enum { MAX_SHAPES = 256, MAX_DRAWS = 10000 };

typedef struct options {
    const char *selector;
    unsigned sets;  /* a bit for each set */
    unsigned kinds; /* a bit for each bench_kind; 0 for all */
    unsigned types; /* a bit for each bench_type; 0 for the usual ones */
    bench_work shapes[MAX_SHAPES];
    size_t shape_count; /* 0 for the usual ones */
    size_t seed, draws;
    peer *peer; /* NULL for the usual ones */
    bool quick, json, help;
} options;

extern const char OPTIONS_HELP[];

/* Returns EXIT_SUCCESS, or says what is wrong and returns EXIT_USAGE. */
int options_parse(int argc, char **argv, options *chosen);

/* The peer that this kind of work is held against, or NULL if the options leave that work out. */
peer *options_peer(const options *chosen, const weft_device_info *device, bench_kind kind);

#endif

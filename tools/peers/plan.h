/* Which rows a set of built-ins has, given the options and the device. */
#ifndef PEERS_PLAN_H
#define PEERS_PLAN_H

#include "tools/peers/options.h"

typedef struct planned_row {
    bench_work work;
    peer *peer; /* NULL in the growth set */
} planned_row;

typedef struct plan {
    planned_row *rows;
    size_t count;
} plan;

/* A set outside TABLE_SETS has no such rows. The caller frees `rows`. Ends the program if memory runs out. */
plan plan_set(unsigned set, const options *chosen, const weft_device_info *device);

#endif

/* The tables that weft-peers can print. */
#ifndef PEERS_SET_H
#define PEERS_SET_H

#include "tools/bench/json.h"
#include "tools/peers/plan.h"

typedef struct set_context {
    const options *chosen; /* whose peers have been opened */
    weft_device *device;
    plan plans[SETS];
    unsigned set; /* the one that is running */
    bench_data data;
    json_writer *json; /* inside the report's object; NULL for text */
} set_context;

/* Measures and shows every row. Returns false if any of them failed. */
typedef bool set_main(set_context *run);

set_main table_set, growth_set, calls_set, matmul_set, accuracy_set, kernels_set;

#endif

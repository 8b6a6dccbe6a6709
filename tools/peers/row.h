/* One row of the comparison: measuring it, and showing it. */
#ifndef PEERS_ROW_H
#define PEERS_ROW_H

#include "tools/bench/json.h"
#include "tools/bench/trial.h"
#include "tools/peers/catalog.h"

enum { ROW_WEFT, ROW_PEER, ROW_SIDES };

typedef struct row {
    bench_work work;
    peer *peer;
    bench_trial trials[ROW_SIDES]; /* the peer's only if the peer is ready */
    double extra_bytes;
} row;

/* Fills in the rest of a row from its work and its peer. */
void row_measure(row *self, weft_device *device, bench_data *data, bool quick);

/* A peer's wrong result is shown, but is not the run's failure. */
bool row_failed(const row *self);

void row_print_titles(void);
void row_print(const row *self);
void row_json(json_writer *json, const row *self);

#endif

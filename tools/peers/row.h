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

/* BENCH_UNSUPPORTED, with a message, if `contenders` sets of the operands are too large for the machine. */
bench_status row_check_room(const bench_work *work, weft_device *device, size_t contenders);

/* How many trials it has. */
static inline size_t row_sides(const row *self) {
    return self->peer->ready ? ROW_SIDES : 1;
}

/* Fills in the rest of a row from its work and its peer. */
void row_measure(row *self, weft_device *device, bench_data *data, bench_pace pace);

/* A peer's wrong result is shown, but is not the run's failure. */
bool row_failed(const row *self);

/* Weft's speed over the peer's, and the larger of their spreads. NaN where there is none. */
double row_ratio(const row *self);
double row_spread(const row *self);

/* NaN where there is none. */
double row_peer_seconds(const row *self);

/* Weft's extra memory, over the size of all the operands or of the inputs. */
double row_extra_share(const row *self);
double row_extra_per_input(const row *self);

/* Prints a line for each side that is not ok. */
void row_print_messages(const row *self);

/* These write members into an object that the caller has begun. */
void row_work_json(json_writer *json, const bench_work *work);
void row_json(json_writer *json, const row *self);

#endif

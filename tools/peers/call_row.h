/* A row of the sets that time a call rather than its data: kernels and calls. */
#ifndef PEERS_CALL_ROW_H
#define PEERS_CALL_ROW_H

#include "tools/peers/row.h"
#include "tools/peers/set.h"

typedef enum call_kind {
    CALL_LAUNCH,
    CALL_BUILD,
    CALL_FOR,
    CALL_AGGREGATE,
    CALL_ADD,    /* the host's time, as for a launch */
    CALL_STREAM, /* of adds, to the end of the last one */
    CALL_BUFFER,
    CALL_START
} call_kind;

typedef struct call_row {
    call_kind kind;
    row sides;
    const sample *source;       /* of a launch or a build */
    double uncached[ROW_SIDES]; /* a build's seconds with every cache empty, or NaN */
} call_row;

/* Far fewer launches than a driver queues before it makes the host wait, which on CUDA is about 1000. */
enum { LAUNCH_BURST = 128 };

/* Has a driver's peer compile the sample into a file, and load that. */
bench_status call_driver_build(const peer_table *driver, const sample *source, const scratch_path *folder,
                               const scratch_path *file);

/* Times, verifies and ends the trials that have begun. */
void call_row_finish(call_row *self, set_context *run);

void call_table_begin(const set_context *run);
/* Returns whether the row passed. */
bool call_row_show(const set_context *run, const call_row *self);

#endif

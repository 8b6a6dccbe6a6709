/* What a build costs a new process whose device is already open. */
#ifndef PEERS_BUILD_TIME_H
#define PEERS_BUILD_TIME_H

#include "tools/peers/build_child.h"
#include "tools/peers/row.h"

/* Runs each side's job in `rounds` processes, taking turns, and makes their times the trials' samples. A side
 * whose trial has failed is left out. */
void build_time(bench_trial *trials, const build_job *jobs, size_t sides, size_t rounds);

#endif

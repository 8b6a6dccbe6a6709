/* Threads that help one call copy host memory. They start when it first has work to share and end before it
 * returns, so no fork or exit finds an idle one. All teams together keep within the process's cores. */
#ifndef CORE_TEAM_H
#define CORE_TEAM_H

#include <stdatomic.h>

#include "os.h"

/* Eight copying cores nearly fill a fast link, and more gain little. */
enum { TEAM_HELPERS_MAX = 7 };

typedef void team_work(const void *context, size_t share);

typedef struct team {
    os_thread helpers[TEAM_HELPERS_MAX];
    size_t size;
    bool has_started, was_cancellable;

    os_lock lock; /* only for sleeping */
    os_bell posted;
    atomic_bool is_ending;

    /* The round. A thread reads these three only while it holds an unfinished share. */
    team_work *work;
    const void *context;
    size_t shares;
    atomic_size_t unclaimed, unfinished;
} team;

#define TEAM_INIT                                                                                            \
    { .lock = OS_LOCK_INIT, .posted = OS_BELL_INIT }

/* Returns when `work` has been called once for each share: by the caller alone, if no thread can be had. */
void team_run(team *self, size_t shares, team_work *work, const void *context);

void team_end(team *self);

void team_reset_after_fork(void);

#endif

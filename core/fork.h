#ifndef CORE_FORK_H
#define CORE_FORK_H

/* From now on, a forked child finds every lock free, and the drivers that its parent started lost. */
void fork_watch(void);

#endif

/* A forked child finds every lock free, and the drivers that its parent started lost. */
#ifndef CORE_FORK_H
#define CORE_FORK_H

/* Between these, a fork on another thread waits. They are for short steps that a child must not find half
 * done, such as loading a plugin. */
void fork_block(void);
void fork_unblock(void);

#endif

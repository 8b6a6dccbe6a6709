/* Counts, follows and refuses requests for heap memory, libc's own among them, also under a sanitizer. A mock
 * whose memory must never be refused takes it with memalign, which is left alone. */
#ifndef WEFT_TESTS_ALLOCATIONS_H
#define WEFT_TESTS_ALLOCATIONS_H

#include <stdbool.h>
#include <stddef.h>

/* How often the process has asked. Only the difference of two counts means anything. */
size_t allocations_count(void);

/* Makes the calling thread's `nth` request from now fail, counting from 1, and if the shortage `lasts`, each
 * one after it. */
void allocations_refuse(size_t nth, bool lasts);

/* Ends that, and gives whether any request was refused. */
bool allocations_resume(void);

/* Has the calling thread call `function` before each of its requests, until it passes NULL. */
void allocations_interrupt(void (*function)(void));

/* How many of the blocks that this thread has taken since its first call of this are not yet freed. The
 * dynamic loader's do not count: it keeps some for the stacks of threads that have ended. */
size_t allocations_alive(void);

#endif

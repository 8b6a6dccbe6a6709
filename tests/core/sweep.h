/* A whole program's life, with the host's memory running out at each request in turn. */
#ifndef WEFT_TESTS_SWEEP_H
#define WEFT_TESTS_SWEEP_H

#include "check.h"
#include "common/try.h"
#include "process_use.h"

/* `program` checks its own results, releases all that it made, and gives its first failure. It runs in a new
 * child for each request, after `prepare` if there is one: once with that request refused, and once with all
 * from that one on. It must succeed or give WEFT_OUT_OF_MEMORY with a message. Run again with memory, it must
 * succeed, and leave no more blocks or descriptors than if it had never failed. */
void sweep_allocations(void (*prepare)(void), weft_status (*program)(void));

#endif

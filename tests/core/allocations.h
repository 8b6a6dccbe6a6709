#ifndef WEFT_TESTS_ALLOCATIONS_H
#define WEFT_TESTS_ALLOCATIONS_H

#include <stddef.h>

/* How often the process has asked for heap memory. Only the difference of two counts means anything. */
size_t allocations_count(void);

#endif

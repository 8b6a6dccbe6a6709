#ifndef WEFT_TESTS_ALLOCATIONS_H
#define WEFT_TESTS_ALLOCATIONS_H

#include <stdbool.h>
#include <stddef.h>

/* How often the process has asked for heap memory. Only the difference of two counts means anything. */
size_t allocations_count(void);

/* Makes the `nth` request from now fail, counting from 1; with 0, none. False under a sanitizer, which owns
 * the heap. */
bool allocations_refuse(size_t nth);

#endif

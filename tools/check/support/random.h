/* Repeatable random numbers (SplitMix64). Each thread has its own sequence. */
#ifndef WEFT_CHECK_RANDOM_H
#define WEFT_CHECK_RANDOM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The name is mixed in, so that a case draws the same numbers whichever others run. */
void random_seed(uint64_t seed, const char *name);

uint64_t random_bits(void);
size_t random_below(size_t limit);                       /* 0 for a limit of 0 */
ptrdiff_t random_between(ptrdiff_t low, ptrdiff_t high); /* both included */
bool random_one_in(size_t chances);
double random_unit(void); /* in [0, 1) */

/* From 1 to limit, with each power of two about as likely as the next. */
size_t random_size(size_t limit);

#define RANDOM_ITEM(array) ((array)[random_below(sizeof(array) / sizeof((array)[0]))])

#endif

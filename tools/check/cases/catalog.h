/* Every case by its name, for a runner to choose and run. */
#ifndef WEFT_SUITE_CATALOG_H
#define WEFT_SUITE_CATALOG_H

#include "suite.h"

#define CATALOG_MAX_CASES 512

/* suite.size, as a command line has it. */
const char *catalog_size_name(void);
bool catalog_parse_size(const char *text);

/* Decimal digits alone. */
bool catalog_parse_number(const char *text, uint64_t *out);

/* The cases of the suite's size whose SUBJECT/NAME contains the one shell pattern and not the other. Either
 * may be NULL. It touches no device. */
const check_case *catalog_choose(const char *only, const char *except, size_t *count);

/* Runs one of those on the open device. Clear afterwards, however it ended. */
void catalog_run(const check_case *which);
void catalog_clear(void);

#endif

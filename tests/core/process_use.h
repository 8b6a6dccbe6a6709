/* What this process holds, as the kernel counts it. */
#ifndef WEFT_TESTS_PROCESS_USE_H
#define WEFT_TESTS_PROCESS_USE_H

#include <stddef.h>

size_t process_descriptors(void);
size_t process_threads(void);

/* After the C library has given back what it can. */
size_t process_resident_bytes(void);

#endif

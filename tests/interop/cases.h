/* The core's side of interop. "Another library" is a second Weft queue that wraps the same native queue,
 * working on a second buffer that wraps the same memory: the first pair knows nothing of that work. */
#ifndef WEFT_TESTS_INTEROP_CASES_H
#define WEFT_TESTS_INTEROP_CASES_H

#include "native.h"
#include "rig.h"

#define COUNT ((size_t)4096)

native_control *native_driver(void);

/* The rig, on native:0 alone. */
void native_open(void);

/* A new buffer of the same memory. Each call of its `done` adds 1 to *calls, unless that is NULL. */
weft_view native_alias(weft_view vector, int *calls);
void native_count_call(void *calls);

/* Each list ends with a case that has no name. */
extern const check_case device_cases[], lent_cases[], wrapped_cases[], host_cases[], reliance_cases[];

#endif

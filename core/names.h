/* An expression's list of names, such as "y, s, x". */
#ifndef CORE_NAMES_H
#define CORE_NAMES_H

#include <weft/status.h>

typedef struct name {
    const char *start; /* in the list */
    int length;
} name;

/* Succeeds only if there are exactly `count`. NULL is the empty list. */
weft_status names_parse(const char *list, size_t count, name *out);

#endif

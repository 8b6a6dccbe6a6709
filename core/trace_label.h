/* What a trace says about one piece of work. */
#ifndef CORE_TRACE_LABEL_H
#define CORE_TRACE_LABEL_H

#include "arg.h"

/* Has a key and one of the others. One with none is left out. */
typedef struct trace_field {
    const char *key;
    const weft_view *view; /* checked */
    const char *text;
    const size_t *numbers; /* `count` of them */
    const arg *args;       /* likewise, and checked */
    size_t count;
} trace_field;

/* The JSON members "name" and "cat", and "args" left open for one more. `fields` ends with one that has no
 * key. The caller frees it. NULL, with the error pending, if there is no memory. */
char *trace_label(const char *name, const char *category, const trace_field *fields);

#endif

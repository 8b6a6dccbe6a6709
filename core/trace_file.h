/* The file of $WEFT_TRACE, in Chrome's trace format. It is valid JSON after every entry. */
#ifndef CORE_TRACE_FILE_H
#define CORE_TRACE_FILE_H

#include <stdbool.h>
#include <stdint.h>

/* One track of the picture. */
typedef struct trace_lane {
    char name[80];
    unsigned id;
    int named_in; /* the process whose file has its name */
} trace_lane;

/* The first call opens the file. False from its first failure on, which it reports on stderr. */
bool trace_file_is_on(void);

/* `label` is from trace_label, and the times are os_nanoseconds'. `clock` says what measured them. */
void trace_file_add(trace_lane *lane, const char *label, int64_t start, int64_t end, const char *clock,
                    const char *status);

/* The child gets a file of its own. */
void trace_file_reset_after_fork(void);

#endif

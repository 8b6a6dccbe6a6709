/* $WEFT_TRACE. A span of a queue's work lies between two timed events, and is written once both have passed,
 * so tracing never waits for a device. No failure here fails the call, or disturbs its pending error. */
#ifndef CORE_TRACE_H
#define CORE_TRACE_H

#include <weft/backend.h>

#include "os.h"
#include "trace_file.h"
#include "trace_label.h"

typedef struct trace_track {
    bool is_on; /* fixed while the queue is open */
    trace_lane lane;
    weft_queue *next; /* of all that were ever traced */
    bool is_listed;

    /* In the queue's operation */
    struct trace_span *innermost;
    size_t dropped; /* spans begun inside that one, which could not be kept */

    os_lock lock; /* for the rest */
    struct trace_mark *oldest, *newest;
    weft_backend_event *passed; /* the last mark's event, if it had one */
    int64_t passed_at;
} trace_track;

/* When a queue opens, and when it is idle and about to close. `role` is for its track's name. */
void trace_open(weft_queue *queue, const char *role);
void trace_close(weft_queue *queue);

/* Begins a span in an operation. It lasts until trace_end, or until the operation ends. */
#define TRACE(queue, name, category, ...)                                                                    \
    (__builtin_expect((queue)->track.is_on, 0)                                                               \
         ? trace_begin(queue, name, category, (const trace_field[]){__VA_ARGS__, {0}})                       \
         : (void)0)
#define TRACE_VIEW(name, of)                                                                                 \
    { .key = (name), .view = (of) }
#define TRACE_TEXT(name, of)                                                                                 \
    { .key = (name), .text = (of) }

/* These take a traced queue. */
__attribute__((cold)) void trace_begin(weft_queue *queue, const char *name, const char *category,
                                       const trace_field *fields);
__attribute__((cold)) void trace_end(weft_queue *queue, weft_status status);
__attribute__((cold)) void trace_end_all(weft_queue *queue, weft_status status);
/* Writes the spans that have passed. */
__attribute__((cold)) void trace_collect(weft_queue *queue);

/* weft_host.trace_begin and trace_end: a span on the calling thread's own track. */
int64_t trace_host_begin(void);
void trace_host_end(int64_t began, const char *name, const char *subject);

void trace_reset_after_fork(void);

#endif

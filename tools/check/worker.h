/* The process that loads the plugin and runs the cases. Its parent never touches a driver, so that it
 * outlives any fault, and so that each child it forks can start the driver afresh. */
#ifndef CHECK_WORKER_H
#define CHECK_WORKER_H

#include "check.h"

#include <stdatomic.h>

typedef struct worker_options {
    const char *device, *plugin; /* either may be NULL */
    const char *folder;          /* an empty one, for its temporary files */
} worker_options;

typedef struct worker_device {
    char selector[48], name[256], driver[256];
} worker_device;

/* Memory that the two processes share, so that a crash or a hang leaves its circumstances behind. */
typedef struct worker_board {
    atomic_uint progress; /* rises whenever a call returns */
    worker_device device;
    char context[2048];
    char message[8192]; /* the running step's */
} worker_board;

typedef struct worker_reply {
    check_outcome outcome;
    bool is_last; /* what the step left behind is not fit for another, so the process ends */
} worker_reply;

/* Opens the device and replies. Then it replies to each check_case pointer that it reads from the socket,
 * until a NULL one has it close the device and exit. */
_Noreturn void worker_main(const worker_options *options, worker_board *board, int socket);

#endif

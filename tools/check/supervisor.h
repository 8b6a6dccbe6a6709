/* Gives a worker one step at a time, and tells how each ended, whatever became of the worker. */
#ifndef CHECK_SUPERVISOR_H
#define CHECK_SUPERVISOR_H

#include "tools/check/worker.h"

/* Both texts are the caller's to free. */
typedef struct step_result {
    const char *name;
    check_outcome outcome;
    char *message;
    char *output; /* the end of what the plugin and its driver printed */
    bool has_hung;
    bool is_first; /* its worker had run no other case */
    double seconds;
} step_result;

/* From here on, a signal that would end the program ends the step instead, and is kept. */
void supervisor_begin(const worker_options *options);
int supervisor_signal(void);

/* The longest that a worker may go without a call returning. */
void supervisor_set_patience(double seconds);

/* Starts a worker, which opens the device. */
step_result supervisor_start(worker_device *device);

/* Starts another worker first, if the last has gone. NULL has the worker close the device and exit. */
step_result supervisor_run(const check_case *which);

/* Ends the worker and its process group, and lets signals end the program again. */
void supervisor_end(void);

#endif

/* The commands in flight on a device. A command may fail after it was enqueued, and OpenCL says so only in
 * that command's own event: a later marker may well complete. Nor does it promise anything of the context
 * from then on, so one failure loses the device. */
#ifndef BACKENDS_OPENCL_WATCH_H
#define BACKENDS_OPENCL_WATCH_H

#include "backends/opencl/driver.h"

#include <pthread.h>

typedef struct watch {
    pthread_mutex_t lock;
    struct watched *commands; /* oldest first */
    size_t count, capacity;
    cl_int failure; /* of the first command that failed */
} watch;

/* Takes over the event. If there is no memory to keep it, waits for it instead. */
void watch_add(watch *self, cl_command_queue queue, cl_event event);

/* Gives WEFT_DEVICE_LOST if any command that has ended has failed. */
weft_status watch_check(watch *self);

void watch_release(watch *self);

/* WEFT_DEVICE_LOST if the execution status is an error. */
weft_status execution_check(cl_int state);

/* An event's execution status. */
cl_int execution_query(cl_event event, cl_int *state);

/* Waits for one command, and gives the error of the wait, or else of the command. */
cl_int execution_await(cl_event event);

#endif

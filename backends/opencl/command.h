/* Puts one command of the user's work into a queue. */
#ifndef BACKENDS_OPENCL_COMMAND_H
#define BACKENDS_OPENCL_COMMAND_H

#include "backends/opencl/device.h"

typedef struct command {
    const weft_call *call;
    const char *function;
    cl_int code;
    cl_event event;
    bool trimmed;
} command;

/* Calls an enqueuing function with the arguments between its queue and its event, and fills in *self. */
#define COMMAND_ENQUEUE(self, work, name, ...)                                                               \
    do {                                                                                                     \
        *(self) = (command){.call = (work), .function = "cl" #name};                                         \
        do                                                                                                   \
            (self)->code =                                                                                   \
                cl.name(call_queue(work), __VA_ARGS__, (work)->device->is_watched ? &(self)->event : NULL);  \
        while ((self)->code != CL_SUCCESS && command_retries(self));                                         \
    } while (0)

/* A driver may allocate a buffer only at its first use. So the first shortage trims the pool. */
bool command_retries(command *self);

/* Follows every COMMAND_ENQUEUE whose `code` is CL_SUCCESS, and reports any other. */
weft_status command_submit(command *self);

#endif

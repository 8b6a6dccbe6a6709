#include "backends/opencl/watch.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 64 };

typedef struct watched {
    cl_command_queue queue;
    cl_event event;
} watched;

weft_status execution_check(cl_int state) {
    if (state >= 0)
        return WEFT_OK;
    return host->fail(WEFT_DEVICE_LOST, "opencl: a command ended with %s (%d); " REMEDY_RESTART,
                      driver_error_name(state), state);
}

cl_int execution_query(cl_event event, cl_int *state) {
    return cl.GetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof *state, state, NULL);
}

cl_int execution_await(cl_event event) {
    cl_int code = cl.WaitForEvents(1, &event), state = CL_COMPLETE;
    if (code == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
        execution_query(event, &state);
    return state < 0 ? state : code;
}

static void failure_note(watch *self, cl_int state) {
    if (self->failure == CL_SUCCESS)
        self->failure = state;
}

/* Drops the commands that have ended. Those behind one that has not, in its queue, need no query. */
static cl_int watch_sweep(watch *self) {
    cl_command_queue busy = NULL;
    cl_int code = CL_SUCCESS;
    size_t kept = 0;
    for (size_t i = 0; i < self->count; i++) {
        watched command = self->commands[i];
        cl_int state = CL_QUEUED;
        if (command.queue != busy && code == CL_SUCCESS)
            code = execution_query(command.event, &state);
        if (code == CL_SUCCESS && state <= CL_COMPLETE) {
            failure_note(self, state);
            cl.ReleaseEvent(command.event);
        } else {
            busy = command.queue;
            self->commands[kept++] = command;
        }
    }
    self->count = kept;
    return code;
}

/* Keeps the list half empty after a sweep, so that each command pays for a few queries at most. */
static bool watch_make_room(watch *self) {
    watch_sweep(self);
    if (2 * self->count >= self->capacity) {
        size_t capacity = self->capacity ? 2 * self->capacity : FIRST_CAPACITY;
        watched *commands = realloc(self->commands, capacity * sizeof *commands);
        if (commands) {
            self->commands = commands;
            self->capacity = capacity;
        }
    }
    return self->count < self->capacity;
}

/* A wait that fails says nothing of the command, so only the command's own status counts, if it can be had.
 */
static cl_int outcome_await(cl_command_queue queue, cl_event event) {
    cl_int code = execution_await(event), state = CL_QUEUED;
    if (code == CL_SUCCESS)
        return code;
    cl.Finish(queue);
    return execution_query(event, &state) == CL_SUCCESS && state <= CL_COMPLETE ? state : code;
}

void watch_add(watch *self, cl_command_queue queue, cl_event event) {
    pthread_mutex_lock(&self->lock);
    if (self->count < self->capacity || watch_make_room(self)) {
        self->commands[self->count++] = (watched){queue, event};
    } else {
        pthread_mutex_unlock(&self->lock);
        cl_int state = outcome_await(queue, event);
        cl.ReleaseEvent(event);
        pthread_mutex_lock(&self->lock);
        failure_note(self, state);
    }
    pthread_mutex_unlock(&self->lock);
}

weft_status watch_check(watch *self) {
    pthread_mutex_lock(&self->lock);
    cl_int code = watch_sweep(self), failure = self->failure;
    pthread_mutex_unlock(&self->lock);
    return failure ? execution_check(failure) : driver_status("clGetEventInfo", code);
}

void watch_release(watch *self) {
    for (size_t i = 0; i < self->count; i++)
        cl.ReleaseEvent(self->commands[i].event);
    free(self->commands);
    pthread_mutex_destroy(&self->lock);
}

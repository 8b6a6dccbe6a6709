/* An open device. Queues, events and memory need no state of the plugin's: each is the driver's handle. */
#ifndef BACKENDS_OPENCL_DEVICE_H
#define BACKENDS_OPENCL_DEVICE_H

#include "backends/opencl/discover.h"

#include <pthread.h>

struct weft_backend_device {
    uint32_t ordinal;
    cl_device_id id;
    bool is_cpu;
    device_limits limits;
    launch_limits launch_limits;
    char *identity;      /* for the build cache */
    bool keeps_binaries; /* the driver does, better than the build cache would */
    cl_context context;
    cl_command_queue
        service_queue; /* for allocating and building, which must not wait behind the user's work */

    pthread_mutex_t build_lock;     /* held to add a module */
    struct module *_Atomic modules; /* a list that only grows, so it is read without the lock */
};

static inline cl_command_queue call_queue(const weft_call *call) {
    return (cl_command_queue)call->queue;
}

/* Takes what an enqueuing function returned, and sends the command on its way: a driver may otherwise hold
 * it until the next blocking call. */
weft_status queue_submit(cl_command_queue queue, const char *call, cl_int code);

#define QUEUE_SUBMIT(name, queue, ...) queue_submit(queue, "cl" #name, cl.name(queue, __VA_ARGS__))

#endif

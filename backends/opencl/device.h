/* An open device. Queues and events need no state of the plugin's: each is the driver's handle. */
#ifndef BACKENDS_OPENCL_DEVICE_H
#define BACKENDS_OPENCL_DEVICE_H

#include "backends/opencl/discover.h"
#include "backends/opencl/watch.h"

#include <pthread.h>

struct weft_backend_device {
    uint32_t ordinal;
    cl_device_id id; /* the ordinal's own, or a sub-device of it */
    bool is_cpu;
    device_limits limits;
    launch_limits launch_limits;
    char *identity;      /* for the build cache */
    bool keeps_binaries; /* the driver does, better than the build cache would */
    cl_context context;  /* a wrapped one may hold other devices too */
    /* For allocating and building, which must not wait behind the user's work. */
    cl_command_queue service_queue;
    watch commands;
    /* An event more than doubles the cost of NVIDIA's launches, and its faults fail every later marker
     * anyway. So it is watched only once a queue is shared, whose other user may cancel commands through an
     * event. */
    _Atomic bool is_watched;

    pthread_mutex_t build_lock;     /* held to add a module */
    struct module *_Atomic modules; /* a list that only grows, so it is read without the lock */
};

static inline cl_command_queue call_queue(const weft_call *call) {
    return (cl_command_queue)call->queue;
}

/* Takes references of its own to the two handles. */
weft_status device_create(uint32_t ordinal, cl_context context, cl_device_id id, weft_backend_device **out);

/* The context that device_open made, while it is open; else NULL. */
cl_context device_usual_context(uint32_t ordinal);

/* As driver_status, but gives WEFT_DEVICE_LOST too for a seeming shortage that comes of a fault. */
weft_status device_check(weft_backend_device *device, const char *call, cl_int code);

#endif

/* A stand-in for the OpenCL loader and for the core, so that the plugin meets drivers that are broken or
 * unusual. It runs no kernel, and so tests none. */
#ifndef TESTS_OPENCL_STAND_IN_H
#define TESTS_OPENCL_STAND_IN_H

#include "backends/opencl/driver.h"

enum { STAND_IN_MOST = 4 };

/* Every user's program holds one kernel:
 * step(global float *, global const float *, constant float *, local float *, struct state). */
enum { STAND_IN_PARAMETERS = 5, STAND_IN_STRUCT_BYTES = 24 };

typedef struct stand_in_device {
    const char *name;                           /* NULL ends a platform's list */
    const char *version, *extensions, *release; /* NULL for the usual */
    cl_device_type type;
    bool has_f64, lacks_compiler, lacks_vectors, divides_exactly, is_cramped;
} stand_in_device;

typedef struct stand_in_platform {
    const char *name; /* NULL ends the list */
    cl_int error;     /* of clGetDeviceIDs */
    stand_in_device devices[STAND_IN_MOST];
} stand_in_platform;

/* A user's cl_mem points to one. */
typedef struct stand_in_memory {
    size_t bytes, start;
    const struct stand_in_memory *parent;
    uintptr_t address; /* for CL_MEM_USE_HOST_PTR */
} stand_in_memory;

/* Every context and every queue has this handle, and this device. */
#define STAND_IN_CONTEXT ((cl_context)&stand_in)
#define STAND_IN_DEVICE ((cl_device_id)&stand_in.platforms[0].devices[0])

typedef struct stand_in_state {
    /* -- What a test sets */
    bool lacks_loader, lacks_scratch, has_cache, refuses_queues;
    bool kernel_is_bare; /* it has no parameters unless a macro gives it one, and cannot be described so */
    size_t constant_parameters; /* more of them, after the usual parameters of the user's kernel */
    const char *missing_function;
    stand_in_platform platforms[STAND_IN_MOST];
    size_t kernel_group_size; /* 0 for the device's */
    cl_int event_state;
    size_t failing_call;    /* that call of those that can fail, counting from 1, gives `error` */
    size_t more_failures;   /* as do so many calls after it */
    size_t failing_command; /* that command, counting from 1, is taken and then ends with `error` */
    cl_int error;
    size_t devices_before; /* in the context, for which no program is built */

    /* -- What it reads */
    char message[1024], traced[128];
    weft_offer offers[STAND_IN_MOST];
    size_t offer_count;
    size_t calls, commands, builds, launches, unflushed, waits, trims;
    size_t steps; /* launches of the user's kernel that were taken */
    size_t launched_items, widest_launch, widest_group;
    const char *failed_function, *last_kernel;
    int live_objects;
    bool was_given_w;                 /* as a build option */
    char entry[1024], identity[1024]; /* of the last store in the cache */
    size_t entry_bytes, binary_loads, part_count;
    cl_buffer_region parts[STAND_IN_MOST]; /* a sub-buffer's handle points to one */
    cl_mem buffers[STAND_IN_MOST]; /* the first arguments that were set, where they could be buffers */
} stand_in_state;

extern stand_in_state stand_in;

/* Clears the state, and returns the plugin, connected to the stand-in. */
const weft_backend *stand_in_start(void);

/* The stand-in's function of that name, or NULL. */
void (*stand_in_function(const char *name))(void);

#endif

/* The user's own programs and kernels. */
#ifndef BACKENDS_OPENCL_PROGRAM_H
#define BACKENDS_OPENCL_PROGRAM_H

#include "backends/opencl/device.h"
#include "backends/opencl/signature.h"

struct weft_backend_program {
    const weft_source *source;
    cl_program handle;
    signature_list signatures;
};

struct weft_backend_kernel {
    const char *name;
    cl_kernel handle;
    pthread_mutex_t lock;   /* a kernel's arguments are shared state, from the first set to the enqueue */
    size_t sure_group_size; /* a larger group may be refused at the launch */
    weft_kernel_facts facts;
};

#endif

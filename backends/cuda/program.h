/* A user's program, in any of the three languages, and its kernels. */
#ifndef BACKENDS_CUDA_PROGRAM_H
#define BACKENDS_CUDA_PROGRAM_H

#include "backends/cuda/unit.h"

enum { PROGRAM_GRID_YZ_MAX = 65535, PROGRAM_LOCAL_ALIGNMENT = 128 };

struct weft_backend_program {
    const weft_source *source;
    /* The first is the source as it stands. The rest hold template instances, which kernel_get adds, or
     * variants of OpenCL C, which launches add under the lock. No program has both. */
    unit *units;
    char *opencl_text; /* with its comments, to make variants from; NULL for the other languages */
    bool reads_rank;
    pthread_mutex_t lock;
    cu_module variants[3][3]; /* by rank - 1, and by the axis that lies along the grid's x */
};

struct weft_backend_kernel {
    weft_backend_program *program;
    const ptx_entry *entry;
    weft_kernel_facts facts;
    _Atomic(cu_function) functions[3][3]; /* as the program's variants; the first is always there */
};

/* The features of the languages that the GPU can build, and NULL or what to install for the others. The
 * caller frees *advice. */
weft_status program_languages(const device_limits *limits, uint32_t *features, char **advice);

/* Compiles the template's instance, and gives the unit that has it, which may be an earlier one. */
weft_status program_instantiate(weft_backend_device *device, weft_backend_program *self, const char *name,
                                const unit **holder, ptx_entry **entry);

/* With the lock held. */
weft_status program_variant(weft_backend_device *device, weft_backend_program *self, int rank, int wide,
                            cu_module *out);

/* Loads functions[rank - 1][wide], on any thread. */
weft_status kernel_variant(weft_backend_device *device, weft_backend_kernel *self, int rank, int wide,
                           cu_function *out);

#endif

/* CUDA C to PTX and machine code, by NVRTC. Nothing here needs the driver. */
#ifndef BACKENDS_CUDA_CUDA_C_H
#define BACKENDS_CUDA_CUDA_C_H

#include "backends/cuda/ptx.h"

typedef struct cuda_c_task {
    const weft_source *source;
    const char *const *instances; /* of templates, as the source would spell them; ends with NULL */
    ptx_target target;
    int driver_major, driver_minor; /* 0 where there is no driver to suit */
} cuda_c_task;

/* The text that `weft compile` writes and its NUL, then the cubin, if there is one for this very target. */
typedef struct cuda_c_output {
    char *text;
    size_t bytes;
} cuda_c_output;

/* Through the build cache. The caller frees out->text. WEFT_NOT_FOUND means that an instance's name is no
 * kernel's. */
weft_status cuda_c_compile(const cuda_c_task *task, cuda_c_output *out);

#endif

#ifndef CORE_KERNEL_H
#define CORE_KERNEL_H

#include "parameter.h"
#include "program.h"

struct weft_kernel {
    atomic_size_t references;
    weft_program *program;
    weft_backend_kernel *native;
    char *name;
    weft_kernel_facts
        facts; /* with the device's limit, or the largest number, for each that the plugin left 0 */
    parameter_rule *rules; /* one for each parameter */
    bool uses_local_memory;
};

weft_status kernel_create(weft_program *program, const char *name, weft_kernel **out);

/* Between queue_begin and queue_end. Sets the task's kernel. */
weft_status kernel_submit(weft_queue *queue, weft_kernel *kernel, weft_launch_task *task);

#endif

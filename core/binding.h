/* Turns checked arguments into a plugin's: each view becomes dense memory on the queue's device. Views that
 * already are pass through, with no allocation. */
#ifndef CORE_BINDING_H
#define CORE_BINDING_H

#include "arg.h"
#include "queue.h"

/* One for each argument. The caller sets `alignment`, which is a power of two. */
typedef struct binding {
    size_t alignment;
    size_t bytes;    /* of a view; 0 for any other argument */
    size_t original; /* its own index, or that of the first written view that is the same */
    bool is_copied, is_read;
    weft_buffer *copy;
} binding;

typedef struct binding_list {
    const arg *args;
    binding *bindings;
    size_t count;
    bool has_written, has_twins; /* twins are written views that are the same */
    size_t refused;
} binding_list;

/* Decides what to copy. Written views that overlap fail it, with a message that continues one that names the
 * `refused` argument. */
weft_status binding_plan(binding_list *self, const weft_device *device);

/* In an operation, before and after the kernels. */
weft_status binding_begin(const binding_list *self, weft_queue *queue, weft_argument *out);
weft_status binding_end(const binding_list *self, weft_queue *queue);

/* A dense view that is local to the device, and whose buffer is in use. */
weft_argument binding_of_view(const weft_view *view, size_t bytes);

#endif

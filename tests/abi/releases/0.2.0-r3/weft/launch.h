/* Running a kernel, and the arguments that it takes. */
#ifndef WEFT_LAUNCH_H
#define WEFT_LAUNCH_H

#include <weft/status.h>
#include <weft/view.h>

WEFT_BEGIN_DECLS

/* A value that owns nothing. An impossible request gives one that every call refuses. */
typedef struct weft_arg {
    uint64_t opaque[24];
} weft_arg;

#define WEFT_MAX_ARGS 256

/* A view reaches the kernel as a pointer to dense row-major elements: the buffer's own memory where the view
 * is contiguous (and aligned, as the parameter's type and on OpenCL the driver demand), else a copy that Weft
 * makes and writes back. An empty view is a null pointer.
 *
 * An input that shares memory with a written view is copied first, so work in place takes one weft_inout.
 * Two written views must be the same view, or share nothing. */
WEFT_API weft_arg weft_in(weft_view view);
WEFT_API weft_arg weft_inout(weft_view view);
WEFT_API weft_arg weft_out(weft_view view); /* elements left unwritten become undefined */

WEFT_API weft_arg weft_value(const void *value, weft_dtype dtype); /* copied at once */
WEFT_API weft_arg weft_bytes(const void *value, size_t bytes); /* a struct or vector, read at the launch */
WEFT_API weft_arg
weft_local(size_t bytes); /* a __local parameter; in CUDA C, last, the extern __shared__ size */

/* Work-items in all, and per group, along 1 to 3 axes. A local size of 0 lets Weft choose; otherwise it
 * divides global. A global size of 0 runs nothing. */
typedef struct weft_range {
    int32_t rank;
    size_t global[3], local[3];
} weft_range;

/* The arguments' count and sizes, and their kinds and types where the compiler tells, are checked first. A
 * type's sign is not compared, and a view of i8 or u8 is raw bytes, which fit any pointer. */
WEFT_API weft_status weft_launch(weft_queue *queue, weft_kernel *kernel, weft_range range,
                                 const weft_arg *args, size_t arg_count);

WEFT_END_DECLS

#endif

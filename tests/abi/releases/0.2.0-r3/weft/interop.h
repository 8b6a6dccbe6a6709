/* Sharing devices, queues and memory with other libraries, with no copy.
 *
 *            device       queue              buffer
 *   cuda     CUcontext    CUstream (0 too)   CUdeviceptr
 *   opencl   cl_context   cl_command_queue   cl_mem
 *   cpu      none         none               a host address
 *
 * Work that another library submits to a queue's native handle takes its turn in that queue. */
#ifndef WEFT_INTEROP_H
#define WEFT_INTEROP_H

#include <weft/status.h>

WEFT_BEGIN_DECLS

/* Each is valid until the last release of its Weft handle. It is 0 for NULL, and where the backend has none.
 */
WEFT_API uintptr_t weft_device_native(const weft_device *device);
WEFT_API uintptr_t weft_queue_native(const weft_queue *queue);

/* For a pinned buffer, its host address. The buffer's release then waits its turn on all the device's queues,
 * so it may be released with other libraries' work in flight in those. Work anywhere else must start after a
 * point in one of them, and end before the release. It fails with 0, and weft_last_error has the reason. */
WEFT_API uintptr_t weft_buffer_native(weft_buffer *buffer);

/* The device in the caller's context. `device` is a CUdevice or a cl_device_id. Wrapping a context twice, or
 * one that weft_device_open uses, gives the same handle with one more reference. Weft holds a reference to a
 * handle where the driver counts them; a CUDA context or stream must outlive the Weft handle that wraps it.
 */
WEFT_API weft_status weft_device_wrap(const char *backend, uintptr_t context, uintptr_t device,
                                      weft_device **out);

/* A queue of another context, or an out-of-order one, is refused. The last release waits for all its work,
 * the caller's too, so keep the handle rather than wrap for each call. A CUDA stream cannot be waited for
 * while it is being captured into a graph: a last release then, with Weft's work unfinished, loses the
 * device. */
WEFT_API weft_status weft_queue_wrap(weft_device *device, uintptr_t native, weft_queue **out);

/* The first `bytes` of the caller's memory, which is never pooled. Memory of another context is refused.
 *
 * done(owner), if not NULL, is called once Weft has no more use for the memory, and never after a refusal. It
 * may call Weft. If Weft has seen the buffer's work end, as by weft_queue_finish, and has not given its
 * handle out, the last release calls it. Otherwise that release does not wait, unless another device's queue
 * is copying the buffer. The call then comes from the first of these on that device to find the work ended: a
 * wait or poll for a queue or an event, a buffer's wrap, a trim, or the last release of a wrapped buffer or a
 * queue. Releasing the queues always does it. */
WEFT_API weft_status weft_buffer_wrap(weft_device *device, uintptr_t native, size_t bytes,
                                      void (*done)(void *), void *owner, weft_buffer **out);

/* Likewise, but every call refuses the buffer as an output. */
WEFT_API weft_status weft_buffer_wrap_read_only(weft_device *device, uintptr_t native, size_t bytes,
                                                void (*done)(void *), void *owner, weft_buffer **out);

WEFT_END_DECLS

#endif

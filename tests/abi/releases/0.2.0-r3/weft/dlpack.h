/* Tensors from and to other libraries through DLPack 1.x, with no copy. weft.h does not include this header,
 * which alone needs DLPack's own.
 *
 * A tensor names no stream, and neither function orders or waits for any work. Either let both libraries work
 * in one queue (interop.h), or finish the producer's work before the consumer's starts. */
#ifndef WEFT_DLPACK_H
#define WEFT_DLPACK_H

#include <dlpack/dlpack.h>
#include <weft/status.h>
#include <weft/view.h>

#if !defined(DLPACK_MAJOR_VERSION) || DLPACK_MAJOR_VERSION != 1
#error "weft/dlpack.h needs DLPack 1.x, but <dlpack/dlpack.h> is another version; put a 1.x first on the path"
#else

WEFT_BEGIN_DECLS

/* Gives a view of the tensor's memory, and out->buffer is a new reference for the caller to release. The
 * buffer owns the tensor, and calls its deleter once, when weft_buffer_wrap would call `done`. A read-only
 * tensor is refused as an output. On failure *out is all zeros, the deleter is not called, and the tensor is
 * still the caller's.
 *
 * The tensor must be on `device`: kDLCUDA or kDLOpenCL with the index in its selector, kDLCUDAManaged, or for
 * cpu any host memory, pinned or not. Its type is a weft_dtype in one lane, and its elements are aligned. */
WEFT_API weft_status weft_dlpack_import(weft_device *device, DLManagedTensorVersioned *tensor,
                                        weft_view *out);

/* The tensor holds a reference to the view's buffer until its deleter is called, on any thread. As with
 * weft_buffer_native, the consumer's work may still be in flight then only if it is in one of the device's
 * queues. The tensor is read-only if the buffer is.
 *
 * Host memory, pinned too, is kDLCPU. Plain host memory stays the caller's, and must outlive the tensor. */
WEFT_API weft_status weft_dlpack_export(weft_view view, DLManagedTensorVersioned **out);

WEFT_END_DECLS

#endif
#endif
